"""What is particular to Gymnasium. test_lane_envs.py has the rest."""

import pickle

import numpy as np
import pytest

import senet

gym = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402
from gymnasium.vector import AutoresetMode  # noqa: E402

ENV_ID = "senet.envs.gymnasium:Senet-v0"
SHORT = senet.Rules(pieces=1)


def rear(info):
    return info["action_mask"].argmax(axis=-1)


@pytest.mark.filterwarnings("error", "ignore:an illegal action loses")
@pytest.mark.parametrize("options", [{}, {"opponent": None}, {"opponent": ["random", "hard"]}])
def test_gymnasiums_checker(options):
    check_env(gym.make(ENV_ID, **options), skip_render_check=bool(options))


def test_the_usual_loop_with_masks_from_info():
    env = gym.wrappers.RecordEpisodeStatistics(gym.make(ENV_ID, illegal="raise"))
    _, info = env.reset(seed=1)
    env.action_space.seed(1)
    while "episode" not in info:
        step = env.step(env.action_space.sample(info["action_mask"]))
        observation, reward, terminated, _, info = step
        assert observation in env.observation_space
        assert [type(x) for x in step[1:4]] == [float, bool, bool]
    assert terminated
    assert info["episode"]["r"] == reward
    with pytest.raises(senet.IllegalMoveError, match=r"over: call reset\(\)"):
        env.step(0)


@pytest.mark.parametrize("opponent", [None, ["random", "normal"]])
def test_what_the_steps_gave_may_be_kept_and_is_a_batchs(opponent):
    env = gym.make(ENV_ID, opponent=opponent, max_plies=40)
    batch = senet.Batch(1, seed=3, opponent=opponent, max_plies=40, autoreset=False)
    _, info = env.reset(seed=3)
    info["rules_index"] = "a user's own"
    kept, expected = [], []
    while not batch.is_over[0]:
        step = batch.step([action := rear(info)])
        expected.append((step, batch.observe()[0], batch.action_mask()[0]))
        kept.append(env.step(action))
        info = kept[-1][-1]
    for (observation, *results, info), (step, row, mask) in zip(kept, expected, strict=True):
        assert results == [step.reward[0], step.terminated[0], step.truncated[0]]
        assert (observation.tolist(), info["action_mask"].tolist()) == (row.tolist(), mask.tolist())
        assert (info["rules_index"], info["opponent_index"]) == (0, batch.opponent_index[0])
        assert info.get("same_turn") == (None if opponent else step.same_turn[0])


def test_the_warning_of_a_forfeit_names_the_callers_line():
    env = gym.make(ENV_ID)
    env.reset(seed=1)
    with pytest.warns(UserWarning, match="an illegal action loses") as caught:
        env.step(30)
    assert caught[0].filename == __file__


def test_a_bot_can_play_in_it():
    env, agent = gym.make(ENV_ID, illegal="raise"), senet.Agent("normal")
    observation, _ = env.reset(seed=1)
    assert (observation == senet.observe([env.position], [env.roll])[0]).all()
    move = agent(env.position, env.roll)
    with pytest.raises(TypeError, match=r"pass int\(move\)"):
        env.step(move)
    for action in (int, np.int32, np.uint8, np.array):
        assert not env.step(action(int(agent(env.position, env.roll))))[2]


def test_self_play_says_when_a_side_moves_twice():
    env, seen = gym.make(ENV_ID, opponent=None), set()
    _, info = env.reset(seed=1)
    for _ in range(30):
        roll = env.roll
        *_, info = env.step(rear(info))
        assert info["same_turn"] is (roll in (1, 4, 5))
        seen.add(info["same_turn"])
    assert seen == {True, False}


@pytest.mark.parametrize("make", [gym.make, gym.make_vec])
@pytest.mark.parametrize(("seed", "error"), [(-1, ValueError), (1.5, TypeError), ("a", TypeError)])
def test_a_bad_seed_changes_nothing(make, seed, error):
    env = make(ENV_ID)
    env.reset(seed=np.int64(4))
    with pytest.raises(error, match="seed"):
        env.reset(seed=seed)
    assert (env.batch.seed, env.np_random_seed) == (b"4", 4)


def test_rendering(capsys):
    env = gym.make(ENV_ID, render_mode="ansi")
    env.reset(seed=1)
    assert env.render() == f"{env.position.diagram()}\nroll in hand: {env.roll}"
    gym.make(ENV_ID, render_mode="human").reset(seed=1)
    assert capsys.readouterr().out.strip() == env.render().strip()
    envs = gym.make_vec(ENV_ID, 3, render_mode="ansi")
    envs.reset(seed=1)
    assert len(envs.render()) == 3
    assert envs.render()[0] == env.render()


@pytest.mark.filterwarnings("error", "ignore:an illegal action loses")
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("opponent", ["random", None])
def test_the_native_vector_env_does_as_gymnasiums_own(mode, opponent):
    options = {"rules": SHORT, "opponent": opponent, "max_plies": 40}
    native = gym.make_vec(ENV_ID, autoreset_mode=mode, **options)
    sync = gym.make_vec(ENV_ID, 1, "sync", {"autoreset_mode": mode}, **options)
    assert type(native).__name__ == "SenetVectorEnv"
    assert native.metadata == sync.metadata
    assert native.observation_space == sync.observation_space
    assert native.action_space == sync.action_space
    ours, theirs, ends = native.reset(seed=2), sync.reset(seed=2), 0
    for count in range(500):
        actions = np.array([27]) if count % 70 == 69 else rear(ours[-1])
        ours, theirs = native.step(actions), sync.step(actions)
        info, expected = ours[-1], theirs[-1]
        if "final_obs" in info:
            assert (info.pop("final_obs")[0] == expected.pop("final_obs")[0]).all()
            # Beside the reward, these describe the step and not the new game.
            for key in expected.keys() & {"illegal_action", "same_turn"}:
                expected[key] = expected["final_info"][key]
        np.testing.assert_equal(ours, theirs)
        ended = ours[2] | ours[3]
        ends += ended.sum()
        if mode is AutoresetMode.DISABLED and ended:
            ours = native.reset(options={"reset_mask": ended})
            np.testing.assert_equal(ours, sync.reset(options={"reset_mask": ended}))
    assert ends > 10


@pytest.mark.filterwarnings("ignore:an illegal action loses")
def test_next_step_ignores_the_action_after_an_end_even_through_a_pickle():
    envs = gym.make_vec(ENV_ID, 3, opponent=None)
    _, info = envs.reset(seed=1)
    *_, terminated, _, info = envs.step(np.where([0, 1, 0], 27, rear(info)))
    assert terminated.tolist() == [False, True, False]
    envs = pickle.loads(pickle.dumps(envs))
    _, reward, terminated, _, info = envs.step(np.where([0, 1, 0], 99, rear(info)))
    assert not np.any([reward, terminated, info["illegal_action"]])
    at_start = [position == senet.Position.start() for position in envs.batch.positions()]
    assert at_start == [False, True, False]


@pytest.mark.filterwarnings("ignore:an illegal action loses")
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_an_opponent_that_fails_in_the_next_game_undoes_the_whole_step(mode):
    failing = False

    def opponent(position, roll):
        if failing and position == senet.Position.start():
            raise KeyError("no opening")
        return position.legal_moves(roll)[0]

    envs = gym.make_vec(ENV_ID, 3, opponent=opponent, side="dark", autoreset_mode=mode)
    actions = np.where([0, 1, 0], 27, rear(envs.reset(seed=1)[1]))
    if mode == "NextStep":
        actions = rear(envs.step(actions)[-1])
    failing, before = True, (envs.batch.observe(), envs.action_masks())
    with pytest.raises(senet.BotError, match=r"lane 1.*no opening"):
        envs.step(actions)
    np.testing.assert_equal((envs.batch.observe(), envs.action_masks()), before)


def test_disabled_wants_a_reset_and_checks_its_mask():
    envs = gym.make_vec(ENV_ID, 3, opponent=None, max_plies=1, autoreset_mode="Disabled")
    envs.step(rear(envs.reset(seed=1)[1]))
    with pytest.raises(TypeError, match="bools"):
        envs.reset(options={"reset_mask": np.array([0, 1, 2])})
    with pytest.raises(ValueError, match="shape"):
        envs.reset(options={"reset_mask": np.array([True])})
    _, info = envs.reset(options={"reset_mask": np.array([True, False, True])})
    with pytest.raises(senet.IllegalMoveError, match=r"lane 1: .*reset_mask"):
        envs.step(rear(info))
    with pytest.raises(ValueError, match="did you mean 'SameStep'"):
        gym.make_vec(ENV_ID, autoreset_mode="same_step")


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_gymnasiums_vector_wrappers(mode):
    envs = gym.make_vec(ENV_ID, 8, rules=SHORT, autoreset_mode=mode, illegal="raise")
    envs = gym.wrappers.vector.DictInfoToList(gym.wrappers.vector.RecordEpisodeStatistics(envs))
    _, infos = envs.reset(seed=1)
    envs.action_space.seed(1)
    returns = []
    for _ in range(100):
        masks = tuple(info["action_mask"] for info in infos)
        observations, *_, infos = envs.step(envs.action_space.sample(masks))
        assert observations in envs.observation_space
        returns += [info["episode"]["r"] for info in infos if "episode" in info]
    assert set(returns) == {-1, 1}


def test_code_written_for_a_sync_vector_env():
    envs = gym.make_vec(ENV_ID, 2)
    envs.reset(seed=[1, 2])
    assert (np.stack(envs.call("action_masks")) == envs.action_masks()).all()
    envs.set_attr("opponent", "easy")
    assert [agent.level for agent in envs.get_attr("opponent")] == ["easy", "easy"]
    sync = gym.make_vec(ENV_ID, 2, "sync", opponent="easy")
    ours, theirs = envs.reset(seed=[1, 3]), sync.reset(seed=[1, 3])
    for _ in range(200):
        np.testing.assert_equal(ours, theirs)
        ours, theirs = envs.step(rear(ours[-1])), sync.step(rear(theirs[-1]))
    with pytest.raises(ValueError, match="2 numbers"):
        envs.reset(seed=[1])


@pytest.mark.slow
def test_it_runs_in_worker_processes():
    results = []
    for mode, more in (("sync", {}), ("async", {"context": "spawn"})):
        envs = gym.make_vec(ENV_ID, 2, mode, more)
        results.append(envs.step(rear(envs.reset(seed=1)[1])))
        envs.close()
    np.testing.assert_equal(*results)
