# Every target sets up what it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
STUBS = $(subst /,.,$(patsubst src/%.pyi,%,$(shell find src -name "*.pyi")))
VARIANTS := test-sanitized test-foreign test-clang test-serial
WHEELS := test-wheel-oldest test-wheel-newest test-wheel-free-threaded

.PHONY: $(VARIANTS) $(WHEELS) test-targets test-windows wheel fuzz docs
.PHONY: build demo test test-system test-huge bench bench-docs lint lint-workflows checkasm clean

build: .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace

demo: build
	$(BIN)/fastcore demo

test: build .venv/group-test
	$(BIN)/pytest -q --numprocesses=auto --dist=loadfile $(ARGS)

# Needs the Debian packages in .ci/debian-packages.
test-system: build .venv/group-test
	$(BIN)/pytest -q -m system $(ARGS)

# Needs 10 GB of memory.
test-huge: build .venv/group-test
	$(BIN)/pytest -q -m huge $(ARGS)

# Other builds of the package: see docs/design.md.
$(VARIANTS): test-%: build .venv/group-test
	scripts/test-variant $* $(ARGS)

# Compiles for macOS. Needs micromamba.
test-targets: build .venv/group-targets
	$(BIN)/python scripts/check_targets.py

# Cross-compiles, and tests under Wine. ARGS choose other tests. Needs Debian 12 and micromamba.
test-windows: build .venv/group-targets .venv/group-wheel
	scripts/windows/test $(ARGS)

docs: build .venv/group-docs
	$(BIN)/python -m sphinx --quiet --fresh-env --fail-on-warning docs build/manual
	@echo "Open build/manual/index.html"

# Checks the C kernels: see docs/internals/vectors.md. ARGS: a name, --time, --foreign, --sanitize.
checkasm: .venv/group-build
	$(BIN)/python tests/checkasm/run.py $(ARGS)

wheel: .venv/group-build .venv/group-wheel
	scripts/build-wheel $(BIN)/python dist

$(WHEELS): test-wheel-%: build .venv/group-wheel
	scripts/test-wheel $* $(ARGS)

# Needs clang. ARGS are the seconds for each reader, then optionally the readers' names.
fuzz: build .venv/group-fuzz
	scripts/test-variant fuzz $(ARGS)

bench: build .venv/group-bench
	$(BIN)/pytest -q bench --benchmark-quiet --benchmark-max-time=0.5 $(ARGS)

# Rewrites the figures in docs/performance.md and the README from the last `make bench`.
bench-docs: .venv/group-bench
	$(BIN)/python -m bench.publish

lint: build .venv/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $$(find src examples -name "*.pyx" -o -name "*.px[di]")
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --concise --mypy-config-file pyproject.toml \
		--allowlist scripts/stubtest-allowlist $(STUBS)

# Needs micromamba.
lint-workflows:
	scripts/lint-workflows

clean:
	rm -rf .venv build dist src/*.egg-info
	find src -name '*.so' -delete

.venv/created:
	$(PYTHON) -m venv .venv
	$(PIP) 'pip>=25.1'
	touch $@

.venv/group-%: pyproject.toml .venv/created
	$(PIP) --group $*
	touch $@

.venv/installed: .venv/group-build
	$(PIP) --no-build-isolation --editable .
	touch $@
