"""Makes pictures for the guide to crosswords, by running its examples. Run it from the root."""

import contextlib
import doctest
import shutil
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image

DOCS = Path("docs").resolve()


def first_pages(path: Path) -> Image.Image:
    """Two, side by side on grey."""
    document = pypdfium2.PdfDocument(path.read_bytes())
    pages = [document[number].render(scale=1).to_pil() for number in range(2)]
    (width, height), gap = pages[0].size, 12
    picture = Image.new("L", (2 * width + 3 * gap, height + 2 * gap), 200)
    for number, page in enumerate(pages):
        picture.paste(page, (gap + number * (width + gap), gap))
    return picture


def main() -> None:
    examples = doctest.script_from_examples((DOCS / "crosswords.md").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(examples, {})
        shutil.copy("stuck.png", DOCS / "img" / "crossword-trouble.png")
        first_pages(Path("submission.pdf")).save(DOCS / "img" / "crossword-submission.png")


if __name__ == "__main__":
    main()
