"""`make fuzz`: gives each reader coverage-guided input, through atheris.

Usage: python -m tests.fuzz_guided FOLDER [SECONDS [READER ...]]

FOLDER keeps each reader's corpus, its log and any input that made it fail.
"""

import contextlib
import os
import sys
from pathlib import Path

import atheris

from tests.fuzzing import all_targets


def fuzz(target, folder, seconds):
    corpus, scratch = folder / "corpus", folder / "scratch"
    corpus.mkdir(exist_ok=True)
    scratch.mkdir(exist_ok=True)
    for number, seed in enumerate(target.seeds(scratch)):
        (corpus / f"seed-{number}").write_bytes(seed)

    def read(data):
        with contextlib.suppress(ValueError):
            target.read(data, scratch)

    limits = [f"-max_total_time={seconds}", "-timeout=10", "-rss_limit_mb=3000"]
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={folder}/", *limits], read)
    atheris.Fuzz()


def main(home, seconds="60", *names):
    with atheris.instrument_imports(include=["fastcore"]):
        targets = {target.name: target for target in all_targets()}
    failures = 0
    for name in names or targets:
        folder = Path(home, "readers", name)
        folder.mkdir(parents=True, exist_ok=True)
        # libFuzzer ends the process that it runs in, so each reader gets its own.
        if not (child := os.fork()):
            os.dup2(os.open(folder / "log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
            fuzz(targets[name], folder, seconds)
        failed = os.waitpid(child, 0)[1] != 0
        failures += failed
        last_line = (folder / "log").read_text(errors="replace").splitlines()[-1]
        print(f"{name}: {f'FAILED, see {folder}/log' if failed else last_line}", flush=True)
    return failures


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
