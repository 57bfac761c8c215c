"""Each adapter under all twelve sets and under random mixes, against a `Game` or a `Batch`."""

import random

import numpy as np
import pytest
from support import model

import senet
from senet import Position, Rules
from senet._records.rules_text import rules_text

ENV_ID = "senet.envs.gymnasium:Senet-v0"
SETS = [Rules(name) for name in senet.RULE_SETS]
MIXES = [Rules(**model.any_fields(random.Random(seed))) for seed in range(12)]
EVERY = pytest.mark.parametrize(
    "rules",
    [
        *SETS[6:],
        *MIXES[:2],
        *(pytest.param(rules, marks=pytest.mark.slow) for rules in SETS[:6] + MIXES[2:]),
    ],
    ids=lambda rules: rules_text(rules)[:24],
)

# Light's only move with a 2 takes the last dark piece.
DRAWN = Position([2], [4], rules="bell", captured=(1, 0))
LOST = Position([2], [4], rules="bell", captured=(2, 0))
IN_THE_WATER = Position([27], [3], rules=Rules("kendall-water", pieces=1))


def seed_of(position, roll):
    """A seed whose game begins with this roll."""
    return next(s for s in range(99) if senet.Game(position=position, seed=s).roll == roll)


def spiel_game(rules, **params):
    pyspiel = pytest.importorskip("pyspiel")
    assert senet.envs.openspiel
    return pyspiel.load_game("python_senet", {"rules": rules_text(rules), **params})


@EVERY
@pytest.mark.filterwarnings("error", "ignore:an illegal action loses")
def test_gymnasium(rules):
    gym = pytest.importorskip("gymnasium")
    from gymnasium.utils.env_checker import check_env

    check_env(gym.make(ENV_ID, rules=rules, opponent="easy"), skip_render_check=True)
    options = {"rules": rules, "opponent": "random", "max_plies": 300}
    envs = gym.make_vec(ENV_ID, 4, autoreset_mode="SameStep", **options)
    observations, info = envs.reset(seed=1)
    batch, agent = senet.Batch(4, seed=1, **options), senet.Agent("random", seed=1)
    for _ in range(200):
        assert observations in envs.observation_space
        assert (observations == batch.observe()).all()
        assert (info["action_mask"] == batch.action_mask()).all()
        actions = agent.choose(batch)
        observations, *ends, info = envs.step(actions)
        assert np.array_equal(ends, batch.step(actions)[:3])


@EVERY
@pytest.mark.slow
@pytest.mark.filterwarnings("error", "ignore:an illegal action loses")
def test_stable_baselines3(rules):
    checker = pytest.importorskip("stable_baselines3.common.env_checker")
    checker.check_env(senet.envs.gymnasium.SenetEnv(rules=rules, opponent="easy"))
    options = {"rules": rules, "opponent": "random", "max_plies": 300, "seed": 1}
    env, batch = senet.envs.sb3.SenetVecEnv(4, **options), senet.Batch(4, **options)
    observations, agent = env.reset(), senet.Agent("random", seed=1)
    for _ in range(200):
        assert (observations == batch.observe()).all()
        assert (env.action_masks() == batch.action_mask()).all()
        step = batch.step(actions := agent.choose(batch))
        observations, reward, ended, _ = env.step(actions)
        assert np.array_equal([reward, ended], [step.reward, step.terminated | step.truncated])


@EVERY
@pytest.mark.filterwarnings("error", "ignore:Observation (space for each agent|is not a NumPy)")
def test_pettingzoo(rules):
    checkers = pytest.importorskip("pettingzoo.test")
    make = senet.envs.pettingzoo.env
    checkers.api_test(make(rules=rules), num_cycles=30)
    checkers.seed_test(lambda: make(rules=rules), num_cycles=5)
    env, game = make(rules=rules, max_plies=60), senet.Game(rules, seed=1)
    env.reset(seed=1)
    for _ in range(60):
        seen = env.last()[0]
        assert (seen["observation"] == senet.observe([game.position], [game.roll])).all()
        if game.is_over:
            return
        assert seen["action_mask"].nonzero()[0].tolist() == [*map(int, game.legal_moves)]
        env.step(int(game.play(game.legal_moves[-1])))


@pytest.mark.parametrize("rules", ["shop", "bell"])
def test_pettingzoo_keeps_the_roll_of_these_dice_at_the_ply_cap(rules):
    pytest.importorskip("pettingzoo")
    env, rolls = senet.envs.pettingzoo.env(rules=rules, max_plies=1), set()
    for seed in range(60):
        env.reset(seed=seed)
        game = senet.Game(rules, seed=seed)
        env.step(int(game.play(game.legal_moves[0])))
        assert (env.last()[0]["observation"] == senet.observe([game.position], [game.roll])).all()
        rolls.add(game.roll)
    assert rolls == set(dict(game.rules.rolls))


@EVERY
def test_openspiel(rules):
    pyspiel = pytest.importorskip("pyspiel")
    pyspiel.random_sim_test(spiel_game(rules, max_plies=25), 1, serialize=True, verbose=False)
    game = senet.Game(rules, seed=1, max_plies=400)
    state = spiel_game(rules, max_plies=400).new_initial_state()
    while not game.is_over:
        assert state.chance_outcomes() == [(roll - 1, odds) for roll, odds in rules.rolls]
        assert state.legal_actions()[-1] < state.get_game().max_chance_outcomes()
        state.apply_action(game.roll - 1)
        assert state.legal_actions() == [*map(int, game.legal_moves)]
        assert (state.observation_tensor() == senet.observe([game.position], [game.roll])).all()
        state.apply_action(int(game.play(game.legal_moves[-1])))
    assert (state.is_terminal(), state.position) == (True, game.position)
    assert state.returns()[0] == {None: 0, senet.LIGHT: 1, senet.DARK: -1}[game.winner]


@pytest.mark.parametrize(("rules", "outcome"), [("shop", 4), ("bell", 4), ("standard", 5)])
def test_openspiel_refuses_a_roll_that_the_dice_lack(rules, outcome):
    state = spiel_game(Rules(rules)).new_initial_state()
    with pytest.raises(ValueError, match="roll less one"):
        state.apply_action(outcome)
    assert state.is_chance_node()


@pytest.mark.parametrize(("position", "reward"), [(DRAWN, 0), (LOST, -1)])
def test_the_last_capture_can_draw_or_lose(position, reward):
    gym = pytest.importorskip("gymnasium")
    pytest.importorskip("pettingzoo")
    env = gym.make(ENV_ID, position=position, opponent=None)
    next(seed for seed in range(99) if env.reset(seed=seed) and env.roll == 2)
    assert env.step(2)[1:4] == (reward, True, False)

    env = senet.envs.pettingzoo.env(position=position)
    env.reset(seed=seed_of(position, 2))
    env.step(2)
    assert env.rewards == {"player_0": reward, "player_1": -reward}
    for _ in env.agent_iter(3):
        assert env.last()[2:4] == (True, False)
        env.step(None)
    assert not env.agents

    state = spiel_game(position.rules, position=str(position)).new_initial_state()
    state.apply_action(1)
    state.apply_action(2)
    assert (state.is_terminal(), state.returns()) == (True, [reward, -reward])


def test_a_pass_by_choice_is_asked_for_even_with_skip_forced():
    gym = pytest.importorskip("gymnasium")
    pytest.importorskip("pettingzoo")
    env = gym.make(ENV_ID, position=IN_THE_WATER, opponent=None, skip_forced=True)
    assert env.reset(seed=1)[1]["action_mask"].nonzero()[0].tolist() == [0, 27]
    assert not env.step(0)[-1]["illegal_action"]
    assert env.position.light == (27,)

    env = senet.envs.pettingzoo.env(position=IN_THE_WATER, skip_forced=True)
    env.reset(seed=seed_of(IN_THE_WATER, 2))
    assert env.last()[0]["action_mask"].nonzero()[0].tolist() == [0, 27]
    env.step(0)
    assert env.game.history[0].is_pass

    game = spiel_game(IN_THE_WATER.rules, position=str(IN_THE_WATER), skip_forced=True)
    state = game.new_initial_state()
    state.apply_action(1)
    assert [state.action_to_string(a) for a in state.legal_actions()] == ["pass", "27-15"]
