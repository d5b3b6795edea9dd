"""Rules of every family, as `pyref` takes them: a canonical name, or the text of a file."""

import base64
import random

from fastcore import life

SYMMETRIES = {
    "Moore": "none permute reflect_horizontal rotate4 rotate4reflect rotate8 rotate8reflect",
    "vonNeumann": "none permute reflect_horizontal rotate4 rotate4reflect",
    "hexagonal": "none permute rotate2 rotate3 rotate6 rotate6reflect",
    "oneDimensional": "none permute reflect",
}
KINDS = [(name, each) for name, listed in SYMMETRIES.items() for each in listed.split()]
NEIGHBOURS = {"Moore": 8, "vonNeumann": 4, "hexagonal": 6, "oneDimensional": 2}

SIGNALS = """@RULE Signals
A spark runs east along a wire, and leaves a trace for one generation.
@TABLE
n_states:4
neighborhood:vonNeumann
symmetries:none
var a={0,1,2,3}
var b={a}
var c={a}
var d={a}
1,a,b,c,2,2
2,a,b,c,d,3  # The trace.
3,a,b,c,d,1
@COLORS
0 10 20 30 night
2 255 0 0
"""
WIRE = "x = 5, y = 1, rule = Signals\nB4A!\n"


def as_rule(text):
    """What fastcore makes of a rule that `pyref` takes."""
    if not text.startswith("@"):
        return life.Rule.from_name(text)
    file, _, grid = text.rpartition("\n")
    return life.Rule.from_text(file).on(grid)


def random_map(size, seed, *, b0=False):
    bits = bytearray(random.Random(seed).randbytes(size))
    bits[0] = bits[0] & 127 | 128 * b0
    return "MAP" + base64.b64encode(bits).decode().rstrip("=")


def random_table(neighborhood, symmetries, states=4, seed=0):
    """Its transitions overlap, and repeat variables whose values are in no order."""
    dice, ring = random.Random(seed), NEIGHBOURS[neighborhood]
    lines = ["@RULE Random", "@TABLE", f"n_states:{states}", f"neighborhood:{neighborhood}"]
    lines.append(f"symmetries:{symmetries}")
    sets = [(name, dice.sample(range(states), 2)) for name in ("q", "b", "x")]
    sets += [(f"any{place}", range(states)) for place in range(ring + 1)]
    lines += [f"var {name}={{{','.join(map(str, values))}}}" for name, values in sets]
    lines.append(",".join("0" * (ring + 2)))
    for _ in range(3 * states):
        inputs = [f"any{place}" for place in range(ring + 1)]
        for place in dice.sample(range(ring + 1), min(ring + 1, 4)):
            inputs[place] = dice.choice(["q", "b", "x", str(dice.randrange(states))])
        outputs = [str(dice.randrange(states)), *(name for name in inputs if name in "qbx")]
        lines.append(",".join([*inputs, dice.choice(outputs)]))
    return "\n".join([*lines, ""])


def random_tree(neighbours, states=3, seed=0):
    """Each depth has four nodes. The first is for empty space, which stays empty."""
    dice, nodes = random.Random(seed), []
    for depth in range(1, neighbours + 2):
        below = range(states) if depth == 1 else range(len(nodes) - 4, len(nodes))
        for index in range(4 if depth <= neighbours else 1):
            children = [dice.choice(below[:1] if index == 0 else below)]
            nodes.append([depth, *children, *dice.choices(below, k=states - 1)])
    settings = f"num_states={states}\nnum_neighbors={neighbours}\nnum_nodes={len(nodes)}\n"
    return f"@RULE Random\n@TREE\n{settings}" + "".join(" ".join(map(str, n)) + "\n" for n in nodes)


TRUTH_TABLES = {
    "hexagonal": "B2/S34H",
    "hexagonal-b0": "B013/S2H",
    "hexagonal-generations": "34/2/5H",
    "von-neumann": "B13/S012V",
    "von-neumann-b0": "B01/S14V",
    "von-neumann-generations": "12/1/3V",
    "wolfram": "W30",
    "map": random_map(64, 1),
    "map-b0": random_map(64, 2, b0=True),
    "map-generations": random_map(64, 3) + "/4",
    "map-hexagonal": random_map(16, 4),
    "map-hexagonal-generations": random_map(16, 4) + "/3",
    "map-von-neumann": random_map(4, 5),
    "two-state-table": random_table("Moore", "none", 2),
}
TABLES = {
    "wireworld": "WireWorld",
    "history": "B2-a3/S12History",
    "table": random_table("Moore", "rotate4"),
    "hexagonal-table": random_table("hexagonal", "none"),
    "large-table": random_table("vonNeumann", "none", 40),
    "tree": random_tree(8),
    "von-neumann-tree": random_tree(4, 5),
}
LARGER = {
    "moore": "R2,C0,M1,S7..12,B7..9,NM",
    "diamond": "R3,C5,M0,S3..9,B4..6,NN",
    "circle": "R2,C0,M0,S5..10,B6..8,NC",
}
HROT = {
    "lists": "R2,C3,S2,6-9,B4,7-8",
    "no-survival": "R2,C0,S,B2,NN",
    **{f"N{shape}": f"R2,C0,S2-4,B2,5,N{shape}" for shape in "2BD+X*#HA3"},
    "gaussian": "R2,C0,M1,S24..41,B20..28,NG",
    "custom": "R2,C0,S2-3,B3,N@8D18B0",
    "weighted": "R1,C0,S2-6,B3-4,NW12A4513B3",
    "heavy": "R1,C0,S5-30,B16-28,NW0810880A850A001108",
    "state-weights": "R1,C4,S9-20,B12-17,NW111102111,1320",
}
RULES = TRUTH_TABLES | TABLES | LARGER | HROT
