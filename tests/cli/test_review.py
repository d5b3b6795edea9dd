import json

from fastcore.words import Grid


def test_the_built_in_puzzle_has_no_problem(cli):
    assert cli("review")[:2] == (0, "6 words, 0 blocks, 0 cheaters, 0 problems\n")


def test_problems_are_listed(cli, tmp_path):
    (tmp_path / "words.txt").write_text("cows;30\n")
    Grid(["cashcow#cows"], clues={"1A": "Earner", "2A": "Herd"}).save(tmp_path / "a.ipuz")
    arguments = "review", tmp_path / "a.ipuz", "-d", tmp_path / "words.txt", "--theme", "Cash cow"
    status, out, _ = cli(*arguments)
    assert status == 1
    assert out.splitlines()[1:] == [
        "2-across COWS repeats COW, a word of 1-across CASHCOW.",
        "2-across COWS scores 30, which is under 40.",
    ]
    fields = json.loads(cli(*arguments, "--min-score", 30, "--json")[1])
    assert (fields["words"], fields["blocks"], fields["cheaters"]) == (2, 1, 0)
    assert [each["slots"] for each in fields["problems"]] == [["1-across", "2-across"]]
    assert cli(*arguments, "--theme", "top dog")[0] == 2
