"""A printed puzzle has all its text, as text, within its page and clear of its grid."""

import itertools
import sys
import xml.etree.ElementTree as ET
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import ImageFont

from fastcore.words import Grid
from fastcore.words._printing import fonts
from tests.words.filler.cases import AMERICAN
from tests.words.puzzle_files.puzzles import DATA, ZONE, farm_ipuz

MARKUP = '<script>alert("x")</script> &amp; {nb} **b** $title'
SMALL = Grid(
    ["[heart]qz", "jxk"],
    title="Cards & co",
    author="Zoë",
    copyright="© 2026",
    notes="A note",
    clues={"1A": MARKUP, "2D": "Two\nlines\x1b\0"},
    circles=[(0, 0)],
    shaded=[(1, 2)],
    bars=[(1, 0, "right")],
)
SVG = "{http://www.w3.org/2000/svg}"


def wordy(grid, words):
    clues = {slot: " ".join([slot.name.replace("-", "")] * words) for slot in grid.slots}
    return grid.replace(clues=clues)


@pytest.fixture
def pdf(tmp_path):
    for name in ("fpdf", "uharfbuzz"):
        pytest.importorskip(name)
    pdfium, opened = pytest.importorskip("pypdfium2"), []

    def pages(grid, **options):
        grid.save(tmp_path / "a.pdf", **options)
        opened.append(pdfium.PdfDocument((tmp_path / "a.pdf").read_bytes()))
        return list(opened[-1])

    yield pages
    for document in opened:
        document.close()


def text_of(page):
    return "".join(page.get_textpage().get_text_range().split())


def test_the_pdf_has_the_clues_and_then_the_solution(pdf):
    puzzle, solution = map(text_of, pdf(SMALL))
    for text in (
        "Cards&co",
        "Zoë",
        "©2026",
        "Anote",
        "Across1" + MARKUP.replace(" ", ""),
        "Down2Twolines",
    ):
        assert text in puzzle
    assert set("QZJXK") <= set(solution)
    assert "HEART" in solution
    assert not set("HERQJXK") & set(puzzle)


@pytest.mark.parametrize(
    ("grid", "is_a4"),
    [
        (wordy(AMERICAN, 3), True),
        (wordy(Grid([*["......#......#......."] * 6, "#" * 21] * 3), 4), True),
        (wordy(Grid.empty(2, 2), 900), False),
        (Grid.empty(2, 2).replace(clues={"1A": "x" * 400}, title="Long title " * 20), True),
        (Grid(["." * 100]), False),
    ],
    ids=["15", "21", "long", "unbroken", "wide"],
)
def test_everything_fits_and_no_letter_is_on_another(pdf, grid, is_a4):
    pages = pdf(grid)
    (width, height), text = pages[0].get_size(), pages[0].get_textpage()
    assert (len(pages), round(width) == 595) == (2, is_a4)
    flat = text_of(pages[0])
    assert all(clue.replace(" ", "") in flat for clue in grid.clues.values())
    taken = np.zeros((round(4 * height), round(4 * width)), np.uint8)
    for index, char in enumerate(text.get_text_range()):
        if char.isalnum():
            left, bottom, right, top = (round(4 * edge) for edge in text.get_charbox(index))
            assert 120 < left <= right < 4 * width - 120
            assert 120 < bottom <= top < 4 * height - 120
            taken[bottom + 1 : top - 1, left + 1 : right - 1] += 1
    assert taken.max() <= 1


def test_the_pdf_shows_blocks_shading_and_bars(pdf):
    def ink(**marks):
        page = pdf(Grid(["..", ".."]).replace(**marks))[0]
        return int((255 - np.asarray(page.render().to_pil().convert("L"))).sum()) / 255

    plain, cell = ink(), 44 * 44
    assert ink(rows=["..", ".#"]) - plain == pytest.approx(cell, rel=0.2)
    assert ink(shaded=[(1, 1)]) - plain == pytest.approx(cell * 45 / 255, rel=0.2)
    assert ink(bars=[(1, 0, "right")]) - plain == pytest.approx(cell / 11, rel=0.3)


@pytest.mark.system
def test_other_alphabets_stay_text(pdf):
    clues = {"1A": "Işık ğüşİ", "1D": "Οδός, Привет ♥", "2D": "ש"}
    puzzle, solution = map(text_of, pdf(Grid(["ıi", "şλ"], clues=clues, language="tr")))
    assert all(clue.replace(" ", "") in puzzle for clue in [*clues.values(), "Soldan sağa"])
    assert set("IİŞΛ") <= set(solution)


def test_a_character_that_no_font_has_is_named(pdf, tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_FOLDERS", ())
    font = tmp_path / "own.ttf"
    font.write_bytes(ImageFont.load_default(10).font_bytes)
    assert "Cat" in text_of(pdf(Grid(["ab"], clues={"1A": "Cat"}), font=font)[0])
    for options in ({}, {"font": font}):
        with pytest.raises(ValueError, match=r"no font with '猫' \(U\+732B\); name one"):
            pdf(Grid(["ab"], clues={"1A": "Cat 猫"}), **options)
        with pytest.raises(ValueError, match="no font with '猫'"):
            Grid(["a猫"]).draw(**options)


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "fpdf", None)
    with pytest.raises(ModuleNotFoundError, match=r"fastcore-kernels\[pdf\]"):
        SMALL.save(tmp_path / "a.pdf")


def test_svg_holds_the_first_page_as_text(tmp_path):
    SMALL.replace(notes="猫 \ud800\uffff").save(tmp_path / "a.svg")
    root = ET.parse(tmp_path / "a.svg").getroot()
    assert {node.tag.removeprefix(SVG) for node in root} == {"title", "rect", "circle", "text"}
    text = " ".join(node.text for node in root.iter(f"{SVG}text"))
    assert f"Across 1 {MARKUP} Down 2 Two lines".replace(" ", "") in text.replace(" ", "")
    assert "猫 ��" in text
    assert "HEART" not in text


def test_html_holds_the_first_page_as_text(tmp_path):
    SMALL.replace(title=MARKUP, language="es").save(tmp_path / "a.html")
    tags, texts, parser = {}, [], HTMLParser()
    parser.handle_starttag, parser.handle_data = tags.__setitem__, texts.append
    parser.feed((tmp_path / "a.html").read_text("utf-8"))
    assert (tags["html"], "script" in tags, "circle" in tags) == ([("lang", "es")], False, True)
    assert texts.count(MARKUP) == 3
    assert {"Horizontales", "Two\nlines", "Zoë", "A note", "© 2026"} <= set(texts)
    assert "HEART" not in texts


def test_a_file_s_enumerations_are_printed_if_it_asks(tmp_path):
    source, page = tmp_path / "a.ipuz", tmp_path / "a.html"
    for shown in ("true", "false"):
        text = (DATA / "linked.ipuz").read_text()
        source.write_text(text.replace("{", f'{{"showenumerations": {shown},', 1))
        Grid.load(source).save(page)
        for clue in ("Exist (1-2)", "number (3,3)"):
            assert (clue in page.read_text("utf-8")) == (shown == "true")


def test_too_much_text_is_refused(tmp_path):
    with pytest.raises(ValueError, match="limit is 300,000"):
        SMALL.replace(notes="x" * 300_001).save(tmp_path / "a.svg")
    with pytest.raises(ValueError, match="does not fit"):
        SMALL.replace(notes="x\n" * 3000).save(tmp_path / "a.svg")


def test_the_picture_has_bars_shading_tints_and_whole_rebuses():
    plain, marked = Grid(["...", "..."]).draw(), SMALL.draw(highlight=["2D", "1A"])
    assert (plain[74, 48:53].min(axis=1) < 50).sum() == 1
    assert (marked[74, 48:53].min(axis=1) < 50).all()
    corners = [tuple(marked[y, x]) for y, x in itertools.product((47, 95), (47, 95, 143))]
    assert [corners[n] for n in (0, 1, 3, 5)] == [
        (255, 200, 194), (255, 140, 130), (255, 255, 255), (210, 210, 210),
    ]  # fmt: skip
    for rebus in ("ww", "heart", "w" * 50):
        pixels = Grid([["."], [rebus]], bars=[(0, 0, "bottom")]).draw()[54:98, 3:50, 0]
        assert pixels.min() < 200
        assert (pixels[:, [0, -1]] > 200).all()
    with pytest.raises(TypeError, match="list of slots"):
        SMALL.draw(highlight="1A")


@pytest.mark.parametrize(
    ("link", "number", "pointer"),
    [
        ({"number": 1, "continued": [{"direction": "Across", "number": 3}]}, "1,3", "3See1"),
        ({"number": 1, "label": "1/3"}, "1,3", "3See1"),
        ({"numbers": [1, 2]}, "1,2Down", "2See1Across"),
        ({"number": "1, 1d"}, "1,1Down", "1See1Across"),
        ({"cells": [[x, y] for y in (1, 3) for x in (1, 2, 3)]}, "1,3", "3See1"),
    ],
)
def test_links_zones_and_the_intro_are_printed(link, number, pointer, pdf, tmp_path):
    clues = {"Across": [link | {"clue": "Both"}], "Zones:Extra": [ZONE | {"number": "<b>"}]}
    grid = farm_ipuz(tmp_path, intro="<p>Read on.</p>", notes="A note", clues=clues)
    pages = [text_of(pdf(grid)[0])]
    for name in ("a.svg", "a.html"):
        grid.save(tmp_path / name)
        texts, parser = [], HTMLParser()
        parser.handle_data = texts.append
        parser.feed((tmp_path / name).read_text("utf-8"))
        pages.append("".join("".join(texts).split()))
    for text in ("Readon.Anote", f"Across{number}Both", pointer, "Extra<b>Thecorners"):
        assert [text in page for page in pages] == [True] * 3


def test_every_page_tints_the_highlighted_slots(pdf, tmp_path):
    for name in ("a.svg", "a.html"):
        SMALL.save(tmp_path / name, highlight=["2D"])
        assert (tmp_path / name).read_text("utf-8").count("rgb(255,140,130)") == 2
    for page in pdf(SMALL, highlight=["2D"]):
        pixels = np.asarray(page.render().to_pil().convert("RGB"))
        assert (pixels == (255, 140, 130)).all(axis=2).sum() > 44 * 44


@pytest.mark.parametrize(
    ("name", "highlight", "message"),
    [
        ("a.svg", ["9A"], "no slot '9A'"),
        ("a.ipuz", ["1A"], "`highlight` is for a .png"),
        ("a.png.gz", [], "leave out the .gz"),
    ],
)
def test_what_a_save_cannot_heed_is_refused(name, highlight, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        SMALL.save(tmp_path / name, highlight=highlight)
    assert not list(tmp_path.iterdir())


def test_a_font_is_refused_where_it_has_no_use(tmp_path):
    with pytest.raises(ValueError, match="`font` is for a"):
        SMALL.save(tmp_path / "a.svg", font="any.ttf")


def test_letters_is_a_flag():
    assert (SMALL.draw(letters=0) == SMALL.draw(letters=False)).all()
    with pytest.raises(TypeError, match="letters must be True or False"):
        SMALL.draw(letters="no")


def test_a_submission_has_the_filled_grid_and_then_each_clue_with_its_answer(pdf):
    grid = AMERICAN.replace(rows=[row.replace(".", "x") for row in AMERICAN.rows])
    grid = wordy(grid.with_entry("1A", "a[heart]bc"), 12).replace(author="Zoë", notes="1 High St")
    first, *rest = pages = pdf(grid, layout="submission")
    assert {page.get_size() for page in pages} == {(612, 792)}
    assert text_of(first).startswith("Zoë1HighSt")
    assert "HEART" in text_of(first)
    assert "across" not in text_of(first)
    text = "".join(map(text_of, rest))
    assert text.startswith("Across11across")
    for slot in grid.slots:
        name = slot.name.replace("-", "")
        assert f"{name}{grid.entry(slot).upper()}{name}" in text
    for page in rest:
        assert all(
            box[1] > 60 and box[2] < 545 for box in (o.get_bounds() for o in page.get_objects())
        )


@pytest.mark.parametrize(
    ("grid", "name", "message"),
    [
        (Grid(["ab#c."], clues={"1A": "x"}), "a.pdf", "an empty cell in 2-across"),
        (Grid(["ab#cd"], clues={"1A": "x"}), "a.pdf", "no clue for 2-across"),
        (Grid(["ab"], clues={"1A": "x"}), "a.html", "is for a .pdf"),
    ],
)
def test_a_submission_is_refused(tmp_path, grid, name, message):
    with pytest.raises(ValueError, match=message):
        grid.save(tmp_path / name, layout="submission")
    assert not (tmp_path / name).exists()
