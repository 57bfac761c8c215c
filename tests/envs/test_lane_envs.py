"""What holds for each environment on a Batch: Gymnasium's, in every mode, and SB3's.

A driver gives them one shape, and replaces a game that has ended in the way of its framework.
"""

import copy
import pickle
import warnings
from typing import NamedTuple

import numpy as np
import pytest
from support import DATA, rear_bot

import senet
from senet import DARK, LIGHT, Position

gym = pytest.importorskip("gymnasium")

ENV_ID = "senet.envs.gymnasium:Senet-v0"
SHORT = senet.Rules(pieces=2)
PICKLES = DATA / "pickles"


class Result(NamedTuple):
    """A step as the games that were stepped saw it."""

    observation: np.ndarray
    reward: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    illegal: np.ndarray

    @property
    def ended(self):
        return self.terminated | self.truncated


class Single:
    sample = "SenetEnv"

    def __init__(self, n, **options):
        self.env, self.n = gym.make(ENV_ID, **options), 1

    def reset(self, seed=None):
        self.observation = self.env.reset(seed=seed)[0][None]

    def masks(self):
        return self.env.action_masks()[None]

    def send(self, actions):
        return self.env.step(actions[0] if np.shape(actions) == (1,) else actions)

    def step(self, actions):
        observation, *rest, info = self.send(actions)
        self.observation = observation[None]
        result = Result(
            observation[None], *(np.array([x]) for x in (*rest, info["illegal_action"]))
        )
        if result.ended:
            assert info["action_mask"].nonzero()[0].tolist() == [0]
            self.reset()
        return result


class Vector:
    sample = "SenetVectorEnv"

    def __init__(self, n, **options):
        self.env, self.n = gym.make_vec(ENV_ID, n, autoreset_mode=self.mode, **options), n

    def reset(self, seed=None):
        self.observation, _ = self.env.reset(seed=seed)

    def masks(self):
        return self.env.action_masks()

    def send(self, actions):
        return self.env.step(actions)

    def step(self, actions):
        self.observation, *rest, info = self.send(actions)
        assert (info["action_mask"] == self.masks()).all()
        result = Result(self.observation, *rest, info["illegal_action"])
        return self.replace(result, info) if result.ended.any() else result

    def replace(self, result, info):
        assert (info["action_mask"][result.ended] == (np.arange(31) == 0)).all()
        self.observation, _ = self.env.reset(options={"reset_mask": result.ended})
        return result


class NextStep(Vector):
    mode = "NextStep"  # test_gymnasium.py lets it replace its games itself


class Disabled(Vector):
    mode = "Disabled"


class SameStep(Vector):
    mode = "SameStep"

    def replace(self, result, info):
        assert (info["_final_obs"] == result.ended).all()
        final = result.observation.copy()
        final[result.ended] = np.stack(info["final_obs"][result.ended])
        return result._replace(observation=final)


class Sb3(Vector):
    sample = "SenetVecEnv"

    def __init__(self, n, **options):
        pytest.importorskip("stable_baselines3")
        from senet.envs.sb3 import SenetVecEnv

        self.env, self.n = SenetVecEnv(n, **options), n

    def reset(self, seed=None):
        if seed is not None:
            self.env.seed(seed)
        self.observation = self.env.reset()

    def masks(self):
        return np.stack(self.env.env_method("action_masks"))

    def step(self, actions):
        self.observation, reward, ended, infos = self.send(actions)
        assert ["terminal_observation" in info for info in infos] == ended.tolist()
        rows = zip(infos, self.observation, strict=True)
        final = np.stack([info.get("terminal_observation", row) for info, row in rows])
        truncated = np.array([info["TimeLimit.truncated"] for info in infos])
        illegal = np.array([info["illegal_action"] for info in infos])
        return Result(final, reward, ended & ~truncated, truncated, illegal)


# Importing PyTorch takes seconds.
KINDS = [Single, NextStep, SameStep, Disabled, pytest.param(Sb3, marks=pytest.mark.slow)]


@pytest.fixture(params=KINDS)
def start(request):
    def start(n=4, seed=0, **options):
        driver = request.param(n, **options)
        driver.reset(seed)
        return driver

    start.kind = request.param
    return start


def rear(driver):
    return driver.masks().argmax(axis=1)


def play(driver, steps):
    return [driver.step(rear(driver)) for _ in range(steps)]


def trace(driver, steps=120):
    return b"".join(part.tobytes() for result in play(driver, steps) for part in result)


def one_illegal(driver):
    """Legal actions, but for the last lane's. No piece ever stands on 27."""
    actions = rear(driver)
    actions[-1] = 27
    return actions


@pytest.mark.parametrize(
    "options",
    [
        {"opponent": "normal"},
        {"opponent": ["random", "easy", rear_bot], "side": DARK, "skip_forced": True},
        {"opponent": None, "first": "throw", "max_plies": 70},
    ],
)
def test_it_plays_the_games_of_a_batch_and_keeps_their_last_observations(start, options):
    driver = start(rules=SHORT, seed=5, **options)
    batch, ends = senet.Batch(driver.n, rules=SHORT, seed=5, **options), 0
    for _ in range(250):
        assert (driver.observation == batch.observe()).all()
        masks = driver.masks()
        assert masks.dtype == bool
        assert (masks == batch.action_mask()).all()
        assert masks.any(axis=1).all()
        expected, result = batch.step(rear(driver)), driver.step(rear(driver))
        assert (result.reward == expected.reward).all()
        assert (result.terminated == expected.terminated).all()
        assert (result.truncated == expected.truncated).all()
        assert (result.observation[result.ended] == expected.final_observation).all()
        assert not result.illegal.any()
        ends += result.ended.sum()
    assert ends >= 3


@pytest.mark.parametrize("side", [LIGHT, DARK, None])
def test_the_reward_is_the_learners_whoever_moved_last_or_twice(start, side):
    results = play(start(rules=senet.Rules(pieces=1), opponent="random", side=side), 600)
    rewards = set()
    for result in results:
        all_off = result.observation[:, 60:62] == 1
        assert (result.reward == all_off[:, 0].astype(int) - all_off[:, 1]).all()
        assert (result.terminated == all_off.any(axis=1)).all()
        rewards.update(result.reward.tolist())
    assert rewards == {-1, 0, 1}


def test_the_ply_cap_truncates_with_no_reward(start):
    results = play(start(opponent=None, max_plies=3), 3)
    assert [result.truncated.all() for result in results] == [False, False, True]
    assert not results[-1].terminated.any()
    assert not results[-1].reward.any()
    assert (results[-1].observation[:, 62:].sum(axis=1) == 1).all()


def test_what_is_stored_in_a_buffer_never_changes(start):
    driver, kept, copies = start(rules=SHORT), [], []
    for _ in range(150):
        kept.append([driver.observation, driver.masks(), *driver.step(rear(driver))])
        copies.append(copy.deepcopy(kept[-1]))
    np.testing.assert_equal(kept, copies)


def test_writing_into_what_it_gave_does_not_reach_the_games(start):
    driver, twin = start(rules=SHORT), start(rules=SHORT)
    for _ in range(100):
        result = driver.step(rear(driver))
        np.testing.assert_equal(result, twin.step(rear(twin)))
        for array in (*result, driver.masks(), driver.observation):
            array[...] = 1


def test_neighbouring_seeds_share_no_game(start):
    games = []
    for seed in range(6):
        results = play(start(seed=seed, opponent=None, max_plies=30), 90)
        rolls = np.stack([result.observation[:, 62:].argmax(axis=1) for result in results])
        games += [game.tobytes() for game in rolls.T.reshape(-1, 30)]
    assert len(set(games)) == len(games)


def test_a_seed_reaches_the_opponent(start):
    driver = start(opponent=senet.Agent("random"), seed=3)
    first = trace(driver)
    driver.reset(3)
    assert trace(driver) == first
    assert trace(start(opponent=senet.Agent("random"), seed=3)) == first
    driver.reset()
    assert trace(driver) != first


def test_a_seed_may_be_given_to_the_constructor(start):
    driver = start.kind(4, seed=9)
    driver.reset()
    assert driver.env.batch.seed == b"9"
    assert trace(driver) == trace(start(seed=9))
    assert trace(start(seed=None)) != trace(start(seed=None))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_goes_on_with_the_live_games(start, clone):
    driver = start(rules=SHORT, opponent="easy")
    play(driver, 17)
    twin = clone(driver)
    assert twin.env.batch.positions() == driver.env.batch.positions()
    assert trace(twin) == trace(driver)


@pytest.mark.parametrize("start", [*KINDS[:2], KINDS[-1]], indirect=True)
def test_a_stored_pickle_goes_on(start):
    driver, stored = start(n=2, seed=1), start(n=2)
    play(driver, 10)
    stored.env = pickle.loads((PICKLES / f"{driver.sample}-v1.pickle").read_bytes())
    assert trace(stored) == trace(driver)


def test_an_opponent_that_wins_before_the_learner_has_moved(start):
    # Dark bears off at once with a 1, in a quarter of the deals.
    driver = start(position=Position(light=[5], dark=[30], turn=DARK), side=LIGHT)
    losses = 0
    for _ in range(200):
        assert driver.observation[:, 59].all()
        assert not driver.env.batch.is_over.any()
        losses += (driver.step(rear(driver)).reward == -1).sum()
    assert losses > 20


def test_an_opponent_that_always_wins_first_is_an_error(start):
    position = Position(light=[5], dark=[30], turn=DARK, rules=senet.Rules(exit_30="any"))
    with pytest.raises(ValueError, match="before the learner had a move"):
        start(position=position, side=LIGHT)


def test_an_illegal_action_loses_that_game_and_is_warned_of_once(start):
    driver, twin = start(), start()
    before, last = driver.observation, np.arange(driver.n) == driver.n - 1
    with pytest.warns(UserWarning, match="illegal action loses the game.*27") as caught:
        results = [driver.step(one_illegal(driver)) for _ in range(2)]
    assert len(caught) == 1
    for result in results:
        assert (result.illegal == last).all()
        assert (result.terminated == last).all()
        assert (result.reward == -1.0 * last).all()
    assert (results[0].observation[-1] == before[-1]).all()
    assert (results[1].observation[:-1] == play(twin, 2)[1].observation[:-1]).all()
    assert not driver.step(rear(driver)).illegal.any()


def test_a_forfeit_beside_other_ends_keeps_each_last_observation(start):
    driver, twin = start(opponent=None, max_plies=1), start(opponent=None, max_plies=1)
    expected = np.concatenate([twin.step(rear(twin)).observation[:-1], driver.observation[-1:]])
    with pytest.warns(UserWarning, match="illegal"):
        assert (driver.step(one_illegal(driver)).observation == expected).all()
    assert (driver.observation == twin.observation).all()


@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (lambda a: a.astype(float), TypeError, "float64"),
        (lambda a: a.astype(bool), TypeError, "bool"),
        (lambda a: None, TypeError, "NoneType"),
        (lambda a: a[:, None], ValueError, "shape"),
        (lambda a: np.append(a, 0), ValueError, "shape"),
        (lambda a: np.append(a[:-1], 31), senet.IllegalMoveError, "{lane}an action is.*not 31"),
        (lambda a: np.append(a[:-1], -1), senet.IllegalMoveError, "{lane}an action is.*not -1"),
    ],
)
def test_a_malformed_action_is_an_error_and_never_a_forfeit(start, spoil, error, message):
    driver = start()
    with pytest.raises(error, match=message.format(lane="lane 3: " * (driver.n > 1))):
        driver.send(spoil(rear(driver)))
    assert trace(driver, 20) == trace(start(), 20)


def test_an_illegal_action_can_be_an_error_that_changes_nothing(start):
    driver = start(illegal="raise")
    with pytest.raises(senet.IllegalMoveError, match="^lane 3: " * (driver.n > 1) + ".*27") as info:
        driver.send(one_illegal(driver))
    assert info.value.reason == "no_piece"
    assert trace(driver, 20) == trace(start(), 20)


def test_a_warning_that_is_made_an_error_changes_nothing(start):
    driver = start()
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning):
        driver.send(one_illegal(driver))
    assert trace(driver, 20) == trace(start(), 20)


class Model:
    """An evaluator that does `mischief` once, when it is given one."""

    mischief = None

    def __call__(self, features):
        mischief, self.mischief = self.mischief, None
        return features[:, :30] @ np.linspace(0, 0.1, 30) * (mischief() if mischief else 1)


@pytest.mark.parametrize(
    ("mischief", "message"),
    [
        (lambda driver: np.nan, "(?i)lane.*nan"),
        (lambda driver: 1 / 0, "ZeroDivisionError"),
        (lambda driver: driver.send(np.zeros(driver.n, int)), "already in use"),
        (lambda driver: driver.reset(), "already in use"),
    ],
)
def test_a_failing_model_is_an_error_that_changes_nothing(start, mischief, message):
    model = Model()
    driver = start(opponent=senet.Agent(evaluator=model))
    twin = start(opponent=senet.Agent(evaluator=Model()))
    model.mischief = lambda: mischief(driver)

    def step_both_until_it_fails():
        for _ in range(20):
            driver.step(rear(driver))
            twin.step(rear(twin))

    with pytest.raises(senet.BotError, match=message):
        step_both_until_it_fails()
    assert trace(driver, 20) == trace(twin, 20)


def test_the_opponent_is_not_called_before_the_first_reset(start):
    driver = start.kind(4, opponent=lambda position, roll: 1 / 0, side=DARK)
    with pytest.raises(gym.error.ResetNeeded):
        driver.send(np.zeros(driver.n, int))
    with pytest.raises(senet.BotError):
        driver.reset()
    driver.env.opponent = "normal"
    driver.reset(0)
    assert trace(driver, 20) == trace(start(side=DARK), 20)


def test_a_new_opponent_takes_over(start):
    driver, calls = start(), []
    driver.env.opponent = lambda position, roll: calls.append(roll) or rear_bot(position, roll)
    play(driver, 10)
    assert calls
    with pytest.raises(ValueError, match="self-play"):
        driver.env.opponent = None


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"illegal": "rase"}, ValueError, "did you mean 'raise'"),
        ({"illegal": True}, TypeError, "'lose', 'raise'"),
        ({"opponent": "nromal"}, ValueError, "normal"),
        ({"rules": "kendal"}, ValueError, "kendall"),
        ({"autoreset": False}, TypeError, "no option 'autoreset'"),
        ({"max_plies": 0}, ValueError, "max_plies"),
    ],
)
def test_a_bad_option_is_refused_at_once(start, options, error, message):
    with pytest.raises(error, match=message):
        start.kind(4, **options)


def test_info_names_the_rules_and_the_opponent_of_the_game_that_was_stepped(start):
    sets = [senet.Rules(pieces=1), senet.Rules("bell", pieces=1)]
    driver, infos, ends = start(rules=sets, opponent=["random", "easy", "normal"]), [], set()
    send = driver.send
    driver.send = lambda actions: infos.append(send(actions)) or infos[-1]
    for count in range(400):
        if count == 300:
            driver.env.opponent = ["easy", "random"]
        batch = driver.env.batch
        drawn = {"rules_index": batch.rules_index, "opponent_index": batch.opponent_index}
        ended, info = driver.step(rear(driver)).ended, infos[-1][-1]
        for name, expected in drawn.items():
            given = [each[name] for each in info] if isinstance(info, list) else info[name]
            if "final_info" in info:
                assert (given == getattr(batch, name)).all()
                given = np.where(ended, info["final_info"][name], given)
            assert (given == expected).all()
        ends.update(zip(*(indices[ended] for indices in drawn.values()), strict=True))
    assert len(ends) >= 5
