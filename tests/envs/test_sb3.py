"""What is particular to Stable-Baselines3. test_lane_envs.py has the rest."""

import importlib

import numpy as np
import pytest

import senet

pytestmark = pytest.mark.slow  # importing PyTorch takes seconds

SHORT = senet.Rules(pieces=1)


@pytest.fixture
def make():
    pytest.importorskip("sb3_contrib")
    pytest.importorskip("torch").set_num_threads(1)
    return importlib.import_module("senet.envs.sb3").SenetVecEnv


@pytest.mark.filterwarnings("error", "ignore:an illegal action loses")
def test_sb3s_checker_takes_the_single_env(make):
    from stable_baselines3.common.env_checker import check_env

    from senet.envs.gymnasium import SenetEnv

    check_env(SenetEnv(render_mode="ansi"), skip_render_check=False)


def test_it_does_as_sb3s_own_vec_env(make):
    from stable_baselines3.common.vec_env import DummyVecEnv

    from senet.envs.gymnasium import SenetEnv

    options = {"rules": SHORT, "max_plies": 40, "opponent": None}
    ours, theirs = make(1, **options), DummyVecEnv([lambda: SenetEnv(**options)])
    assert ours.seed(3) == theirs.seed(3)
    assert (ours.reset() == theirs.reset()).all()
    ends = set()
    for _ in range(600):
        actions = ours.action_masks().argmax(axis=1)
        expected = theirs.step(actions)
        del expected[3][0]["action_mask"]
        np.testing.assert_equal(ours.step(actions), expected)
        if expected[2]:
            ends.add(expected[3][0]["TimeLimit.truncated"])
    assert ends == {True, False}


def test_maskable_ppo_trains_through_wrappers_and_evaluates(make, tmp_path):
    from sb3_contrib import MaskablePPO
    from sb3_contrib.common.maskable.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecCheckNan, VecMonitor, VecNormalize

    env = VecMonitor(make(8, rules=SHORT, illegal="raise"), info_keywords=("illegal_action",))
    env = VecNormalize(VecCheckNan(env, raise_exception=True))
    model = MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=1).learn(512)
    assert {episode["r"] for episode in model.ep_info_buffer} == {-1, 1}
    model.save(tmp_path / "model")
    model = MaskablePPO.load(tmp_path / "model", env)
    rewards, _ = evaluate_policy(model, env, 16, return_episode_rewards=True)
    assert np.abs(rewards).tolist() == [1] * 16


def test_a_model_plays_against_itself(make):
    from sb3_contrib import MaskablePPO

    calls = []

    def itself(observations, masks):
        calls.append(len(observations))
        return model.predict(observations, action_masks=masks)[0]

    env = make(8, opponent=senet.Policy(itself), illegal="raise")
    model = MaskablePPO("MlpPolicy", env, n_steps=8, n_epochs=1, seed=1)
    model.learn(64)
    assert max(calls) > 1


def test_attributes_and_methods_by_index(make):
    env = make(3)
    env.reset()
    assert env.has_attr("action_masks")
    assert not env.has_attr("nonsense")
    assert (env.env_method("action_masks", indices=2)[0] == env.action_masks()[2]).all()
    env.set_attr("opponent", "easy")
    assert [agent.level for agent in env.get_attr("opponent", [0, 2])] == ["easy", "easy"]
    with pytest.raises(ValueError, match="only some"):
        env.set_attr("opponent", "hard", indices=0)
    with pytest.raises(AttributeError, match="action_masks and render"):
        env.env_method("nonsense")
    with pytest.raises(TypeError, match="takes no arguments"):
        env.env_method("render", mode="ansi")
    with pytest.raises(RuntimeError, match="step_async"):
        env.step_wait()


def test_rendering(make):
    text, pictures = make(2, render_mode="ansi"), make(4, render_mode="rgb_array")
    text.reset()
    pictures.reset()
    assert all(position.diagram() in text.render() for position in text.batch.positions())
    height, width, _ = pictures.get_images()[0].shape
    assert pictures.render().shape == (2 * height, 2 * width, 3)
