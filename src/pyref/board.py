"""Boards as tuples of rows, each cell 0 (empty), 1 (X) or 2 (O). O moves first."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce
from itertools import islice, takewhile
from operator import add
from typing import Any, NamedTuple, TypeAlias

Rows: TypeAlias = Sequence[Sequence[int]]
Board: TypeAlias = tuple[tuple[int, ...], ...]
Move: TypeAlias = tuple[int, int]
Score: TypeAlias = Callable[[float, int, int], float]

OPEN, CROSS, NOUGHT, DRAW = range(4)
_SHIFTS = {"little": (0, 2, 4, 6), "big": (6, 4, 2, 0)}


def pack(board: Rows, bitorder: str = "little") -> bytes:
    cells = [cell for row in board for cell in row]
    return bytes(
        sum(cell << shift for cell, shift in zip(cells[i : i + 4], _SHIFTS[bitorder], strict=False))
        for i in range(0, len(cells), 4)
    )


def unpack(packed: bytes, shape: tuple[int, int], bitorder: str = "little") -> Board:
    cells = [byte >> shift & 3 for byte in packed for shift in _SHIFTS[bitorder]]
    rows, cols = shape
    return tuple(tuple(cells[row * cols : (row + 1) * cols]) for row in range(rows))


def to_text(board: Rows) -> str:
    lines = ["|".join(" XO"[cell] for cell in row) for row in board]
    return "\n\n" + "".join(f"{line}\n{'-' * len(line)}\n" for line in lines)


@cache
def lines(rows: int, cols: int, k: int) -> list[list[Move]]:
    """Every k cells in a row, a column or a diagonal."""
    runs = (
        [(row + i * down, col + i * across) for i in range(k)]
        for row in range(rows)
        for col in range(cols)
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    )
    return [run for run in runs if all(0 <= r < rows and 0 <= c < cols for r, c in run)]


def winner(board: Rows, k: int) -> int:
    owners = {
        player
        for line in lines(len(board), len(board[0]), k)
        if (player := board[line[0][0]][line[0][1]]) and all(board[r][c] == player for r, c in line)
    }
    if owners:
        return owners.pop() if len(owners) == 1 else DRAW
    return OPEN if empty_cells(board) else DRAW


def image(board: Rows, symmetry: int) -> Board:
    rows = list(zip(*board, strict=True)) if symmetry & 4 else list(map(tuple, board))
    if symmetry & 1:
        rows.reverse()
    return tuple(row[::-1] if symmetry & 2 else row for row in rows)


def canonical(board: Rows, gravity: bool = False) -> tuple[Board, int]:
    symmetries = (0, 2) if gravity else range(8 if len(board) == len(board[0]) else 4)
    best = min(symmetries, key=lambda s: int.from_bytes(pack(image(board, s)), "little"))
    return image(board, best), best


def empty_cells(board: Rows) -> list[Move]:
    return [(r, c) for r, row in enumerate(board) for c, cell in enumerate(row) if not cell]


def landings(board: Rows, gravity: bool = False) -> dict[int, Move]:
    """Each action that has room for a stone, in order, with the cell where the stone lands."""
    if not gravity:
        return {row * len(board[0]) + col: (row, col) for row, col in empty_cells(board)}
    columns = enumerate(zip(*board, strict=True))
    gaps = {col: len(list(takewhile(lambda cell: not cell, cells))) for col, cells in columns}
    return {col: (gap - 1, col) for col, gap in gaps.items() if gap}


def legal_moves(board: Rows, k: int, gravity: bool = False) -> dict[int, Move]:
    """The same, but a finished game has none."""
    return {} if winner(board, k) else landings(board, gravity)


def from_actions(shape: tuple[int, int], actions: Sequence[int], gravity: bool = False) -> Board:
    board: Board = ((0,) * shape[1],) * shape[0]
    for action in actions:
        board = play(board, landings(board, gravity)[action])
    return board


def mover(board: Rows) -> int:
    return CROSS if sum(cell != 0 for row in board for cell in row) % 2 else NOUGHT


def opponent(board: Rows) -> int:
    return CROSS + NOUGHT - mover(board)


def play(board: Rows, move: Move, player: int | None = None) -> Board:
    rows = [list(row) for row in board]
    rows[move[0]][move[1]] = player or mover(board)
    return tuple(map(tuple, rows))


def reachable(rows: int, cols: int, k: int, gravity: bool = False) -> set[Board]:
    """Every position of every game, the empty and the finished ones included."""
    found: set[Board] = set()
    layer: set[Board] = {((0,) * cols,) * rows}
    while layer:
        found |= layer
        layer = {play(b, move) for b in layer for move in legal_moves(b, k, gravity).values()}
    return found


def solve(board: Rows, k: int, gravity: bool = False) -> tuple[int, int, list[Move]]:
    """The value for the player to move, the plies left and the best moves, by plain minimax."""

    @cache
    def solution(position: Board) -> tuple[int, int, list[Move]]:
        if outcome := winner(position, k):
            return (0 if outcome == DRAW else -1), 0, []
        results = {}
        for move in sorted(landings(position, gravity).values()):
            value, plies, _ = solution(play(position, move))
            results[move] = -value, plies + 1
        # The best value; then the soonest win, or the latest loss.
        best = max(results.values(), key=lambda result: (result[0], -result[0] * result[1]))
        return *best, [move for move, result in results.items() if result == best]

    return solution(tuple(map(tuple, board)))


def winning_moves(board: Rows, k: int, player: int, gravity: bool = False) -> list[Move]:
    """Where `player` would make a line, whoever is to move."""
    gaps = set()
    for line in lines(len(board), len(board[0]), k):
        missing = [(r, c) for r, c in line if board[r][c] != player]
        if len(missing) == 1:
            gaps.update(missing)
    return [move for move in landings(board, gravity).values() if move in gaps]


def wins_by_fours(board: Rows, k: int, fours: int, gravity: bool = False) -> list[Move]:
    """The moves that win at once, or by at most `fours` moves that each threaten to win at once."""
    player, other = mover(board), opponent(board)

    def forces_a_win(move: Move) -> bool:
        after = play(board, move)
        threats = winning_moves(after, k, player, gravity)
        if not threats or winning_moves(after, k, other, gravity):
            return False
        return bool(wins_by_fours(play(after, threats[0]), k, fours - 1, gravity))

    if (wins := winning_moves(board, k, player, gravity)) or not fours:
        return wins
    return [move for move in landings(board, gravity).values() if forces_a_win(move)]


def sensible_moves(board: Rows, k: int, gravity: bool = False) -> list[Move]:
    """A win, or else a block, or else the forks, or else what allows the fewest forks."""
    player, other = mover(board), opponent(board)
    moves = list(landings(board, gravity).values())

    def forks(position: Rows) -> list[Move]:
        """The moves that leave their player two wins, and the other none."""
        side = mover(position)
        return [
            move
            for move in landings(position, gravity).values()
            if len(winning_moves(after := play(position, move), k, side, gravity)) > 1
            and not winning_moves(after, k, opponent(position), gravity)
        ]

    def danger(move: Move) -> float:
        after = play(board, move)
        if winning_moves(after, k, other, gravity):
            return math.inf
        return 0 if winning_moves(after, k, player, gravity) else len(forks(after))

    for side in (player, other):
        if wins := winning_moves(board, k, side, gravity):
            return wins[:1]
    if wins := forks(board):
        return wins
    dangers = {move: danger(move) for move in moves}
    return [move for move in moves if dangers[move] == min(dangers.values())]


def ucb1(wins: float, visits: int, parent_visits: int) -> float:
    """How much a child deserves the next visit. A draw counts as half a win."""
    return wins / visits + math.sqrt(0.35 * math.log2(parent_visits) / visits)


@dataclass
class _Node:
    board: Rows
    k: int
    moves: list[Move]  # Every legal one. Child i follows move i.
    width: int  # How many of those may have a child.
    visits: int = 0
    wins: float = 0  # For the player who moved here.
    refuted: bool = False  # The move that led here is proved to lose.
    children: list["_Node"] = field(default_factory=list)

    def outcome(self) -> int:
        """The result of the game, if it is over or if every move is refuted."""
        if sum(child.refuted for child in self.children) == self.width > 0:
            return opponent(self.board)
        return winner(self.board, self.k)

    def select(self, score: Score, gravity: bool) -> "_Node":
        """A new child if a move is untried, and otherwise the best. Ties go to the last."""
        if (tried := len(self.children)) < self.width:
            rest = _moves_after(self.moves, tried, gravity)
            self.children.append(
                _Node(play(self.board, self.moves[tried]), self.k, rest, len(rest))
            )
            return self.children[-1]
        hopeful = [child for child in reversed(self.children) if not child.refuted]
        return max(hopeful, key=lambda child: score(child.wins, child.visits, self.visits))

    def play_out(self, random: Iterator[int], gravity: bool) -> int:
        """The result of random moves from here."""
        board, moves = self.board, self.moves
        while not (outcome := winner(board, self.k)):
            index = _below(len(moves), random)
            board, moves = play(board, moves[index]), _moves_after(moves, index, gravity)
        return outcome


def mcts(
    board: Rows, k: int, iterations: int, seed: int, gravity: bool = False, score: Score = ucb1
) -> Move:
    """UCT over the sensible moves, which also proves wins and losses, as MCTS-Solver does.

    With `score=rounded_ucb1` this is the kernel's move, unless its tree runs out of nodes.
    """
    random = _splitmix64(seed)
    choices = _shuffled(sensible_moves(board, k, gravity), random)
    others = sorted(set(landings(board, gravity).values()) - set(choices))
    root = _Node(board, k, choices + others, len(choices), visits=1)
    for _ in range(iterations):
        path = [root]
        while path[-1].visits and not path[-1].outcome():
            path.append(path[-1].select(score, gravity))
        leaf = path[-1]
        if leaf.outcome() == opponent(leaf.board):  # The move to the leaf is proved to win.
            if leaf is root:
                break
            if path[-2] is root:
                return choices[root.children.index(leaf)]
            path[-2].refuted = True
        outcome = leaf.outcome() or leaf.play_out(random, gravity)
        for node in path:
            node.visits += 1
            node.wins += 0.5 if outcome == DRAW else outcome == opponent(node.board)
    merits = [(not child.refuted, child.visits, child.wins) for child in root.children]
    return choices[merits.index(max(merits))]


def planes(board: Rows) -> list[list[list[int]]]:
    sides = mover(board), opponent(board)
    return [[[int(cell == side) for cell in row] for row in board] for side in sides]


@dataclass
class _Branch:
    prior: float = 0.0
    visits: int = 0
    total: float = 0.0  # For the side that moved here.
    children: dict[int, "_Branch"] = field(default_factory=dict)


class KInARow(NamedTuple):
    """One game's rules, as `Search` takes them."""

    k: int
    gravity: bool = False

    def legal(self, board: Rows) -> list[bool]:
        moves = legal_moves(board, self.k, self.gravity)
        return [a in moves for a in range(len(board[0]) * (1 if self.gravity else len(board)))]

    def step(self, board: Rows, action: int) -> tuple[Board, float, float]:
        after = play(board, landings(board, self.gravity)[action])
        return after, winner(after, self.k) == mover(board), -1


class Search:
    """One tree of PUCT: that of state `index` in a batch.

    `rules.legal`, `rules.step` and `evaluate` each take one state. A state with no legal action is
    finished, and is worth 0.
    """

    def __init__(
        self,
        rules: Any,
        state: Any,
        evaluate: Callable[[Any, list[bool]], tuple[Sequence[float], float]],
        *,
        c_puct: float = 1.25,
        noise: float = 0,
        seed: int = 0,
        index: int = 0,
    ) -> None:
        self.rules, self.evaluate, self.c_puct, self.noise = rules, evaluate, c_puct, noise
        self.actions = range(len(rules.legal(state)))
        self.random = _splitmix64(_mix64((_mix64(seed) + index) % 2**64))
        self.state, self.root, self.has_noise = state, _Branch(), False

    @property
    def visits(self) -> list[int]:
        return [self.root.children.get(action, _Branch()).visits for action in self.actions]

    @property
    def value(self) -> float:
        totals = (child.total for child in self.root.children.values())
        return reduce(add, totals, 0.0) / max(sum(self.visits), 1)

    def run(self, simulations: int) -> None:
        for _ in range(simulations if any(self.rules.legal(self.state)) else 0):
            if not self.root.children:
                self._simulate(self.root, self.state)
            if self.noise and not self.has_noise:
                self._add_noise()
            self._simulate(self.root, self.state)

    def advance(self, action: int) -> None:
        if any(self.rules.legal(self.state)):
            self.state = self.rules.step(self.state, action)[0]
            self.root, self.has_noise = self.root.children.get(action, _Branch()), False

    def restart(self, state: Any) -> None:
        self.state, self.root, self.has_noise = state, _Branch(), False

    def _simulate(self, node: _Branch, state: Any) -> float:
        """The value that one more simulation finds for the player to move."""
        legal = self.rules.legal(state)
        moves = [action for action in self.actions if legal[action]]
        if not moves:
            return 0
        if not node.children:
            priors, value = self.evaluate(state, legal)
            total = reduce(add, (priors[action] for action in moves))  # `sum` rounds otherwise.
            node.children = {
                action: _Branch(priors[action] / total if total else 1 / len(moves))
                for action in moves
            }
            return value
        exploration = math.sqrt(1 + sum(child.visits for child in node.children.values()))

        def score(action: int) -> float:
            child = node.children[action]
            mean = child.total / child.visits if child.visits else 0
            return mean + self.c_puct * child.prior * exploration / (1 + child.visits)

        action = max(moves, key=score)
        child = node.children[action]
        after, reward, discount = self.rules.step(state, action)
        value = float(reward + discount * self._simulate(child, after))
        child.visits += 1
        child.total += value
        return value

    def _add_noise(self) -> None:
        """Dirichlet noise whose alphas add up to 10, by breaking sticks."""
        children, left, self.has_noise = list(self.root.children.values()), self.noise, True
        for child in children:
            child.prior *= 1 - self.noise
        for sticks_left in reversed(range(128)):
            fraction = (min(islice(self.random, 10)) >> 11) / 2**53
            length = left * fraction if sticks_left else left
            children[_below(len(children), self.random)].prior += length
            left -= length


# The rest makes the searches above agree with the kernels move for move. It is no part of their
# methods: any rounding, order of moves and source of random numbers would do.


def rounded_ucb1(wins: float, visits: int, parent_visits: int) -> float:
    """`ucb1` in the kernel's fixed point, with a logarithm that is linear between powers of two."""
    fraction, power = math.frexp(parent_visits)
    exploration = int(math.sqrt(0.35 * (power - 2 + 2 * fraction)) * 2**10)
    score = int(wins * 2**28) // visits + exploration * int(2**18 / math.sqrt(visits))
    return score // 2**9 / 2**19


def _moves_after(moves: list[Move], index: int, gravity: bool) -> list[Move]:
    """The played move's place in the list goes to the cell above it, or else to the last move."""
    (row, col), rest = moves[index], list(moves)
    if gravity and row:
        rest[index] = row - 1, col
        return rest
    rest[index] = rest[-1]
    return rest[:-1]


def _shuffled(moves: list[Move], random: Iterator[int]) -> list[Move]:
    moves = list(moves)
    for place in range(len(moves)):
        other = _below(place + 1, random)
        moves[place], moves[other] = moves[other], moves[place]
    return moves


def _below(count: int, random: Iterator[int]) -> int:
    return (next(random) >> 32) * count >> 32


def _splitmix64(state: int) -> Iterator[int]:
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        yield _mix64(state)


def _mix64(word: int) -> int:
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31
