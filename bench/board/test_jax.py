"""Batched Connect Four against pgx's environments and mctx's search, both compiled by JAX.

XLA spreads its work over every core that it finds at its start, so the fixture starts it on one.
Compiling is not timed.
"""

import os
from time import perf_counter

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from bench.board import self_play
from fastcore.board import Environments, Game, Search
from tests.board.positions import random_actions

GAME = Game(6, 7, 4, gravity=True)
GAMES, STEPS = 4096, 100
TREES, SIMULATIONS = 256, 200


@pytest.fixture
def jax():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # XLA's threads inherit this, and keep it.
    import jax

    yield jax
    os.sched_setaffinity(0, cores)


def pgx_player(jax):
    """Finished games start again from a constant state, as pgx's `auto_reset` also draws keys."""
    import pgx

    env, jnp = pgx.make("connect_four"), jax.numpy
    start = env.init(jax.random.key(0))

    def step(state, action):
        after = env.step(state, action)
        kept = jax.tree.map(lambda new, old: jnp.where(after.terminated, new, old), start, after)
        return kept, after.rewards[state.current_player], after.terminated

    step_all = jax.jit(jax.vmap(step), donate_argnums=0)
    begin = jax.jit(lambda: jax.tree.map(lambda x: jnp.repeat(x[None], GAMES, 0), start))

    def play(script):
        states = begin()
        for actions in script:
            states, reward, done = jax.block_until_ready(step_all(states, actions))
        return reward, done, states.observation, states.legal_action_mask

    return play


def test_environments(clock, report, jax):
    """The same random games. pgx writes its planes as booleans, and we write float32."""
    games, rng, script = Environments(GAME, GAMES), np.random.default_rng(0), []
    for _ in range(STEPS):
        script.append(random_actions(rng, games.legal).astype(np.int32))
        games.step(script[-1])

    def play():
        games = Environments(GAME, GAMES)
        for actions in script:
            seen = *games.step(actions), games.planes, games.legal
        return seen

    rival, on_device = pgx_player(jax), jax.device_put(script)
    reward, done, planes, legal = rival(on_device)
    ours, peer = clock("fastcore", play), clock("pgx", lambda: rival(on_device))
    for found, expected in zip(
        ours.result, (reward, done, np.moveaxis(planes, 3, 1), legal), strict=True
    ):
        assert np.array_equal(found, expected)
    work = f"{STEPS} steps of {GAMES:,} Connect Four games, with planes and legal moves"
    report.versus(work, ours, peer, target=8)


def mctx_searcher(jax):
    """The evaluator is compiled into the search, and the rules are pgx's."""
    import mctx
    from pgx._src.games.connect_four import Game

    game, jnp = Game(), jax.numpy

    def expand(state, action):
        after = game.step(state, action)
        over, done = game.is_terminal(state), game.is_terminal(after)
        after = jax.tree.map(lambda old, new: jnp.where(over, old, new), state, after)
        return mctx.RecurrentFnOutput(
            reward=jnp.where(~over & (after.winner >= 0), 1.0, 0.0),
            discount=jnp.where(over | done, 0.0, -1.0),
            prior_logits=jnp.where(game.legal_action_mask(after), 0.0, -1e9),
            value=jnp.float32(0),
        ), after

    @jax.jit
    def run(key, states):
        root = mctx.RootFnOutput(
            prior_logits=jnp.zeros((TREES, 7)), value=jnp.zeros(TREES), embedding=states
        )
        output = mctx.muzero_policy(
            None,
            key,
            root,
            lambda _, __, actions, leaves: jax.vmap(expand)(leaves, actions),
            SIMULATIONS,
            dirichlet_fraction=0.0,
            qtransform=lambda tree, node: tree.qvalues(node),
        )
        return output.search_tree.children_visits[:, 0]

    states = jax.tree.map(lambda x: jnp.repeat(x[None], TREES, 0), game.init())
    return lambda: np.asarray(run(jax.random.key(0), states))


def test_search(clock, report, jax):
    """From the empty board, with equal priors and the value 0. mctx breaks ties at random."""
    priors, values = np.ones((TREES, 7), np.float32), np.zeros(TREES, np.float32)
    empty = Environments(GAME, TREES).packed

    def search():
        trees = Search(GAME, empty, lambda _, legal: (priors[: len(legal)], values[: len(legal)]))
        trees.run(SIMULATIONS)
        return trees.visits

    rival = mctx_searcher(jax)
    rival()
    ours, peer = clock("fastcore", search), clock("mctx", rival, rounds=5)
    assert np.array_equal(np.sort(ours.result), np.sort(peer.result))
    work = f"Search: {TREES} Connect Four trees, {SIMULATIONS} simulations, a constant evaluator"
    report.versus(work, ours, peer, target=25)


@pytest.mark.parametrize(
    ("name", "rules", "work", "target"),
    [
        ("Kalah in NumPy, a linear evaluator", self_play.Kalah, self_play.KALAH_SHORT, 2),
        ("Kalah in NumPy, a linear evaluator", self_play.Kalah, self_play.KALAH_LONG, 6),
        ("Nim in NumPy, a linear evaluator", self_play.Nim, self_play.NIM, 2),
        ("Connect Four, two hidden layers of 128", None, self_play.CONNECT_FOUR, 2),
    ],
)
def test_self_play(clock, report, jax, name, rules, work, target):
    """Whole moves, with restarts. Only the first move's visits agree, as mctx keeps no subtrees."""
    in_network = []

    def timed(evaluate):
        def call(*question):
            start, answer = perf_counter(), evaluate(*question)
            in_network.append(perf_counter() - start)
            return answer

        return call

    def moves(move):
        return lambda: [move() for _ in range(work.moves)]

    player = self_play.our_player(work, rules and rules())
    rival = self_play.mctx_player(work, rules and rules(jax.numpy))
    assert np.array_equal(player(), rival())
    title = f"Self-play: {work.moves} moves of {work.games} games, {work.simulations} simulations"
    with threadpool_limits(1):
        ours, peer = (
            clock("fastcore", moves(player), rounds=3),
            clock("mctx", moves(rival), rounds=1),
        )
        report.versus(f"{title}, {name}", ours, peer, target=target)
        if not rules:
            whole = clock("all", moves(self_play.our_player(work, wrap=timed)), rounds=1).seconds
            report.figure(
                f"{title}, {name}: the network's share", 100 * sum(in_network) / whole, "%"
            )
