"""The rules in JAX against the engine's, and the environment against Pgx's and mctx's demands."""

import base64
import pickle
import random
import sys
from typing import Literal
from xml.etree import ElementTree

import numpy as np
import pytest
from support import DATA, copies, model, position_of

import senet
from senet import Position, Rules, states
from senet._records.rules_text import rules_text
from senet.envs._common import seen_by

pytestmark = [pytest.mark.slow, pytest.mark.jax]


@pytest.fixture
def jax():
    pytest.importorskip("pgx")
    return pytest.importorskip("jax")


@pytest.fixture
def make(jax):
    return senet.envs.pgx.Senet


def fields_of(case):
    if isinstance(case, int):
        return model.any_fields(random.Random(case))
    return {name: getattr(Rules(case), name) for name in model.any_fields(random.Random(0))}


@pytest.mark.parametrize("case", [*senet.RULE_SETS, *range(20)])
def test_every_ply_is_the_engines(jax, make, case):
    fields, rng = fields_of(case), random.Random(0)
    rules = Rules(**fields)
    env = make(rules)
    crowded = states.pack(position_of(model.random_state(rng, fields), rules) for _ in range(1024))

    @jax.jit
    @jax.vmap
    def ply(packed, roll, action, outcome):
        before = env.from_packed(packed, roll)
        after = env.step_stochastic(env.step_deterministic(before, action), outcome)
        return env.legal_actions(before), after

    choose, rolls = np.random.default_rng(0), np.asarray(env.rolls)
    s, roll, ends = crowded, choose.choice(rolls, len(crowded)), 0
    for _ in range(60):
        mask = states.action_mask(s, roll, rules)
        actions = (mask * choose.uniform(1, 2, mask.shape)).argmax(axis=1)
        outcomes = choose.integers(len(rolls), size=len(s))
        listed, after = ply(s, roll, actions, outcomes)
        listed = np.asarray(listed)
        assert np.array_equal(listed[listed >= 0], mask.nonzero()[1]), rules_text(rules)
        assert np.array_equal((listed >= 0).sum(axis=1), mask.sum(axis=1))

        step, movers = states.step(s, roll, actions, rules), s[:, 2:] & 1
        over = step.terminated
        roll = np.where(over, 0, rolls[outcomes])
        after = jax.tree.map(np.asarray, after)
        assert np.array_equal(after.packed, step.states), rules_text(rules)
        assert np.array_equal(after.terminated, over)
        assert np.array_equal(after.roll, roll)
        assert np.array_equal(after.current_player, step.states[:, 2] & 1)
        assert np.array_equal(
            after.rewards, np.where(movers == [0, 1], 1, -1) * step.reward[:, None]
        )
        assert np.array_equal(after.observation, states.observe(step.states, roll, rules))
        mask = states.action_mask(step.states, roll, rules)
        assert np.array_equal(after.legal_action_mask, mask | over[:, None])
        s, roll = np.where(over[:, None], crowded, step.states), rolls[outcomes]
        ends += over.sum()
    assert ends


@pytest.mark.parametrize("rules", ["standard", "bell", "kendall-water"])
def test_pgxs_checker(jax, make, rules, monkeypatch):
    import pgx

    # As released, it takes only the ids of Pgx's own games, and cannot draw an action for a single
    # game, even one of those. Its checks are otherwise left as they are.
    checker = sys.modules[pgx.api_test.__module__]
    monkeypatch.setattr(checker, "EnvId", Literal["senet"])
    draw = jax.jit(lambda key, mask: jax.random.categorical(key, jax.numpy.log(mask * 1.0)))
    monkeypatch.setattr(checker, "act_randomly", draw)

    env = make(Rules(rules, pieces=3))
    assert isinstance(env, pgx.Env)
    assert (env.id, env.version, env.num_actions, env.observation_shape) == (
        "senet",
        "v0",
        31,
        (67,),
    )
    pgx.api_test(env, 1, use_key=True)


@pytest.mark.parametrize("rules", ["standard", "shop", "bell"])
def test_the_throws_have_the_odds_of_the_dice(jax, make, rules):
    env, count = make(rules), 100_000
    rolls = jax.jit(jax.vmap(lambda key: env.init(key).roll))(
        jax.random.split(jax.random.key(0), count)
    )
    assert list(zip(env.rolls.tolist(), env.odds.tolist(), strict=True)) == list(env.rules.rolls)
    found, counts = np.unique(rolls, return_counts=True)
    assert found.tolist() == env.rolls.tolist()
    assert counts / count == pytest.approx(env.odds.tolist(), abs=0.005)


def test_version_0_plays_these_games_in_a_scan_with_no_callback(jax, make):
    from pgx.experimental import auto_reset

    env = make(Rules(pieces=2))
    step = auto_reset(env.step, env.init)

    def ply(state, key):
        state = step(state, state.legal_action_mask.argmax(), key)
        return state, (state.roll, state.rewards)

    def play(key):
        return jax.lax.scan(ply, env.init(key), jax.random.split(key, 2000))[1]

    assert "callback" not in str(jax.make_jaxpr(play)(jax.random.key(0)))
    rolls, rewards = jax.jit(play)(jax.random.key(0))
    assert (rolls[:8].tolist(), (rewards == 1).sum(axis=0).tolist()) == (
        [5, 5, 2, 2, 2, 3, 2, 1],
        [13, 13],
    )


@pytest.mark.parametrize("action", [27, 31, -1, 2**20 + 2])
def test_an_illegal_action_loses_and_a_finished_game_stays(jax, make, action):
    env, key = make(first="dark"), jax.random.key(0)
    start = env.init(key)
    lost = env.step(start, action, key)
    assert (lost.terminated, lost.rewards.tolist()) == (True, [1, -1])
    assert lost.legal_action_mask.all()
    later = env.step(lost, int(start.legal_action_mask.argmax()), key)
    assert (later.terminated, later.rewards.tolist()) == (True, [0, 0])
    assert later.packed.tolist() == start.packed.tolist()


def test_the_ply_cap_truncates(jax, make):
    env, key = make(max_plies=1), jax.random.key(0)
    state = env.init(key)
    state = env.step(state, state.legal_action_mask.argmax(), key)
    assert (state.truncated, state.terminated, state.rewards.any()) == (True, False, False)
    later = env.step(state, 27, key)
    assert (later.truncated, later.terminated, later.rewards.any()) == (True, False, False)


@pytest.mark.filterwarnings("ignore:.*player_id")
def test_the_waiting_player_sees_its_own_side(make):
    position = Position([2, 9], [7], rules="bell", captured=(1, 3))
    env = make("bell")
    seen = env.observe(env.from_packed(states.pack(position), 3), 1)
    assert np.array_equal(seen, seen_by(1, position, 3))


def test_mctxs_stochastic_search_finds_the_win(jax, make):
    mctx, jnp = pytest.importorskip("mctx"), jax.numpy
    # A 1 bears off from 30 and throws again; the move from 26 falls into the water.
    env, position = make(), Position([26, 30], [29])
    root = jax.jit(jax.vmap(env.from_packed))(states.pack([position]), np.array([1]))

    def logits(state):
        return jnp.where(state.legal_action_mask, 0.0, -1e9)

    def decide(_, key, action, state):
        after = jax.vmap(env.step_deterministic)(state, action)
        output = mctx.DecisionRecurrentFnOutput(
            chance_logits=jnp.log(env.odds)[None], afterstate_value=jnp.zeros(1)
        )
        return output, (after, state.current_player)

    def throw(_, key, outcome, embedding):
        after, mover = embedding
        state = jax.vmap(env.step_stochastic)(after, outcome)
        output = mctx.ChanceRecurrentFnOutput(
            action_logits=logits(state),
            value=jnp.zeros(1),
            reward=state.rewards[0, mover],
            discount=jnp.where(state.current_player == mover, 1.0, -1.0) * ~state.terminated,
        )
        return output, state

    start = mctx.RootFnOutput(prior_logits=logits(root), value=jnp.zeros(1), embedding=root)
    search = jax.jit(mctx.stochastic_muzero_policy, static_argnums=(3, 4, 5))
    illegal = ~root.legal_action_mask
    found = search(None, jax.random.key(0), start, decide, throw, 200, illegal, temperature=0)
    assert found.action.tolist() == [30]


def test_pictures(jax, make, tmp_path):
    env, keys = make("shop"), jax.random.split(jax.random.key(0), 3)
    jax.jit(jax.vmap(env.init))(keys).save_svg(tmp_path / "three.svg", color_theme="dark")
    assert len(ElementTree.parse(tmp_path / "three.svg").getroot()) == 3
    state = jax.jit(env.init)(keys[0])
    assert senet.svg.board(Position.start("shop"), int(state.roll)) in state._repr_html_()


def test_pickles(jax, make):
    env, key = make("skyruk", first="dark", max_plies=1), jax.random.key(0)
    state = env.init(key)
    stored = pickle.loads((DATA / "pickles" / "pgx-Senet-v1.pickle").read_bytes())
    expected = env.step(state, 9, key)
    for twin in (stored, *copies(env)):
        assert twin.init(key).packed.tolist() == state.packed.tolist()
    after = stored.step(pickle.loads(pickle.dumps(state)), 9, key)
    assert is_same(jax, after, expected)


def test_bad_input(jax, make):
    env, key = make(), jax.random.key(0)
    state = env.init(key)
    for call, error, message in [
        (lambda: env.step(state, 2), TypeError, "needs a key"),
        (lambda: env.step(state, 2.0, key), TypeError, "whole number"),
        (lambda: env.step(state, np.array([2, 4]), key), ValueError, "jax.vmap"),
        (lambda: make("bell").step(state, 2, key), ValueError, "this env has"),
        (lambda: env.from_packed(states.start(2)), ValueError, "jax.vmap"),
        (lambda: make(first="throw"), ValueError, "first"),
        (lambda: make("kendal"), ValueError, "kendall"),
    ]:
        with pytest.raises(error, match=message):
            call()


def is_same(jax, a, b):
    return jax.tree.all(jax.tree.map(np.array_equal, a, b))


def test_an_outcome_that_is_not_there_gives_no_roll(jax, make):
    env = make()
    waiting = env.from_packed(states.start(1)[0])
    for outcome in -1, 5, 99:
        with pytest.raises(ValueError, match="outcome must be one of 0, 1, 2, 3, 4, not"):
            env.step_stochastic(waiting, outcome)
        assert is_same(jax, jax.jit(env.step_stochastic)(waiting, outcome), waiting)
    with pytest.raises(ValueError, match="roll must be one of"):
        env.from_packed(waiting.packed, 6)
    with pytest.raises(ValueError, match="row 0"):
        env.from_packed(np.array([2, 2, 0]), 1)


def test_a_state_that_a_wrapper_truncates_stays_frozen(jax, make):
    env, key = make(), jax.random.key(0)
    frozen = env.from_packed(states.start(1)[0], 1).replace(truncated=jax.numpy.bool_(True))
    for action in 10, 3:
        assert is_same(jax, jax.jit(env.step)(frozen, action, key), frozen)
    assert is_same(jax, jax.jit(env.step_stochastic)(frozen, 3), frozen)


def test_flax_stores_a_state(jax, make):
    serialization = pytest.importorskip("flax.serialization")
    env, key = make(), jax.random.key(0)
    start, step = env.from_packed(states.start(1)[0], 1), jax.jit(env.step)
    state = step(start, 10, key)
    restored = serialization.from_bytes(start, serialization.to_bytes(state))
    assert is_same(jax, step(restored, 11, key), step(state, 11, key))


def test_pgx_saves_pictures_of_ours_and_of_its_own(jax, make, tmp_path):
    pgx, key = sys.modules["pgx"], jax.random.key(0)
    state, path = jax.jit(make().init)(key), tmp_path / "board.svg"
    pgx.save_svg(state, path, color_theme="dark")
    assert base64.b64encode(state.to_svg(color_theme="dark").encode()) in path.read_bytes()
    pgx.save_svg_animation([state, state], path)
    assert path.read_text().count("<image") == 2
    pgx.save_svg(pgx.make("tic_tac_toe").init(key), path)
    assert "<image" not in path.read_text()
