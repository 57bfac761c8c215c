"""An Agent or a Policy in a file plays, and is marked, as it is in this process."""

import runpy

import pytest

import senet

SAMPLER = """
    import numpy as np, senet
    bot = senet.Policy(lambda rows, masks: masks * np.arange(1.0, 32), sample=True)"""
SEARCHER = """
    import senet
    bot = senet.Agent(heuristic=lambda p: sum(p.houses(p.turn)) / 300, depth=0)"""


def both(submit, text, **limits):
    path = submit("model", text, whole=True)
    return senet.load_bot(path, **{"move_time": 30} | limits), runpy.run_path(str(path))["bot"]


@pytest.mark.slow
@pytest.mark.parametrize("text", [SAMPLER, SEARCHER], ids=["sampler", "searcher"])
def test_the_exam_takes_its_values_and_its_chances(submit, text):
    there, here = (senet.exam(bot, questions=500, threads=1) for bot in both(submit, text))
    assert (there.per_game, there.value_error) == (here.per_game, here.value_error)
    assert (there.value_error is None) == (text == SAMPLER)
    assert there.to_arrays()["action"].tolist() == here.to_arrays()["action"].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("move_time", [30, None])
def test_a_policy_that_samples_draws_from_the_matchs_seed(submit, move_time):
    bots = both(submit, SAMPLER, move_time=move_time)
    there, here = (senet.match(bot, "easy", games=6, seed=1, threads=1) for bot in bots)
    assert [there.game(n).history for n in range(6)] == [here.game(n).history for n in range(6)]


@pytest.mark.slow
def test_and_from_the_seed_of_one_game(submit):
    there, here = (senet.play("easy", bot, seed=1).history for bot in both(submit, SAMPLER))
    assert there == here


@pytest.mark.slow
def test_so_does_a_level_that_plays_at_random(submit):
    bot, _ = both(submit, "import senet\nbot = senet.Agent('random')")
    assert senet.play(bot, "easy", seed=1).history == senet.play(bot, "easy", seed=1).history


@pytest.mark.slow
def test_with_no_time_limit_a_model_gets_batches_and_its_faults_fall_on_the_right_games(submit):
    text = """
        import senet
        def act(rows, masks):
            print(len(rows))
            assert not (masks[:, 20] & masks[:, 23]).any()
            return masks.argmax(axis=1)
        bot = senet.Policy(act)"""
    bots, terms = both(submit, text, move_time=None), {"seed": 1, "on_fault": "forfeit"}
    there, here = (senet.match(bot, "easy", games=20, threads=1, **terms) for bot in bots)
    lost = [[fault.game for _, fault in result._faults] for result in (there, here)]
    assert (lost[0], 0 < len(lost[0]) < 20) == (lost[1], True)
    assert max(map(int, bots[0].output.split())) > 1
