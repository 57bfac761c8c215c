"""Where a bot's points go, and where two bots part."""

import collections
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import DATA, copies, front_bot

import senet
from senet import Agent, Rules
from senet._judging import tally

QUICK = Agent("expert", depth=0)
pytestmark = pytest.mark.filterwarnings("ignore:.*judge")


def verdicts_by_kind(games, **terms):
    """Move by move, for `a` in a match against the judge."""
    result, costs = senet.match("normal", QUICK, games=games, **terms), collections.Counter()
    for number in range(games):
        game = result.game(number)
        position = game.start
        for move in game.history:
            if position.turn == number % 2 and (why := senet.explain(position, move, QUICK)).loss:
                costs[why.kind] += why.loss
            position = position.after(move)
    return {kind: cost / costs.total() for kind, cost in costs.items()}


def test_by_kind_shares_out_the_regret_as_explain_sorts_every_move():
    terms = {"games": 4, "seed": 1, "rules": Rules(pieces=3)}
    regret = senet.regret("normal", **terms)
    assert list(regret.by_kind.values()) == sorted(regret.by_kind.values(), reverse=True)
    shares = {kind: cost / regret.per_game for kind, cost in regret.by_kind.items()}
    assert shares == pytest.approx(verdicts_by_kind(**terms), abs=1e-5)


def test_a_sample_of_the_mistakes_does_not_depend_on_the_threads(monkeypatch):
    monkeypatch.setattr(tally, "MOST_SORTED", 40)
    one, three = (senet.regret("normal", games=9, seed=1, threads=count) for count in (1, 3))
    assert one.by_kind == three.by_kind
    assert sum(one.by_kind.values()) == pytest.approx(one.per_game)


@pytest.mark.slow
def test_a_sample_stands_for_all_the_mistakes(monkeypatch):
    sampled = senet.regret("normal", games=500, seed=1).by_kind
    monkeypatch.setattr(tally, "MOST_SORTED", 10**6)
    whole = senet.regret("normal", games=500, seed=1)
    assert sampled != whole.by_kind
    for kind, cost in whole.by_kind.items():
        assert sampled.get(kind, 0) == pytest.approx(cost, abs=0.01 * whole.per_game)


def test_a_mistake_draws_itself_and_leads_to_its_game():
    regret = senet.regret(front_bot, "normal", games=2, seed=1, first="throw")
    for mistake in (regret.worst[0], *copies(regret.worst[0]), next(copies(regret)).worst[0]):
        loss, position, roll, move, best = mistake
        why, game = senet.explain(position, move, "normal"), mistake.game
        assert (mistake.kind, mistake.reasons, best) == (why.kind, why.reasons, why.best)
        assert loss == pytest.approx(why.loss)
        assert game.is_over
        while len(game.history) > mistake.ply:
            game.undo()
        assert (game.position, game.roll) == (position, roll)
        assert mistake._repr_html_().count("<img") == 1
    assert regret._repr_html_().count("<img") == len(regret.by_kind) > 1
    assert json.loads(json.dumps(regret.to_dict()))["by_kind"] == regret.by_kind


def test_a_result_pickles_without_its_judge():
    regret = senet.regret("easy", Agent(heuristic=lambda position: 0.5), games=1, max_plies=20)
    assert pickle.loads(pickle.dumps(regret)).to_dict() == regret.to_dict()


def test_a_short_exam_has_kinds_and_games():
    exam = senet.exam("normal", questions=50)
    assert sum(exam.by_kind.values()) == pytest.approx(exam.per_game)
    assert exam.worst[0].game.history[exam.worst[0].ply].roll == exam.worst[0].roll


@pytest.mark.parametrize("name", ["Regret", "Exam"])
def test_a_stored_result_still_draws_its_mistakes(name):
    stored = pickle.loads((DATA / "pickles" / f"{name}-v1.pickle").read_bytes())
    assert (stored.by_kind, stored.worst[0].game, stored.worst[0].ply) == ({}, None, None)
    assert stored.worst[0].kind in stored._repr_html_()


def test_disagreements_are_all_the_choices_that_differ():
    terms = {"games": 3, "seed": 1, "rules": Rules(pieces=3)}
    found = senet.disagreements(front_bot, "normal", **terms)
    result, normal = senet.match(front_bot, "normal", **terms), Agent("normal")
    choices, wanted = 0, []
    for game in map(result.game, range(3)):
        position = game.start
        for move in game.history:
            values = dict(QUICK.rank(position, move.roll))
            choices += len(values) > 1
            a, b = (
                position.move(move.roll, bot(position, move.roll)) for bot in (front_bot, normal)
            )
            if a != b:
                top = max(values.values())
                wanted.append((position, move.roll, a, b, top - values[a], top - values[b]))
            position = position.after(move)
    assert (found.decisions, found.differing) == (choices, len(wanted))
    assert {each[:6] for each in found} == set(wanted)
    assert len(found) == len(set(wanted)) > 10
    assert found.per_game == pytest.approx([sum(each[i] for each in wanted) / 6 for i in (4, 5)])
    gaps = [abs(each.a_loss - each.b_loss) for each in found]
    assert gaps == sorted(gaps, reverse=True)
    assert found[-1] == found[:][-1]
    assert "<img" in found[0]._repr_html_()
    assert all(twin._repr_html_() == found._repr_html_() for twin in copies(found))
    assert json.loads(json.dumps(found.to_dict()))["widest"][0]["a"] == str(found[0].a)


def test_disagreements_follow_the_seed_and_blame_a_bot():
    def figures(**how):
        return senet.disagreements("easy", "random", 5, seed=1, **how).to_dict()

    with ThreadPoolExecutor(2) as pool:
        assert figures(threads=1) == figures(threads=3) == figures(executor=pool)
    same = senet.disagreements("normal", "normal", 2)
    assert (list(same), same.per_game) == ([], (0, 0))
    assert "normal (a) and normal (b) differ in 0 of" in same._repr_html_()

    def only_light(position, roll):
        return front_bot(position, roll) if position.turn is senet.LIGHT else "1-30"

    with pytest.raises(senet.BotError, match="only_light made an illegal move, as dark"):
        senet.disagreements(only_light, "normal", 1)


@pytest.mark.pinned
def test_the_stored_results_open_whole():
    why, rolled, found, regret = pickle.loads(
        (DATA / "pickles" / "analysis-v1.pickle").read_bytes()
    )
    assert why.reasons[0].kind == why.kind == "Not taking 26"
    assert rolled.ci95[rolled.best][0] < rolled.values[rolled.best]
    assert found[0].a == found[0].position.legal_moves(found[0].roll)[-1] != found[0].b
    assert sum(regret.by_kind.values()) == pytest.approx(regret.per_game)
    assert regret.worst[0].game.history[regret.worst[0].ply] == regret.worst[0].move
    assert all("<img" in each._repr_html_() for each in (why, rolled, found, regret))


def test_disagreements_take_a_tables_rules():
    table = senet.solve(Rules(pieces=2))
    assert senet.disagreements("easy", "normal", 2, judge=table, seed=1).rules == table.rules
