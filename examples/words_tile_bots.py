"""Two bots play a game in the style of Scrabble, and the last board is drawn.

python examples/words_tile_bots.py [PICTURE [SEED]] [--games COUNT]

Greedy takes the most points. Thrifty also counts what the tiles that it keeps are worth.
With --games, they play that many without a picture, and the wins are counted.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import combinations_with_replacement

from PIL import Image, ImageDraw, ImageFont

from fastcore.words import Dictionary, Play, TileGame

COPIES = {1: "JKQXZ", 2: "BCFHMPVWY?", 3: "G", 4: "DLSU", 6: "NRT", 8: "O", 9: "AI", 12: "E"}
WORTH_KEEPING = {"?": 25, "S": 8, "E": 2, "R": 1, "U": -3, "W": -3, "V": -5, "Q": -10}
SQUARES = {
    ".": ("#28324a", ""),
    "d": ("#4a7fa5", "2L"),
    "t": ("#2f5bb0", "3L"),
    "D": ("#b0707e", "2W"),
    "T": ("#c2452f", "3W"),
}
PITCH = 80  # Twice the final size, for smooth edges.

Board = tuple[str, ...]


def leave_values() -> dict[str, float]:
    """Each leave of up to four tiles. Repeats are a burden, as are too many vowels or too few."""
    values = {}
    for size in range(1, 5):
        for tiles in combinations_with_replacement("".join(COPIES.values()), size):
            imbalance = sum(tile in "AEIOU" for tile in tiles) - 0.4 * (size - tiles.count("?"))
            burden = 4 * (size - len(set(tiles))) + 2 * imbalance**2
            values["".join(tiles)] = sum(WORTH_KEEPING.get(tile, 0) for tile in tiles) - burden
    return values


def turns(bots: dict[str, TileGame], seed: int) -> Iterator[tuple[str, Play, Board]]:
    """Until a bot is out of tiles or both have passed. With an odd seed, the second bot starts."""
    bag = [tile for copies, tiles in COPIES.items() for tile in tiles * copies]
    random.Random(seed).shuffle(bag)
    racks = {name: "".join(bag.pop() for _ in range(7)) for name in bots}
    order, board, passes = list(bots)[:: -1 if seed % 2 else 1], ("." * 15,) * 15, 0
    while passes < 2 and all(racks.values()):
        name = order[0]
        game = bots[name if bag else "greedy"]  # With no tiles to draw, only the points count.
        play = game.best(board, racks[name])
        passes = 0 if play else passes + 1
        if play:
            board, racks[name] = game.place(board, play), play.leave
            yield name, play, board
            while bag and len(racks[name]) < game.rack_size:
                racks[name] += bag.pop()
        order.reverse()


def play_out(bots: dict[str, TileGame], seed: int) -> Board:
    """Print each turn."""
    totals, last = dict.fromkeys(bots, 0), ("." * 15,) * 15
    for name, play, board in turns(bots, seed):
        totals[name], last = totals[name] + play.score, board
        print(f"{name:8}{play.word:16}{play.score:4}{totals[name]:5}")
    return last


def thrifty_lead(bots: dict[str, TileGame], seed: int) -> int:
    plays = turns(bots, seed)
    return sum(play.score if name == "thrifty" else -play.score for name, play, _ in plays)


def draw(game: TileGame, board: Board) -> Image.Image:
    picture = Image.new("RGB", (15 * PITCH, 15 * PITCH), "#1b2233")
    pen = ImageDraw.Draw(picture)
    large, small = ImageFont.load_default(50), ImageFont.load_default(22)
    for row, tiles in enumerate(board):
        for col, tile in enumerate(tiles):
            x, y = (col + 0.5) * PITCH, (row + 0.5) * PITCH
            box = x - 37, y - 37, x + 37, y + 37
            if tile == ".":
                colour, label = SQUARES[game.premiums[row][col]]
                pen.rounded_rectangle(box, 8, colour)
                pen.text((x, y), label, "white", small, "mm")
            else:
                pen.rounded_rectangle(box, 8, "#ffc879" if tile.islower() else "#f3ead7")
                pen.text((x - 5, y - 3), tile.upper(), "#1b2233", large, "mm")
                pen.text((x + 34, y + 32), str(game.values.get(tile, "")), "#1b2233", small, "rs")
    return picture.reduce(2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Two bots play a game, and its board is drawn.")
    parser.add_argument("picture", nargs="?", default="tile_game.png")
    parser.add_argument("seed", nargs="?", type=int, default=0)
    parser.add_argument("--games", type=int, help="count the wins in so many games")
    given, english = parser.parse_args(), Dictionary.english()
    bots = {
        "greedy": TileGame(english, min_score=40),
        "thrifty": TileGame(english, min_score=40, leaves=leave_values()),
    }
    if given.games is not None:
        leads = [thrifty_lead(bots, given.seed + n) for n in range(given.games)]
        wins, losses = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        print(f"Thrifty won {wins} games and lost {losses}.")
        raise SystemExit
    picture = draw(bots["greedy"], play_out(bots, given.seed))
    try:
        picture.save(given.picture)
    except (OSError, ValueError) as error:
        parser.error(f"cannot save the picture as {given.picture}: {error}")
    print(f"The board is in {given.picture}.")
