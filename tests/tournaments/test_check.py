import json
import time

import pytest
from support import front_bot
from support.submissions import FLAGS, FRONT

import senet


def test_a_sound_bot_gets_its_scores_and_its_regret(command, submit):
    status, out, _ = command("check", submit("ann", FRONT).parent, *FLAGS)
    regret = senet.regret(front_bot, games=20, seed="check", rules=senet.Rules(pieces=2))
    parts = "ok    a pass", "against hard", "A move takes", f"{100 * regret.per_game:.2f} points"
    assert (status, [x for x in parts if x not in out], "rough" in out) == (0, [], False)


@pytest.mark.slow
def test_under_house_rules_its_judge_is_the_tournaments(command, submit):
    flags = *FLAGS, "--hit=start", "--json"
    report = json.loads(command("check", submit("ann", FRONT), *flags)[1])
    rules = senet.Rules(pieces=2, hit="start")
    table = senet.tournament({"ann": front_bot, "b": "easy"}, 20, "check", rules=rules, judge=True)
    assert report["regret"]["per_game"] == table.regrets["ann"].per_game


@pytest.mark.slow
def test_a_fault_that_ends_the_games_is_not_told_as_lack_of_time(command, submit):
    path = submit("worn", f"sys.n = getattr(sys, 'n', 0) + 1\nassert sys.n != 200\n{FRONT}")
    status, out, _ = command("check", path, *FLAGS, "--games=40")
    assert (status, "in 20 games" in out, "time for" in out) == (1, True, False)


def test_it_shows_the_students_own_traceback(command, submit):
    path = submit("bob", "return [m for m in position.legal_moves(roll) if not m.is_pass][0]")
    status, out, _ = command("check", path, "--move-time", 30, "--rules", "course")
    call = out.partition("To try it again: ")[2].splitlines()[0]
    [move] = eval(call, {"senet": senet, "choose": senet.Position.legal_moves})
    assert (status, move.is_pass) == (1, True)
    assert all(words in out for words in ("FAULT a pass", "ok    the water", "line 3, in choose"))
    assert "_contestants" not in out


@pytest.mark.slow
@pytest.mark.parametrize(("pause", "has_games"), [(0.001, True), (0.3, False)])
def test_a_slow_bot_is_checked_in_the_time_and_told_how_roughly(command, submit, pause, has_games):
    path, began = submit("slow", f"import time; time.sleep({pause})\n{FRONT}"), time.monotonic()
    status, out, _ = command("check", path, "--seconds=15", "--json", "--move-time=5")
    assert time.monotonic() - began < 40
    report = json.loads(out)
    assert (status, "a winning move" in report["tried"]) == (0, True)
    assert (0 < report["games"] < 100, report["choices"] > 0) == (has_games, not has_games)
    low, high = report["scores_ci95"]["easy"] if has_games else report["best_share_ci95"]
    assert (high - low > 0.05, "rough" in report["warnings"][0]) == (True, True)


@pytest.mark.slow
def test_with_no_time_to_measure_it_says_so(command, submit):
    path = submit("ann", f"import time; time.sleep(0.3)\n{FRONT}")
    _, out, _ = command("check", path, *FLAGS, "--seconds=1")
    assert ("no time to measure its strength" in out, "rough" in out) == (True, False)
