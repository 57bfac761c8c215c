import copy
import itertools
import pickle

import numpy as np
import pytest
from support import DATA

import senet
from senet import DARK, Position

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test, render_test, seed_test

from senet.envs.pettingzoo import env as make

AGENTS = ["player_0", "player_1"]
SHORT = senet.Rules(pieces=2)
ONLY_PASS = [1] + [0] * 30


def start(seed=0, **options):
    env = make(**options)
    env.reset(seed=seed)
    return env


def play(env, steps=10**6):
    """The usual loop. Gives each agent that had a turn, with all that it saw."""
    seen = []
    for agent in env.agent_iter(steps):
        observation, _, terminated, truncated, _ = last = env.last()
        seen.append((agent, *last))
        env.step(None if terminated or truncated else observation["action_mask"].argmax())
    return seen


# The checker excuses PettingZoo's own games, by name, from its advice against Dict observations.
@pytest.mark.filterwarnings("error", "ignore:Observation (space for each agent|is not a NumPy)")
@pytest.mark.parametrize(
    "options", [{}, {"max_plies": 9}, {"rules": "kendall", "first": "throw", "skip_forced": True}]
)
def test_pettingzoos_checkers(options):
    api_test(make(**options), num_cycles=300)
    seed_test(lambda: make(**options), num_cycles=30)


@pytest.mark.slow
def test_pettingzoos_render_checker():
    render_test(make)


def test_text_rendering():
    env = start(render_mode="ansi")
    assert env.render() == f"{env.game.position.diagram()}\nroll in hand: {env.game.roll}"


@pytest.mark.parametrize("seed", range(8))
def test_it_plays_the_game_of_its_seed_and_rewards_the_winner(seed):
    *turns, end, other_end = play(start(seed, rules=SHORT))
    game = senet.Game(SHORT, seed=seed)
    for agent, observation, reward, *_ in turns:
        assert (agent, reward) == (AGENTS[game.turn], 0)
        assert (observation["observation"] == senet.observe([game.position], [game.roll])).all()
        assert observation["action_mask"].dtype == np.int8
        assert observation["action_mask"].nonzero()[0].tolist() == [*map(int, game.legal_moves)]
        game.play(game.legal_moves[0])
    assert any(a[0] == b[0] for a, b in itertools.pairwise(turns))
    assert {end[0], other_end[0]} == set(AGENTS)
    for agent, observation, reward, terminated, truncated, _ in (end, other_end):
        won = agent == AGENTS[game.winner]
        assert (reward, terminated, truncated) == (1 if won else -1, True, False)
        assert observation["observation"][60 if won else 61] == 1
        assert observation["action_mask"].tolist() == ONLY_PASS


def test_the_waiting_agent_sees_its_own_side():
    seen = start(position=Position(light=[2, 9], dark=[7], rules=SHORT)).observe("player_1")
    assert seen["observation"].nonzero()[0].tolist() == [6, 31, 38, 60]
    assert seen["action_mask"].tolist() == ONLY_PASS


def test_the_ply_cap_truncates_and_keeps_the_roll():
    *_, end, other_end = play(start(max_plies=5))
    assert end[2:5] == other_end[2:5] == (0, False, True)
    uncapped = play(start(), 6)[-1]
    assert end[0] == uncapped[0]
    assert (end[1]["observation"] == uncapped[1]["observation"]).all()


def test_neighbouring_seeds_share_no_game():
    games = set()
    for seed in range(5):
        env = start(seed)
        for _ in range(5):
            games.add(env.game.sticks.rolls(0, 40).tobytes())
            env.reset()
    assert len(games) == 25


def test_a_seed_decides_the_later_games_too():
    one, other = start(4), start(None)
    other.reset(seed=4)
    one.reset()
    other.reset()
    assert one.game.seed == other.game.seed
    given = make(seed=4)
    given.reset()
    assert given.game.seed == b"4"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_goes_on_with_the_live_game(clone):
    env = start(rules=SHORT)
    play(env, 9)
    twin = clone(env)
    assert len(twin.game.history) == 9
    for _ in range(2):
        np.testing.assert_equal(play(twin), play(env))
        twin.reset()
        env.reset()


def test_a_stored_pickle_goes_on():
    env = start(1)
    play(env, 10)
    sample = DATA / "pickles" / "pettingzoo-raw_env-v1.pickle"
    np.testing.assert_equal(play(pickle.loads(sample.read_bytes())), play(env))


def test_a_game_that_ends_before_any_choice_is_dealt_anew():
    # Dark has no choice, and bears off at once with a 1.
    env = make(position=Position(light=[2, 9], dark=[30], turn=DARK), skip_forced=True)
    for seed in range(30):
        env.reset(seed=seed)
        assert (env.agent_selection, env.last()[2]) == ("player_0", False)
    with pytest.raises(ValueError, match="before an agent had a move"):
        make(position=Position(light=[30], dark=[29]), skip_forced=True)


@pytest.mark.parametrize("first", [0, 1])
def test_an_illegal_action_loses_and_is_warned_of_once(first):
    env, ends = make(first=first), []

    def forfeit():
        env.reset()
        env.step(27)
        ends.append({agent: rest for agent, _, *rest in play(env)})

    with pytest.warns(UserWarning, match="illegal action loses") as caught:
        [forfeit() for _ in range(2)]
    assert len(caught) == 1
    assert ends == 2 * [
        {
            AGENTS[first]: [-1, True, False, {"illegal_action": True}],
            AGENTS[1 - first]: [1, True, False, {"illegal_action": False}],
        }
    ]


@pytest.mark.parametrize(
    ("illegal", "action", "error", "message"),
    [
        ("raise", 27, senet.IllegalMoveError, "27"),
        ("lose", 31, senet.IllegalMoveError, "not 31"),
        ("lose", 2.0, TypeError, "float"),
        ("lose", True, TypeError, "bool"),
        ("lose", None, TypeError, "NoneType"),
        ("lose", np.array([2, 4]), ValueError, "shape"),
    ],
)
def test_a_bad_action_changes_nothing(illegal, action, error, message):
    env = start(illegal=illegal, rules=SHORT)
    with pytest.raises(error, match=message):
        env.step(action)
    np.testing.assert_equal(play(env), play(start(rules=SHORT)))


def test_other_bad_input():
    env = start()
    with pytest.raises(ValueError, match="player_0"):
        env.observe("light")
    with pytest.raises(TypeError, match="seed"):
        env.reset(seed=1.5)
    assert env.game.seed == b"0"
    with pytest.raises(ValueError, match="did you mean 'ansi'"):
        make(render_mode="ansii")
