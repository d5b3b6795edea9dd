from fastcore.words import Dictionary
from pyref.words.filler import (
    FewestWords,
    LinearScan,
    Logged,
    ReadingOrder,
    RequestGenerator,
    Solver,
    WordWriter,
)

WORDS = ["cat", "cow", "tin", "win"]
RING = ["...", ".#.", "..."]
FILLS = [("cat", "o#i", "win"), ("cow", "a#i", "tin")]


def test_each_part_can_be_replaced():
    for words in (LinearScan(WORDS), Dictionary(WORDS)):
        for scanner in (ReadingOrder(), FewestWords(words)):
            assert sorted(Solver(words, scanner=scanner).solve(RING)) == FILLS


def test_repeats():
    words = LinearScan(["bit", "ice", "ten"])
    assert list(Solver(words).solve(["..."] * 3)) == []
    assert list(Solver(words, allow_repeats=True).solve(["..."] * 3)) == [("bit", "ice", "ten")]


def test_each_part_can_be_logged():
    log = []
    solver = Solver(
        Logged(LinearScan(WORDS), log.append),
        scanner=Logged(ReadingOrder(), log.append),
        requests=Logged(RequestGenerator(), log.append),
        writer=Logged(WordWriter(), log.append),
    )
    assert list(solver.solve(["ca."])) == [("cat",)]
    position = ((0, 0), (0, 1), (0, 2))
    assert log == [
        f"ReadingOrder.pick([{position}]) -> {position}",
        f"RequestGenerator.request({position}) -> 'ca?'",
        "LinearScan.match('ca?') -> ['cat']",
        f"WordWriter.write({position}, 'cat') -> None",
        "WordWriter.undo() -> None",
    ]
