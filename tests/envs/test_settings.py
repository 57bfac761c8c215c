"""A setting is applied or refused, in every adapter."""

import numpy as np
import pytest

import senet
from senet import Position

gym = pytest.importorskip("gymnasium")
ENV_ID = "senet.envs.gymnasium:Senet-v0"
ENDING = Position([20, 25], [24, 26])


def sb3(n, **options):
    pytest.importorskip("stable_baselines3")
    return senet.envs.sb3.SenetVecEnv(n, **options)


VECTORS = [
    lambda n, **options: gym.make_vec(ENV_ID, n, **options),
    pytest.param(sb3, marks=pytest.mark.slow),
]


@pytest.mark.parametrize("make", VECTORS)
def test_set_attr(make):
    envs = make(2)
    envs.reset()
    with pytest.raises(ValueError, match="cannot be changed"):
        envs.set_attr("rules", "long")
    with pytest.raises(AttributeError, match="did you mean 'opponent'"):
        envs.set_attr("oponent", "hard")
    assert list(envs.get_attr("rules")) == [senet.Rules()] * 2
    assert [space.shape for space in envs.get_attr("observation_space")] == [(67,)] * 2
    envs.set_attr("illegal", "raise")
    with pytest.raises(senet.IllegalMoveError):
        envs.step(np.array([27, 27]))


def test_a_setting_passes_through_wrappers():
    env = gym.wrappers.TimeLimit(gym.make(ENV_ID), 9)
    assert not hasattr(env.unwrapped, "position")
    env.set_wrapper_attr("opponent", "hard")
    assert env.get_wrapper_attr("opponent").level == "hard"
    with pytest.raises(ValueError, match="cannot be changed"):
        env.set_wrapper_attr("rules", "long")


def test_a_single_env_starts_one_game_at_a_position():
    env = gym.make(ENV_ID, opponent=None, first="throw")
    for _ in range(2):
        env.reset(options={"position": ENDING})
        assert env.position == ENDING
    env.reset()
    assert len(env.position.light) == 5
    with pytest.raises(ValueError, match="contradicts the position"):
        env.reset(options={"position": Position.start("long")})
    with pytest.warns(UserWarning, match="ignores the options .'positon'") as caught:
        [env.reset(options={"positon": ENDING}) for _ in range(2)]
    assert len(caught) == 1


def test_some_lanes_start_at_a_position():
    envs = gym.make_vec(ENV_ID, 2, opponent=None)
    envs.reset(seed=1)
    envs.reset(options={"position": ENDING, "reset_mask": np.array([False, True])})
    assert envs.get_attr("position") == (Position.start(), ENDING)


@pytest.mark.slow
def test_sb3_starts_at_a_position():
    envs = sb3(3, opponent=None)
    envs.set_options([{"position": ENDING}, {}, {"position": ENDING}])
    envs.reset()
    assert envs.get_attr("position") == [ENDING, Position.start(), ENDING]


def test_pettingzoo_starts_at_a_position():
    pytest.importorskip("pettingzoo")
    env = senet.envs.pettingzoo.env(first="throw")
    env.reset(options={"position": ENDING})
    assert env.game.position == ENDING
    with pytest.warns(UserWarning, match="ignores the options"):
        env.reset(options={"rules": "long"})
    assert env.game.opening_rolls


def test_a_list_of_seeds_is_as_in_a_sync_vector_env():
    ours, sync = (gym.make_vec(ENV_ID, 3, mode) for mode in ("vector_entry_point", "sync"))
    for seeds in ([5, 7, 5], [None, 1, None]):
        (a, info), (b, _) = ours.reset(seed=seeds), sync.reset(seed=seeds)
        for _ in range(150):
            assert (a == b).all()
            actions = info["action_mask"].argmax(axis=1)
            (a, *_, info), (b, *_) = ours.step(actions), sync.step(actions)


def test_an_unknown_option_is_refused_in_pythons_words():
    with pytest.raises(TypeError, match="unexpected keyword argument 'from_pixels'"):
        gym.make(ENV_ID, from_pixels=False)


def test_numpys_true_is_no_action():
    env = gym.make(ENV_ID)
    env.reset()
    with pytest.raises(TypeError, match="whole number, not bool"):
        env.step(np.True_)


def test_openspiel_hides_the_roll_from_the_waiting_player():
    pytest.importorskip("pyspiel")
    state = senet.envs.openspiel.SenetGame().new_initial_state()
    state.apply_action(2)
    assert ["roll 3" in state.observation_string(player) for player in (0, 1)] == [True, False]
