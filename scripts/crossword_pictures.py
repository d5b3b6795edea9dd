"""Makes pictures for the guide to crosswords, by running its examples. Run it from the root."""

import contextlib
import doctest
import shutil
import tempfile
from pathlib import Path

DOCS = Path("docs").resolve()


def main() -> None:
    examples = doctest.script_from_examples((DOCS / "crosswords.md").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(examples, {})
        shutil.copy("stuck.png", DOCS / "img" / "crossword-trouble.png")
        shutil.copy("themed.png", DOCS / "img" / "crossword-design.png")


if __name__ == "__main__":
    main()
