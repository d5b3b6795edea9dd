"""Two bots play a game in the style of Scrabble, and the last board is drawn.

python examples/words_tile_bots.py [PICTURE [SEED]]

Greedy takes the most points. Thrifty also counts what the tiles that it keeps are worth.
"""

import argparse
import random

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


def greedy(game: TileGame, board: Board, rack: str) -> Play | None:
    return game.best(board, rack)


def thrifty(game: TileGame, board: Board, rack: str) -> Play | None:
    def merit(play: Play) -> int:
        repeats = len(play.leave) - len(set(play.leave))
        return play.score + sum(WORTH_KEEPING.get(tile, 0) for tile in play.leave) - 4 * repeats

    return max(game.plays(board, rack), key=merit, default=None)


def play_out(game: TileGame, seed: int) -> Board:
    """Print each turn, until a bot is out of tiles or both have passed."""
    bag = [tile for copies, tiles in COPIES.items() for tile in tiles * copies]
    random.Random(seed).shuffle(bag)
    racks = {bot: "".join(bag.pop() for _ in range(game.rack_size)) for bot in (greedy, thrifty)}
    totals = dict.fromkeys(racks, 0)
    board, bot, passes = ("." * 15,) * 15, greedy, 0
    while passes < 2 and all(racks.values()):
        play = bot(game, board, racks[bot])
        passes = 0 if play else passes + 1
        if play:
            board, racks[bot] = game.place(board, play), play.leave
            totals[bot] += play.score
            print(f"{bot.__name__:8}{play.word:16}{play.score:4}{totals[bot]:5}")
            while bag and len(racks[bot]) < game.rack_size:
                racks[bot] += bag.pop()
        bot = thrifty if bot is greedy else greedy
    return board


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
    given = parser.parse_args()
    game = TileGame(Dictionary.english(), min_score=40)
    picture = draw(game, play_out(game, given.seed))
    try:
        picture.save(given.picture)
    except (OSError, ValueError) as error:
        parser.error(f"cannot save the picture as {given.picture}: {error}")
    print(f"The board is in {given.picture}.")
