import pytest
from support import front_bot, front_policy

import senet


def shaky(position, roll):
    """It fails in most games."""
    return 1 / 0 if roll == 5 and 26 in position.light else front_bot(position, roll)


def broken(position, roll):
    return None


def test_a_bot_that_often_fails_plays_every_game_on_any_threads():
    terms = {"games": 400, "seed": 1, "on_fault": "forfeit"}
    one, other = (senet.match(shaky, "easy", threads=n, **terms) for n in (1, 5))
    assert (one.to_dict(), one.faults) == (other.to_dict(), other.faults)
    expected = senet.match(front_bot, "easy", games=400, seed=1).scores.copy()
    expected[lost := [fault.game for fault in one.faults["shaky"]]] = 0
    assert any(lost[n + 5] == lost[n] + 5 for n in range(len(lost) - 5))  # six in a row
    assert (one.unplayed, one.scores.tolist()) == (0, expected.tolist())


def test_games_that_were_not_played_are_no_evidence():
    result = senet.match(broken, "easy", games=1000, seed=1, on_fault="forfeit")
    assert (result.games, result.losses, result.unplayed) == (20, 20, 980)
    assert result.ci95 == pytest.approx((0, 0.161), abs=1e-3)
    assert "980 games were not played" in repr(result)


def test_a_match_warns_of_rules_whose_games_do_not_end(monkeypatch):
    monkeypatch.setattr("senet._play.endless.is_endless", lambda _: True)
    with pytest.warns(UserWarning, match="Games do not end"):
        senet.match("easy", "easy", games=1)
    with pytest.warns(UserWarning, match="Games do not end"):
        senet.tournament(["easy", "random"], games=1)


def test_a_record_reproduces_its_fault():
    fault = senet.match(shaky, "easy", games=9, seed=1, on_fault="forfeit").faults["shaky"][0]
    game = senet.Game.from_record(fault.record)
    assert ", in shaky" in fault.traceback
    with pytest.raises(ZeroDivisionError):
        shaky(game.position, game.roll)


def test_a_policy_forfeits_only_the_games_that_it_fails_in():
    def policy(observations, masks):
        if (masks[:, 0] & masks.any(axis=1)).any() and (observations[:, 66] == 1).any():
            return masks.argmin(axis=1)
        return front_policy(observations, masks)

    result = senet.match(senet.Policy(policy), "easy", games=20, seed=1, on_fault="forfeit")
    faults = result.faults[result.names[0]]
    assert {fault.kind for fault in faults} == {"illegal"}
    assert 0 < len(faults) < 20


def test_ctrl_c_in_a_bot_is_no_fault():
    def interrupted(position, roll):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        senet.match(interrupted, "easy", on_fault="forfeit")
    with pytest.raises(ValueError, match="on_fault"):
        senet.match("easy", "easy", on_fault="ignore")
