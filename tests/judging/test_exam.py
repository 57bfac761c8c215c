import json

import numpy as np
import pytest
from support import front_bot, front_policy

import senet
from senet._judging import exam
from senet._play import plies


@pytest.mark.pinned
def test_version_1_never_changes():
    result = senet.exam("normal")
    assert result.checksum == "ac6e9df358d137f32bc37d13d1a6637bbc7114c4c24c82787750f93d3f9e760d"
    assert (result.games, result.decisions, f"{result.per_game:.4f}") == (1000, 136_010, "0.1400")
    assert sum(result.by_phase.values()) == pytest.approx(result.per_game)
    assert result.ci95[0] < result.per_game < result.ci95[1]
    assert json.loads(json.dumps(result.to_dict()))["exam_version"] == 1


def test_the_network_agrees_with_its_values():
    paper, judge = exam.load(1), senet.Agent("expert", depth=1)
    ends = np.cumsum(paper.rows["choices"], dtype=int)
    errors = []
    for row, end in zip(paper.rows[::300], ends[::300], strict=True):
        ranking = judge.rank(plies.position_of(row, senet.Rules()), int(row["roll"]))
        own = slice(end - int(row["choices"]), end)
        values = row["best_value"] - paper.losses[own] / exam.ONE
        exact = dict(zip(paper.actions[own].tolist(), values, strict=True))
        assert sorted(exact) == sorted(int(move) for move, _ in ranking)
        errors += [abs(exact[int(move)] - value) for move, value in ranking]
    assert np.mean(errors) < 0.002


def test_a_policy_is_asked_in_batches_and_marked_as_the_plain_bot():
    sizes = []

    def counting(observations, masks):
        sizes.append(len(masks))
        return front_policy(observations, masks)

    batched, plain = senet.exam(senet.Policy(counting)), senet.exam(front_bot)
    assert (sum(sizes), len(sizes) < 1000) == (136_010, True)
    assert (batched.losses.tolist(), batched.worst) == (plain.losses.tolist(), plain.worst)
    assert all(each.move == front_bot(each.position, each.roll) for each in plain.worst)


def test_a_random_bot_gets_one_mark_on_any_threads():
    assert senet.exam("easy", threads=1).per_game == senet.exam("easy", threads=3).per_game


def test_a_bot_that_fails_is_shown_where():
    with pytest.raises(senet.BotError, match="in the exam") as caught:
        senet.exam(lambda position, roll: front_bot(position, roll) if roll < 5 else 1 / 0)
    assert senet.Game.from_record(caught.value.record).roll == 5


def test_other_versions_and_a_damaged_file_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="no exam 2"):
        senet.exam("easy", version=2)
    monkeypatch.setitem(exam.CHECKSUMS, 1, "0")
    with pytest.raises(ValueError, match="damaged"):
        exam.load.__wrapped__(1)
