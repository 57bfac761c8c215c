import hashlib
import json
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from support import copies, front_bot, front_policy

import senet
from senet import states
from senet._cli import main
from senet._judging import exam_paper
from senet._matches.statistics import Z95


@pytest.fixture(scope="module")
def whole():
    return senet.exam_questions()


@pytest.fixture(scope="module")
def short():
    return senet.exam_questions(questions=500)


def losses_of(questions):
    return np.nanmax(questions["action_values"], axis=1, keepdims=True) - questions["action_values"]


def even(observations, masks):
    return np.ones(masks.shape)


@pytest.mark.pinned
def test_version_1_never_changes():
    result = senet.exam("normal")
    assert result.checksum == "ac6e9df358d137f32bc37d13d1a6637bbc7114c4c24c82787750f93d3f9e760d"
    assert (result.games, result.decisions, f"{result.per_game:.4f}") == (1000, 136_010, "0.1400")
    assert sum(result.by_phase.values()) == pytest.approx(result.per_game)
    assert result.ci95[0] < result.per_game < result.ci95[1]
    assert json.loads(json.dumps(result.to_dict()))["exam_version"] == 1


@pytest.mark.pinned
def test_the_short_exam_never_changes(short):
    assert (
        hashlib.sha256(short["question"].astype("<i8").tobytes()).hexdigest()[:16]
        == "90107f435014532c"
    )
    assert f"{senet.exam('easy', questions=500).per_game:.4f}" == "0.2409"


def test_the_questions_as_arrays_agree_with_the_rules_and_the_network(whole):
    assert {name: array.shape[1:] for name, array in whole.items() if len(array) == 136_010} == {
        "states": (3,),
        "roll": (),
        "action_values": (31,),
        "phase": (),
        "game": (),
    }
    masks = states.action_mask(whole["states"], whole["roll"], "standard")
    assert np.array_equal(masks, ~np.isnan(whole["action_values"]))
    judge = senet.Agent("expert", depth=1)
    values = judge.action_values(whole["states"][::300], whole["roll"][::300], "standard")
    assert np.nanmean(abs(values - whole["action_values"][::300])) < 0.002


def test_changing_the_arrays_does_not_change_the_exam():
    before = senet.exam("normal", questions=60)
    expected = before.to_dict()
    for array in (*senet.exam_questions(questions=60).values(), *before.to_arrays().values()):
        array[...] = 0
    assert senet.exam("normal", questions=60).to_dict() == expected


@pytest.mark.parametrize("level", ["easy", pytest.param("normal", marks=pytest.mark.slow)])
def test_the_answers_add_up_and_a_short_exam_has_those_of_the_whole(level, whole, short):
    results = senet.exam(level), senet.exam(level, questions=500)
    every, some = (result.to_arrays() for result in results)
    for result, answers in zip(results, (every, some), strict=True):
        asked = answers["question"]
        assert np.allclose(losses_of(whole)[asked, answers["action"]], answers["loss"], atol=1e-6)
        parts = np.bincount(whole["phase"][asked], answers["loss"] * answers["weight"])
        assert list(result.by_phase.values()) == pytest.approx(parts)
        assert result.per_game == pytest.approx(parts.sum()) == result.losses.mean()
        assert list(result.decisions_by_phase.values()) == list(np.bincount(whole["phase"][asked]))
    assert np.array_equal(some["action"], every["action"][some["question"]])
    assert np.array_equal(short["states"], whole["states"][some["question"]])
    assert np.array_equal(short["weight"], some["weight"])


@pytest.mark.parametrize(
    "agent",
    [
        senet.Agent("normal"),
        senet.Agent("hard", depth=1),
        senet.Agent("expert"),
        senet.Agent(evaluator=lambda rows: 0.5 + (rows[:, 60] - rows[:, 61]) / 2),
    ],
    ids=["normal", "hard", "expert", "model"],
)
def test_an_agents_own_values_are_marked(agent, short):
    result = senet.exam(agent, questions=500)
    errors = abs(
        agent.action_values(short["states"], short["roll"], "standard") - short["action_values"]
    )
    weights = short["weight"][:, None] * ~np.isnan(errors)
    assert result.value_error == pytest.approx(np.nansum(errors * weights) / weights.sum(), 1e-3)
    ending = short["phase"] == 2
    expected = np.nansum((errors * weights)[ending]) / weights[ending].sum()
    assert result.value_error_by_phase["ending"] == pytest.approx(expected, 1e-3)
    asked = zip(states.unpack(short["states"], "standard"), short["roll"], strict=True)
    assert result.to_arrays()["action"].tolist() == [int(agent(*each)) for each in asked]


def test_calibration_tells_a_true_model_from_a_timid_one(tmp_path):
    true, timid = (senet.exam(level, questions=500) for level in ("expert", "normal"))
    assert max(abs(own - exact) for own, exact in true.calibration["ending"]) < 0.005
    assert max(abs(own - exact) for own, exact in timid.calibration["ending"]) > 0.05
    timid.save(tmp_path / "exam.html")
    assert timid.calibration_plot() in (tmp_path / "exam.html").read_text(encoding="utf-8")
    for twin in copies(timid):
        assert (twin._repr_html_(), twin.to_dict()) == (timid._repr_html_(), timid.to_dict())


@pytest.mark.parametrize("bot", ["random", front_bot, senet.Policy(front_policy)])
def test_other_bots_have_no_values(bot):
    result = senet.exam(bot, questions=50)
    assert (result.value_error, result.value_error_by_phase) == (None, None)
    with pytest.raises(ValueError, match="no values"):
        result.calibration_plot()


def test_a_sampling_policy_is_marked_by_its_expected_loss(short):
    result = senet.exam(senet.Policy(even, sample=True, name="even"), questions=500)
    expected = np.nanmean(losses_of(short), axis=1)
    assert np.allclose(result.to_arrays()["loss"], expected, atol=1e-6)
    assert (result.name, result.per_game) == ("even", pytest.approx(expected @ short["weight"]))


def fails_on_5(position, roll):
    return front_bot(position, roll) if roll < 5 else 1 / 0


def illegal_on_5(observations, masks):
    return np.where(observations[:, -1], masks.argmin(axis=1), front_policy(observations, masks))


def raises_on_5(observations, masks):
    return 1 / 0 if observations[:, -1].any() else front_policy(observations, masks)


def certain_but_for_5(observations, masks):
    return np.eye(31)[front_policy(observations, masks)] * (1 - observations[:, -1:])


@pytest.mark.parametrize(
    ("bot", "kind"),
    [
        (fails_on_5, "error"),
        (senet.Policy(illegal_on_5), "illegal"),
        (senet.Policy(raises_on_5), "error"),
        (senet.Policy(certain_but_for_5, sample=True), "error"),
    ],
)
def test_a_forfeited_answer_counts_as_the_worst_move(bot, kind, short):
    result = senet.exam(bot, questions=500, on_fault="forfeit")
    sound, is_five = senet.exam(front_bot, questions=500).to_arrays(), short["roll"] == 5
    expected = np.where(is_five, np.nanmax(losses_of(short), axis=1), sound["loss"])
    assert np.allclose(result.to_arrays()["loss"], expected, atol=1e-6)
    assert np.array_equal(result.to_arrays()["is_fault"], is_five)
    assert f"{is_five.sum()} faulty answers" in str(result)
    assert {(x.kind, senet.Game.from_record(x.record).roll) for x in result.faults} == {(kind, 5)}
    with pytest.raises(senet.BotError):
        senet.exam(bot, questions=500)


def test_what_progress_raises_is_not_forfeited():
    with pytest.raises(ZeroDivisionError):
        senet.exam(front_bot, questions=50, on_fault="forfeit", progress=lambda *_: 1 / 0)


@pytest.mark.slow
def test_a_contestant_forfeits_too_and_processes_give_the_same(tmp_path):
    file = tmp_path / "bot.py"
    file.write_text("def choose(position, roll):\n return position.legal_moves(roll % 5)[-1]")
    terms = {"questions": 100, "on_fault": "forfeit"}
    expected = senet.exam(lambda position, roll: position.legal_moves(roll % 5)[-1], **terms)
    result = senet.exam(senet.Contestant(file, move_time=None), **terms)
    assert (result.per_game, result.fault_count) == (expected.per_game, expected.fault_count)
    with ProcessPoolExecutor(2) as pool:
        for bot in ("easy", fails_on_5):
            assert (
                senet.exam(bot, executor=pool, **terms).per_game
                == senet.exam(bot, **terms).per_game
            )
    file.write_text("import nothing_of_the_kind")
    with pytest.raises(senet.BotError, match="did not load"):
        senet.exam(senet.Contestant(file), **terms)


@pytest.mark.parametrize("count", [50, 20_000, 136_009])
def test_a_sample_has_that_many_different_questions(count):
    sampler = exam_paper.Sampler(exam_paper.load(1), count)
    assert len(set(sampler.draw("a").tolist())) == count == pytest.approx(sampler.chances.sum())
    assert 0 < sampler.chances.min() < sampler.chances.max() <= 1


@pytest.mark.slow
@pytest.mark.parametrize("level", senet.LEVELS)
def test_samples_have_no_bias_and_their_intervals_cover(level):
    whole = senet.exam(level)
    losses = whole.to_arrays()["loss"]
    for count in (50, 500):
        sampler = exam_paper.Sampler(exam_paper.load(1), count)
        estimates, covered = [], []
        for drawn in map(sampler.draw, map(str, range(2000))):
            paper = exam_paper.load(1).part(drawn, sampler.chances[drawn])
            low, high = paper.interval(losses[drawn])
            estimates.append(losses[drawn] @ paper.weights)
            covered.append(low <= whole.per_game <= high)
        error = np.std(estimates)
        print(f"{level}, {count}: error {100 * error:.3f}, coverage {np.mean(covered):.1%}")
        assert abs(np.mean(estimates) - whole.per_game) < 4 * error / np.sqrt(2000)
        assert np.mean(covered) > 0.935
        assert count < 500 or error <= 0.015
    low, high = senet.exam(level, questions=500).ci95
    assert low < whole.per_game < high < low + 2 * Z95 * 0.015


def test_the_command_gives_the_short_exam(capsys):
    assert main(["exam", "normal", "--questions", "500", "--on-fault", "forfeit", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == senet.exam("normal", questions=500).to_dict()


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
        senet.exam(fails_on_5)
    assert senet.Game.from_record(caught.value.record).roll == 5


def test_other_versions_and_a_damaged_file_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="no exam 2"):
        senet.exam("easy", version=2)
    for wrong in ({"questions": 49}, {"questions": 136_011}, {"on_fault": "skip"}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            senet.exam("easy", **wrong)
    monkeypatch.setitem(exam_paper.CHECKSUMS, 1, "0")
    with pytest.raises(ValueError, match="damaged"):
        exam_paper.load.__wrapped__(1)


def test_the_kinds_of_a_policy_that_samples_cover_every_move_that_it_may_play():
    asked = senet.exam_questions(questions=50)
    rows = states.observe(asked["states"], asked["roll"], "standard")
    best = dict(zip(map(bytes, rows), np.nanargmax(asked["action_values"], axis=1), strict=True))

    def barely_right(observations, masks):
        return 1 + 0.01 * np.eye(31)[[best[bytes(row)] for row in observations]]

    result = senet.exam(senet.Policy(barely_right, sample=True), questions=50)
    assert result.per_game > 0.1
    assert sum(result.by_kind.values()) == pytest.approx(result.per_game, rel=1e-3)
