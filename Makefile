# Every target sets up what it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet

.PHONY: build demo test test-system bench bench-docs lint clean

build: .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace

demo: build
	$(BIN)/fastcore demo

test: build .venv/group-test
	$(BIN)/pytest -q $(ARGS)

# Needs the Debian packages in .ci/debian-packages.
test-system: build .venv/group-test
	$(BIN)/pytest -q -m system $(ARGS)

bench: build .venv/group-bench
	$(BIN)/pytest -q bench --benchmark-quiet --benchmark-max-time=0.5 $(ARGS)

# Rewrites the tables and the chart in docs/performance.md from the last `make bench`.
bench-docs: .venv/group-bench
	$(BIN)/python -m bench.publish

lint: .venv/installed .venv/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $$(find src -name "*.pyx" -o -name "*.px[di]")
	$(BIN)/mypy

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
