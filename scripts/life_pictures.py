"""Makes the pictures of the guide to Life, by running its examples. Run it from the root."""

import contextlib
import doctest
import shutil
import tempfile
from pathlib import Path

DOCS = Path("docs").resolve()


def main() -> None:
    examples = doctest.script_from_examples((DOCS / "life.md").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(examples, {})
        for name in ("soup.png", "acorn.png", "gun.gif", "rules.png"):
            shutil.copy(name, DOCS / "img" / f"life-{name}")


if __name__ == "__main__":
    main()
