"""Batched Connect Four against pgx's environments and mctx's search, both compiled by JAX.

XLA spreads its work over every core that it finds at its start, so the fixture starts it on one.
Compiling is not timed.
"""

import os
from itertools import pairwise

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from fastcore.board import Environments, Game, Search
from tests.board.positions import random_actions

GAME = Game(6, 7, 4, gravity=True)
GAMES, STEPS = 4096, 100
TREES, SIMULATIONS = 256, 200
LAYERS = 84, 128, 128, 8  # Two planes, two hidden layers, and seven logits with a value.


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


def network(xp):
    """Fixed random weights, over NumPy or `jax.numpy`: from planes to logits and values."""
    rng = np.random.default_rng(0)
    *hidden, top = (
        xp.asarray(rng.normal(0, m**-0.5, (m, n)), np.float32) for m, n in pairwise(LAYERS)
    )

    def forward(planes):
        signal = planes.reshape(-1, LAYERS[0])
        for weights in hidden:
            signal = xp.maximum(signal @ weights, 0)
        signal = signal @ top
        return signal[:, :-1], xp.tanh(signal[:, -1])

    return forward


def mctx_network_searcher(jax, openings, simulations):
    """The network is compiled into `mctx.search`, with our PUCT, as `muzero_policy` is slower."""
    import mctx
    from pgx._src.games.connect_four import Game

    game, jnp, forward = Game(), jax.numpy, network(jax.numpy)

    def judge(states):
        """Priors go where mctx keeps logits, to save a softmax at each step down. -1 is illegal."""
        legal = jax.vmap(game.legal_action_mask)(states) & (states.winner < 0)[:, None]
        colors = np.array([[0], [1]]) ^ states.color[:, None, None]
        logits, values = forward((states.board.reshape(-1, 1, 42) == colors).astype(np.float32))
        return jnp.where(legal, jax.nn.softmax(logits, where=legal), -1), values

    def expand(_, __, actions, states):
        """mctx searches on below a finished game, and a discount of 0 hides what it finds there.

        Equal priors and no rewards keep that part shallow, as all trees wait for the deepest.
        """
        was_won, after = states.winner >= 0, jax.vmap(game.step)(states, actions)
        after = after._replace(winner=jnp.where(was_won, states.winner, after.winner))
        priors, values = judge(after)
        over = priors.max(axis=1) < 0
        return mctx.RecurrentFnOutput(
            reward=(~was_won & (after.winner >= 0)).astype(np.float32),
            discount=jnp.where(over, 0.0, -1.0),
            prior_logits=jnp.where(over[:, None], 1 / 7, priors),
            value=values,
        ), after

    def puct(_, tree, node, depth=0):
        priors, visits = tree.children_prior_logits[node], tree.children_visits[node]
        exploration = 1.25 * priors * jnp.sqrt(tree.node_visits[node]) / (1 + visits)
        return jnp.where(priors < 0, -jnp.inf, tree.qvalues(node) + exploration).argmax()

    @jax.jit
    def run(key, states):
        priors, values = judge(states)
        return mctx.search(
            None,
            key,
            root=mctx.RootFnOutput(prior_logits=priors, value=values, embedding=states),
            recurrent_fn=expand,
            root_action_selection_fn=puct,
            interior_action_selection_fn=puct,
            num_simulations=simulations,
        ).children_visits[:, 0]

    key, states = jax.random.key(0), jax.vmap(lambda _: game.init())(jnp.arange(TREES))
    for actions in openings:
        states = jax.jit(jax.vmap(game.step))(states, actions)
    return lambda: np.asarray(run(key, states))


@pytest.mark.parametrize("simulations", [32, SIMULATIONS])
def test_search_with_a_network(clock, report, jax, simulations):
    """From six random moves. Rounding in float32 sends a few of mctx's trees another way."""
    openings = np.random.default_rng(0).integers(7, size=(6, TREES), dtype=np.int32)
    games, forward = Environments(GAME, TREES), network(np)
    for actions in openings:
        games.step(actions)

    def evaluate(planes, _):
        logits, values = forward(planes)
        return np.exp(logits), values

    def search():
        trees = Search(GAME, games.packed, evaluate)
        trees.run(simulations)
        return trees.visits

    rival = mctx_network_searcher(jax, openings, simulations)
    rival()
    with threadpool_limits(1):
        ours, peer = clock("fastcore", search), clock("mctx", rival, rounds=5)
    assert (ours.result == peer.result).all(axis=1).mean() > 0.95
    work = f"Search: {TREES} Connect Four trees, {simulations} simulations"
    report.versus(f"{work}, a network with two hidden layers of 128", ours, peer)
