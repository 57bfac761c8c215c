import copy
import pickle

import numpy as np
import pytest
from support import DATA

import senet

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import rl_environment  # noqa: E402
from open_spiel.python.algorithms import evaluate_bots, mcts, minimax  # noqa: E402
from open_spiel.python.bots import uniform_random  # noqa: E402

import senet.envs.openspiel  # noqa: E402

PICKLES = DATA / "pickles"


def load(**params):
    return pyspiel.load_game("python_senet", params)


def state_after(*actions, **params):
    state = load(**params).new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


@pytest.mark.parametrize(
    "params",
    [
        {"pieces": 2},
        {"max_plies": 7, "first": "dark"},
        {"rules": "kendall protection=0 safe=26,28", "pieces": 1, "skip_forced": True},
        {"position": "........../........../...l.d.l.d d 3"},
        *(pytest.param({"rules": name}, marks=pytest.mark.slow) for name in senet.RULE_SETS),
    ],
)
def test_openspiels_checker(params):
    pyspiel.random_sim_test(load(**params), num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("skip_forced", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_it_follows_a_game(seed, skip_forced):
    game = senet.Game(senet.Rules("kendall", pieces=2), seed=seed)
    state = state_after(rules="kendall", pieces=2, skip_forced=skip_forced)
    while not game.is_over:
        assert state.chance_outcomes() == list(enumerate(np.array([4, 6, 4, 1, 1]) / 16))
        state.apply_action(game.roll - 1)
        moves = game.legal_moves
        if len(moves) > 1 or not skip_forced:
            assert (state.current_player(), state.returns()) == (game.turn, [0, 0])
            assert state.legal_actions() == [int(move) for move in moves]
            assert (state.observation_tensor() == senet.observe([game.position], [game.roll])).all()
            assert state.action_to_string(int(moves[0])) in (str(moves[0]), "pass")
            state.apply_action(int(moves[0]))
        game.play(moves[0])
        assert state.position == game.position
    assert state.is_terminal()
    assert (state.returns()[game.winner], state.returns()[game.winner.other]) == (1, -1)
    assert state.observation_tensor(game.winner.other)[61] == 1
    assert str(state) == game.position.diagram()


def test_the_ply_cap_is_a_draw():
    state = state_after(0, 10, max_plies=1)
    assert (state.is_terminal(), state.returns()) == (True, [0, 0])


def test_expectiminimax_agrees_with_our_search():
    weights = np.random.default_rng(0).normal(size=62)

    def model(features):
        return 1 / (1 + np.exp(-features @ weights))

    def for_light(state):
        value = 2 * model(senet.features([state.position]))[0] - 1
        return value if state.position.turn == senet.LIGHT else -value

    state = state_after(1, position="..l.d.l.../.d..l...../.....d.... l 3")
    value, action = minimax.expectiminimax(state, 3, for_light, 0)
    move, ours = senet.Agent(evaluator=model, depth=2).rank(state.position, state.roll)[0]
    assert action == int(move)
    assert value == pytest.approx(2 * ours - 1, abs=1e-4)


def test_mcts_searches_and_plays_a_game():
    game, rng = load(position="........../........../l....l..d. l 2"), np.random.RandomState(0)
    state = game.new_initial_state()
    state.apply_action(1)
    bot = mcts.MCTSBot(game, 2, 60, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    root = bot.mcts_search(state)
    assert sorted(child.action for child in root.children) == state.legal_actions() == [21, 26]
    assert state.history() == [1]
    bots = [bot, uniform_random.UniformRandomBot(1, rng)]
    assert sorted(evaluate_bots.evaluate_bots(state, bots, rng)) == [-1, 1]


def test_the_mcts_written_in_cpp():
    game, state = load(pieces=2), state_after(1, pieces=2)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 2, 10, 10, False, 0, False)
    assert bot.mcts_search(state).best_child().action in state.legal_actions()


def test_openspiels_rl_environment():
    env = rl_environment.Environment(load(pieces=1))
    env.seed(0)
    step, kept = env.reset(), []
    while not step.last():
        player = step.observations["current_player"]
        kept.append((step.observations, copy.deepcopy(step.observations)))
        step = env.step(step.observations["legal_actions"][player][:1])
    assert step.rewards[player] == 1
    assert all(now == then for now, then in kept)


def through_text(state):
    text = pyspiel.serialize_game_and_state(state.get_game(), state)
    return pyspiel.deserialize_game_and_state(text)[1]


@pytest.mark.parametrize(
    "clone",
    [pyspiel.State.clone, copy.deepcopy, through_text, lambda x: pickle.loads(pickle.dumps(x))],
)
def test_a_copy_goes_on_with_the_live_game(clone):
    state = state_after(0, 6, 1, rules="long protection=0", pieces=3, max_plies=2)
    twin = clone(state)
    assert (twin.position, twin.roll, twin.history()) == (state.position, 2, [0, 6, 1])
    twin.apply_action(7)
    assert twin.is_terminal()
    assert not state.is_terminal()


def test_stored_pickles():
    game, state, text = pickle.loads((PICKLES / "openspiel-v1.pickle").read_bytes())
    expected = state_after(0, 6, 1, pieces=3)
    assert game.new_initial_state().position == senet.Position.start(senet.Rules(pieces=3))
    for stored in (state, game.deserialize_state(text)):
        assert (stored.position, stored.roll) == (expected.position, 2)


def test_an_illegal_action_loses_and_is_warned_of_once():
    state = state_after(1, first="dark")
    with pytest.warns(UserWarning, match="illegal action loses") as caught:
        ends = [state.child(27), state.child(2)]
    assert len(caught) == 1
    for end in ends:
        assert (end.is_terminal(), end.illegal_action, end.returns()) == (True, True, [1, -1])


@pytest.mark.parametrize(
    ("history", "params", "action", "message"),
    [
        ([1], {"illegal": "raise"}, 27, "27"),
        ([1], {}, 31, "not 31"),
        ([], {}, 5, r"one of \[0, 1, 2, 3, 4\], not 5"),
        ([0, 10], {"max_plies": 1}, 0, "the game is over"),
    ],
)
def test_a_bad_action_changes_nothing(history, params, action, message):
    state = state_after(*history, **params)
    before = str(state)
    with pytest.raises(ValueError, match=message):
        state.apply_action(action)
    assert (str(state), state.history()) == (before, history)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"rules": "kendal"}, "kendall"),
        ({"pieces": 11}, "pieces"),
        ({"first": "throw"}, "needs a bound"),
        ({"illegal": "ignore"}, "lose, raise"),
        ({"position": "ld"}, "position"),
    ],
)
def test_bad_parameters(params, message):
    with pytest.raises(ValueError, match=message):
        load(**params)
