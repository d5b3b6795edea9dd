"""Reads a @TREE, which is a decision diagram with one node a line."""

import numpy as np

from fastcore.life._rules.files.sections import MAX_BYTES, Section
from fastcore.life._rules.forms.definition import MAX_STATES
from fastcore.life._rules.forms.diagram import Diagram, from_levels
from fastcore.runtime.checks import brief

_CELLS = {4: ("von neumann", (1, 3, 5, 7, 4)), 8: ("moore", (0, 2, 6, 8, 1, 3, 5, 7, 4))}
_LIMITS = {"num_states": (2, MAX_STATES), "num_neighbors": (4, 8), "num_nodes": (1, MAX_BYTES)}


def read(section: Section) -> tuple[str, Diagram]:
    """The neighbourhood's name, and the rule."""
    settings: dict[str, int] = {}
    nodes: list[tuple[int, str]] = []
    for number, line in section.lines():
        key, equals, value = map(str.strip, line.partition("="))
        if equals and key in _LIMITS and not nodes:
            settings[key] = section.number(number, value, key, *_LIMITS[key])
            if key == "num_neighbors" and settings[key] not in _CELLS:
                raise section.error(number, "num_neighbors must be 4 or 8")
        else:
            nodes.append((number, line))
    if missing := _LIMITS.keys() - settings:
        line_number = nodes[0][0] if nodes else section.line
        raise section.error(line_number, f"{min(missing)}= must come before the nodes")
    states, (neighbourhood, cells) = settings["num_states"], _CELLS[settings["num_neighbors"]]

    levels: list[list[list[int]]] = [[] for _ in cells]
    # For each depth, the place in its level of what a number in the file stands for.
    places: list[dict[str, int]] = [{str(state): state for state in range(states)}]
    places += [{} for _ in cells]
    number = section.line
    for index, (number, line) in enumerate(nodes):
        first, *children = line.split()
        depth = section.number(number, first, "a node's depth", 1, len(cells))
        if len(children) != states:
            raise section.error(number, f"a node has {states} children, not {len(children)}")
        try:
            levels[-depth].append([places[depth - 1][child] for child in children])
        except KeyError as error:
            meaning = f"an earlier node of depth {depth - 1}" if depth > 1 else "a state"
            raise section.error(number, f"{brief(error.args[0])} is not {meaning}") from None
        places[depth][str(index)] = len(places[depth])
    if len(nodes) != settings["num_nodes"] or str(len(nodes) - 1) not in places[-1]:
        raise section.error(
            number,
            f"the tree must have {settings['num_nodes']} nodes, the last of depth {len(cells)}, "
            f"and it has {len(nodes)}; the file may be cut short",
        )
    arrays = [np.array(level, np.uint32) for level in levels]
    return neighbourhood, from_levels(cells, arrays, len(levels[0]) - 1)
