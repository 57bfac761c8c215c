"""Reasons: that they are true, and that they are what makes the difference."""

import json
import re

import pytest
from support import copies, mixed_cases

import senet
from senet import Agent, Position, Rules

QUICK = Agent("expert", depth=0)


def mistakes_of_normal(rules, games, least):
    result = senet.match("normal", "normal", games=games, seed="reasons", rules=rules)
    for game in map(result.game, range(games)):
        position = game.start
        for move in game.history:
            values = dict(QUICK.rank(position, move.roll))
            if max(values.values()) - values[move] >= least / 2:
                why = senet.explain(position, move)
                if why.loss >= least:
                    yield why
            position = position.after(move)


@pytest.mark.parametrize(
    ("rules", "mine", "theirs", "roll", "move", "kind", "words"),
    [
        ("standard", [5, 6, 7, 10, 13], [1, 2, 3, 4, 9], 3, 6, "A wall broken", "on 5 to 7"),
        ("standard", [18, 25], [23, 24], 1, 18, "Not taking 26", "25-26 takes 26"),
        ("standard", [23, 24, 29], [26], 2, 23, "A missed swap", "back from 26 to 24"),
        ("standard", [20, 24, 25], [22, 23], 3, 24, "A piece left open", "25 open to a swap"),
        ("standard", [25, 26], [21, 24, 28], 2, 26, "Swapping the enemy forward", "24 to 26"),
        ("standard", [22, 25, 26, 29], [23, 24, 30], 2, 26, "Leaving 26 too soon", "2 dark pieces"),
        ("standard", [21, 23], [26], 1, 21, "A threat given up", "light throws again"),
        ("standard", [20, 26], [24], 1, 26, "A needless fall", "back to 15"),
        ("standard", [20, 24, 25, 26, 29], [22, 23], 2, 29, "Bearing off too soon", "a spare move"),
        ("standard", [14, 23, 28], [26, 30], 3, 28, "Bearing off too soon", "frees 28 for dark"),
        ("course", [3, 28], [10, 20], 3, 3, "A piece left to go back", "28 unplayed"),
        ("course", [15, 26], [17, 24], 2, 26, "Leaving 26 too soon", "light's next roll is a 3"),
    ],
)
def test_what_is_said(rules, mine, theirs, roll, move, kind, words):
    why = senet.explain(Position(mine, theirs, rules=rules), move, roll=roll)
    assert (why.kind, why.reasons[0].kind) == (kind, kind)
    assert words in why.reasons[0]
    assert why.reasons[0] in str(why)
    assert why.loss == why.values[why.best] - why.values[why.move] > 0


def test_a_swap_that_would_carry_a_piece_forward_is_no_danger():
    position = Position.parse(".........l/....d.ll../..lddl..dd l 5")
    assert 12 in position.after(position.move(2, 10)).threats("light")  # from 15
    for move in position.legal_moves(2):
        assert not re.search(r"(?<!-)\b12\b", " ".join(senet.explain(position, move).reasons))


def test_a_pair_on_safe_houses_is_no_reason():
    why = senet.explain(Position([26, 28], [24]), "28-off", roll=3)
    assert (str(why.best), "protect" in str(why)) == ("26-29", False)
    assert "swaps a light piece back from 26" in str(why)


DEEDS = {
    "lands on 26": lambda moves, move: move.target == 26,
    "bears a piece off": lambda moves, move: move.is_off,
    "is forced into the water": lambda moves, move: all(each.is_water for each in moves),
    "has to go backward": lambda moves, move: move.is_backward,
    "has to pass": lambda moves, move: move.is_pass,
    "swaps a": lambda moves, move: move.is_swap and not move.is_backward,
}
EVENT = re.compile(
    rf"After (\S+), (\w+) (?:throws again, and )?({'|'.join(DEEDS)}).*?"
    r"(?:within (\w+) throws)?: a chance of (\d+)%, against (\w+)%? after (\S+)\."
)


def chance(position, side, happens, throws):
    if not throws or position.is_over:
        return 0
    total = 0
    for roll, odds in position.rules.rolls:
        move = QUICK(position, roll)
        is_now = str(position.turn) == side and happens(position.legal_moves(roll), move)
        total += odds * (is_now or chance(position.after(move), side, happens, throws - 1))
    return total


@pytest.mark.parametrize("games", [2, pytest.param(20, marks=pytest.mark.slow)])
def test_the_chances_that_are_stated_are_true(games):
    checked = 0
    for why in mistakes_of_normal("standard", games, 0.003):
        for found in filter(None, map(EVENT.fullmatch, why.reasons)):
            first, side, deed, throws, likely, less, second = found.groups()
            throws = [None, "two", "three", "four"].index(throws) + 1
            for move, stated in ((first, likely), (second, less)):
                after = why.position.after(why.position.move(why.move.roll, move))
                true = 100 * chance(after, side, DEEDS[deed], throws)
                assert true == pytest.approx(int(stated.replace("none", "0")), abs=1), why
            checked += 1
    assert checked >= 2 * games


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "games"), [("standard", 60), ("course", 10)])
def test_most_mistakes_of_a_point_get_a_specific_reason(rules, games):
    explained = [bool(why.reasons) for why in mistakes_of_normal(rules, games, 0.01)]
    assert len(explained) > 100
    assert sum(explained) >= 0.85 * len(explained)


def test_any_move_under_any_rules_gets_whole_sentences():
    kinds = set()
    for _, _, position in mixed_cases(40, seed=5, most_pieces=4):
        for roll, _ in position.rules.rolls[:3]:
            for move in position.legal_moves(roll):
                why = senet.explain(position, move, "normal")
                assert re.fullmatch(r"[A-Z0-9][^%]*(\d%[^%]*)*\.", str(why))
                assert not re.search(r"  | [.,:]|null", str(why))
                assert all(0.4 <= reason.share <= 1 for reason in why.reasons)
                kinds.add(why.kind)
    assert len(kinds) > 8


def test_the_best_move_and_the_only_move():
    position = Position([18, 25], [23, 24])
    why = senet.explain(position, position.move(1, 25))
    assert (why.best, why.loss, why.reasons, why.kind) == (why.move, 0, (), None)
    assert re.match(r"25-26 is best, \d\.\d points ahead of 18-19\. 25-26 takes 26", str(why))
    assert str(senet.explain(Position([30], [3]), "-", roll=2)) == "Passing is the only move."


def test_a_table_explains_with_exact_values():
    position = Position([18, 25], [23, 24], rules=Rules(pieces=2))
    table = senet.solve(position.rules, progress=False)
    why = senet.explain(position, "18-19", table, roll=1)
    assert list(why.values.items()) == Agent(evaluator=table).rank(position, 1)
    assert why.kind == "Not taking 26"


def test_an_explanation_draws_and_pickles():
    why = senet.explain(Position([18, 25], [23, 24]), 18, roll=1)
    assert "<img" in why._repr_html_()
    assert json.loads(json.dumps(why.to_dict()))["reasons"] == list(why.reasons)
    for twin in copies(why):
        assert (twin.to_dict(), twin.reasons[0].kind) == (why.to_dict(), why.kind)


def test_bad_arguments():
    start = Position.start()
    with pytest.raises(TypeError, match="roll="):
        senet.explain(start, "10-12")
    with pytest.raises(TypeError, match="Position"):
        senet.explain(str(start), start.move(2, 10))
    with pytest.raises(senet.IllegalMoveError):
        senet.explain(start, "8-10", roll=2)
    with pytest.raises(senet.IllegalMoveError):
        senet.explain(Position([], [3]), start.move(2, 10))
    with pytest.raises(ZeroDivisionError):
        senet.explain(start, start.move(1, 2), Agent(heuristic=lambda position: 1 / 0))
