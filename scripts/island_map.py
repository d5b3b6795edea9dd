"""Makes the Tiled map in examples/island, its tiles, and the picture in docs/raster.md."""

from pathlib import Path

import numpy as np

from fastcore.raster import Camera, Canvas, TileMap

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "examples" / "island"
SEA, WAVE, SAND, GRASS, BUSH, COIN, THIN_COIN, CLOUD = range(1, 9)  # Tiled's numbers.
TREE = 9
WIDTH, HEIGHT = 64, 48
rng = np.random.default_rng(4)


def save_tiles() -> None:
    sheet = Canvas(128, 16, color=(0, 0, 0, 0))
    grounds = [(36, 92, 168), (36, 92, 168), (222, 200, 140), (88, 156, 72)]
    specks = [(96, 150, 214), (96, 150, 214), (196, 172, 116), (62, 128, 58)]
    sheet.rects(16 * np.arange(4), 0, 16, 16, grounds)
    for i, color in enumerate(specks):
        x, y = rng.integers(0, 14, (2, 5))
        sheet.rects(16 * i + x, y, 3 if i < 2 else 1, 1 if i < 2 else 2, color)
    greens = [(24, 72, 44), (36, 104, 52), (70, 140, 70)]
    sheet.circles([72, 72, 70], [9, 7, 5], [7, 6.5, 3], greens, smooth=False)
    sheet.circles(88, 8, [5, 3.5], [(168, 112, 16), (255, 214, 60)], smooth=False)
    sheet.rects([102, 103], [3, 4], [4, 2], [10, 8], [(168, 112, 16), (255, 214, 60)])
    sheet.circles([116, 120, 124], [10, 8, 10], [3.5, 5, 3.5], "white")
    sheet.save(FOLDER / "tiles.png")
    tree = Canvas(28, 40, color=(0, 0, 0, 0))
    tree.rects([11, 12], 22, [6, 3], 18, [(84, 52, 28), (124, 82, 44)])
    tree.circles([14, 13, 10], [14, 12, 9], [14, 12, 5], greens, smooth=False)
    tree.save(FOLDER / "tree.png")


def animation(*tiles: int) -> str:
    frames = "".join(f'<frame tileid="{tile - 1}" duration="400"/>' for tile in tiles)
    return f'  <tile id="{tiles[0] - 1}"><animation>{frames}</animation></tile>\n'


def layer(number: int, name: str, gids: np.ndarray, options: str = "") -> str:
    rows = ",\n".join(",".join(map(str, row)) for row in gids)
    return (
        f' <layer id="{number}" name="{name}" width="{WIDTH}" height="{HEIGHT}"{options}>\n'
        f'  <data encoding="csv">\n{rows}\n</data>\n </layer>\n'
    )


def objects(ground: np.ndarray, things: np.ndarray) -> str:
    """Trees to draw, and the points at which the player and the crabs start."""
    y, x = np.nonzero((ground == GRASS) & (things == 0))
    outside_clearing = np.hypot(x - WIDTH // 2, y - HEIGHT // 2) > 4
    places = rng.permutation(np.c_[x, y][outside_clearing])[:12]
    trees = [
        f'gid="{TREE + (i % 2 << 31)}" x="{16 * x + 8}" y="{16 * y + 14}"/>'
        for i, (x, y) in enumerate(places)
    ]
    starts = [f'type="player" x="{8 * WIDTH + 8}" y="{8 * HEIGHT + 8}"><point/></object>']
    starts += [
        f'type="crab" x="{16 * x + 8}" y="{16 * y + 8}"><properties><property name="speed" '
        f'type="float" value="{(3 + x % 4) / 10}"/></properties><point/></object>'
        for y, x in np.argwhere(things == COIN)[::2]
    ]
    lines = [f'  <object id="{i}" {text}\n' for i, text in enumerate(trees + starts, 1)]
    return (
        f' <objectgroup id="4" name="trees">\n{"".join(lines[: len(trees)])} </objectgroup>\n'
        f' <objectgroup id="5" name="starts">\n{"".join(lines[len(trees) :])} </objectgroup>\n'
    )


def save_map() -> None:
    y, x = np.mgrid[:HEIGHT, :WIDTH] - np.array([HEIGHT, WIDTH])[:, None, None] / 2
    shore = np.hypot(x, 1.4 * y) + 1.5 * np.sin(x / 2.5) + 1.5 * np.cos(y / 2)
    ground = np.select([shore < 11, shore < 14], [GRASS, SAND], SEA)
    chance = rng.random((2, HEIGHT, WIDTH))
    free = (ground != SEA) & (np.hypot(x, y) > 2)
    things = np.select([(chance[0] < 0.14) & (ground == GRASS), chance[0] > 0.93], [BUSH, COIN])
    things *= free
    things[HEIGHT // 2, WIDTH // 2 + 2] = COIN
    sky = ' opacity="0.6" parallaxx="1.4" parallaxy="1.4"'
    (FOLDER / "island.tmx").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<map version="1.8" orientation="orthogonal" renderorder="right-down" width="{WIDTH}" '
        f'height="{HEIGHT}" tilewidth="16" tileheight="16" parallaxoriginx="{8 * WIDTH}" '
        f'parallaxoriginy="{8 * HEIGHT}" backgroundcolor="#245ca8">\n'
        ' <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="8" '
        'columns="8">\n  <image source="tiles.png" width="128" height="16"/>\n'
        f"{animation(SEA, WAVE)}{animation(COIN, THIN_COIN)} </tileset>\n"
        f' <tileset firstgid="{TREE}" name="tree" tilewidth="28" tileheight="40" tilecount="1" '
        'columns="1" objectalignment="bottom">\n'
        '  <image source="tree.png" width="28" height="40"/>\n </tileset>\n'
        + layer(1, "ground", ground)
        + layer(2, "things", things)
        + objects(ground, things)
        + layer(3, "clouds", CLOUD * (chance[1] < 0.02), sky)
        + "</map>\n",
        "utf-8",
    )


def save_picture() -> None:
    island, views = TileMap.load(FOLDER / "island.tmx"), []
    for zoom, angle in ((0.45, 0), (1, 0), (2.6, 25)):
        views.append(Canvas(236, 180))
        views[-1].camera = Camera(8 * WIDTH, 8 * HEIGHT, zoom=zoom, angle=angle)
        views[-1].draw_map(island, filter="smooth")
    picture = Canvas(720, 180, color="white")
    for i, view in enumerate(views):
        picture.draw(view, 242 * i, 0)
    picture.save(ROOT / "docs" / "img" / "raster-maps.png")


if __name__ == "__main__":
    save_tiles()
    save_map()
    save_picture()
