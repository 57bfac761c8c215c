import pytest
from support import front_bot, front_policy

import senet


def shaky(position, roll):
    """It fails in most games."""
    return 1 / 0 if roll == 5 and 26 in position.light else front_bot(position, roll)


def broken(position, roll):
    return None


def test_a_bot_is_out_at_the_same_game_on_any_threads():
    terms = {"games": 400, "seed": 1, "on_fault": "forfeit"}
    one, other = (senet.match(shaky, "easy", threads=n, **terms) for n in (1, 5))
    assert (one.to_dict(), one.faults) == (other.to_dict(), other.faults)
    last = 400 - one.unplayed
    assert 5 < last < 400
    assert [fault.game for fault in one.faults["shaky"][-5:]] == list(range(last - 5, last))
    assert not one.scores[last - 5 :].any()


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


def test_a_tournament_goes_on_and_the_others_matches_are_as_before():
    bots, terms = {"a": broken, "b": broken, "easy": "easy", "front": front_bot}, {"seed": 1}
    table = senet.tournament(bots, 30, on_fault="forfeit", judge=True, **terms)
    assert [len(table.faults[name]) for name in bots] == [5, 5, 0, 0]
    assert table.results["a", "front"].losses == table.results["b", "front"].losses == 30
    alone = senet.tournament({"easy": "easy", "front": front_bot}, 30, **terms)
    assert table.results["easy", "front"].wins == alone.results["easy", "front"].wins
    assert table.chart().count('class="bar"') == 2
    assert "-0.0%" not in repr(table)


def test_ctrl_c_in_a_bot_is_no_fault():
    def interrupted(position, roll):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        senet.match(interrupted, "easy", on_fault="forfeit")
    with pytest.raises(ValueError, match="on_fault"):
        senet.match("easy", "easy", on_fault="ignore")
