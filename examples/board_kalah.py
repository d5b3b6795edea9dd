"""Plays Kalah, a game that fastcore knows nothing of, by giving `Search` its rules.

python examples/board_kalah.py [--games N] [--simulations N]

The search plays against a greedy opponent, and then shows its view of the first move.
"""

import argparse

import numpy as np

from fastcore.board import Search

# A state is 14 counts of seeds: the mover's six pits and store, and then the other side's.
START = np.array([4, 4, 4, 4, 4, 4, 0] * 2, np.int8)
STORE, OTHER_STORE, HALF_THE_SEEDS = 6, 13, 24


class Kalah:
    def legal(self, states: np.ndarray) -> np.ndarray:
        """The game is over when either side's pits are empty."""
        return (states[:, :STORE] > 0) & states[:, 7:OTHER_STORE].any(axis=1, keepdims=True)

    def step(self, states: np.ndarray, pits: np.ndarray) -> tuple[np.ndarray, ...]:
        """Sow a pit's seeds one by one round the board, passing over the other side's store."""
        games = np.arange(len(states))
        seeds = states[games, pits]
        states[games, pits] = 0
        distances = (np.arange(13) - pits[:, None] - 1) % 13
        states[:, :OTHER_STORE] += (seeds[:, None] + 12 - distances) // 13
        last = (pits + seeds) % 13

        # A last seed in an empty pit of the mover's captures itself and any seeds opposite.
        captures = (last < STORE) & (states[games, last] == 1) & (states[games, 12 - last] > 0)
        games, pits = games[captures], last[captures]
        states[games, STORE] += 1 + states[games, 12 - pits]
        states[games, pits] = states[games, 12 - pits] = 0

        # At the end each side keeps the seeds in its own pits.
        over = ~self.legal(states).any(axis=1)
        reward = over * np.sign(states[:, :7].sum(axis=1) - HALF_THE_SEEDS)
        again = last == STORE  # A last seed in the store earns another move.
        states[~again] = np.roll(states[~again], 7, axis=1)
        return states, reward, np.where(again, 1, -1)


def evaluate(states: np.ndarray, legal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """No move is favoured, and a lead in the stores is good. A network could take its place."""
    return legal, np.tanh((states[:, STORE] - states[:, OTHER_STORE]) / 8)


def greedy(states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A move that ends in the store if there is one, and otherwise any."""
    ends_in_store = (np.arange(6) + states[:, :STORE]) % 13 == STORE
    return (Kalah().legal(states) * (1 + ends_in_store + rng.random((len(states), 6)))).argmax(1)


def match(games: int, simulations: int, rng: np.random.Generator) -> np.ndarray:
    """The search's result in each game: 1, 0 or -1. It moves first in half of them."""
    rules = Kalah()
    search = Search(rules, np.tile(START, (games, 1)), evaluate)
    turn, results = np.resize([1, -1], games), np.zeros(games, int)  # 1 where the search is to move
    while (live := rules.legal(states := search.packed).any(axis=1)).any():
        search.run(simulations)
        pits = np.where(turn == 1, search.visits.argmax(axis=1), greedy(states, rng))
        search.advance(pits)
        _, reward, discount = rules.step(states[live], pits[live])
        results[live] += turn[live] * reward
        turn[live] *= discount
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description="Play Kalah by tree search.")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--simulations", type=int, default=100)
    options = parser.parse_args()
    results = match(options.games, options.simulations, np.random.default_rng(0))
    won, drawn, lost = ((results == result).sum() for result in (1, 0, -1))
    print(f"Against a greedy player the search won {won}, drew {drawn} and lost {lost}.")
    opening = Search(Kalah(), [START], evaluate)
    opening.run(20 * options.simulations)
    print("Its visits to each first move:", *opening.visits[0])


if __name__ == "__main__":
    main()
