"""Boards at two bits a cell, and the k-in-a-row games that fill them."""

from fastcore.board.codec import pack, split_frames, to_text, unpack
from fastcore.board.environments import Environments
from fastcore.board.game import Game, Solution
from fastcore.board.move import Move
from fastcore.board.packed import Packed
from fastcore.board.search import Search
from fastcore.board.solver import Solver
from fastcore.runtime.pickling import name_by_package

__all__ = [
    "Environments",
    "Game",
    "Move",
    "Packed",
    "Search",
    "Solution",
    "Solver",
    "pack",
    "split_frames",
    "to_text",
    "unpack",
]
name_by_package(globals())
