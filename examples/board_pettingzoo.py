"""Any `Game` as a PettingZoo environment. Run, it takes PettingZoo's own test with Connect Four.

python examples/board_pettingzoo.py
"""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from fastcore.board import Game, pack, to_text, unpack


class BoardEnv(AECEnv):
    """As in PettingZoo's own board games, an agent sees (rows, cols, 2), its own stones first."""

    metadata: ClassVar = {"name": "k_in_a_row_v0", "render_modes": ["ansi"]}

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        super().__init__()
        self.game, self.render_mode = game, render_mode
        self.possible_agents = ["player_0", "player_1"]  # O and X.
        self.action_spaces = {name: spaces.Discrete(game.actions) for name in self.possible_agents}
        self.observation_spaces = {
            name: spaces.Dict(
                observation=spaces.Box(0, 1, (*game.shape, 2), np.int8),
                action_mask=spaces.Box(0, 1, (game.actions,), np.int8),
            )
            for name in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        self.packed, self.agents = pack(self.game.from_actions([])), self.possible_agents.copy()
        self.agent_selection = self.mover = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {name: {} for name in self.agents}

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        planes, to_move = self.game.planes(self.packed, dtype=np.int8), agent == self.mover
        return {
            "observation": np.dstack(planes if to_move else planes[::-1]),
            "action_mask": (self.game.legal(self.packed) & to_move).astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self.packed = self.game.play(self.packed, action)
        self.agent_selection = self.mover = self.agents[1 - self.agents.index(agent)]
        if outcome := self.game.winner(self.packed):
            won = int(outcome != 3)
            self.rewards = {agent: won, self.mover: -won}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def render(self) -> str:
        return to_text(unpack(self.packed, self.game.shape))

    def close(self) -> None:
        """There is nothing to release."""


if __name__ == "__main__":
    from pettingzoo.test import api_test

    api_test(BoardEnv(Game(6, 7, 4, gravity=True)))
