"""Moves, endings and the rules in force, in words."""

import re

import pytest
from support import mixed_cases

import senet
from senet import Game, Position, Rules
from senet._records import narration, rulebook

NAMES = ("A", "B")


@pytest.mark.parametrize(
    ("rules", "light", "dark", "roll", "told"),
    [
        ("standard", [26], [1], 1, "fell from 26 into the water: back to 15."),
        ("shop", [24], [1], 3, "fell from 24 into the water: back to 15."),
        ("jequier", [24], [1], 3, "fell from 24 into the water: back to 2."),
        ("skyruk", [26], [1], 1, "fell from 26 into the water."),
        (
            "skyruk",
            [26],
            [27, 29],
            3,
            "found 29 taken, so fell from 26 into the water: back to 15.",
        ),
        ("skyruk", [27], [15], 2, "left the water for 14."),
        ("bell", [26], [1], 1, "moved 26 to 27."),
        ("bell", [2], [1, 5], 3, "moved 2 to 5, a capture."),
        ("course", [28], [1], 2, "had to pass. The piece left on 28 went back to 15."),
        ("kendall-water", [27], [15], 2, "had to pass."),
        ("kendall-water", [27], [1], 2, "chose to stay in the water."),
        (Rules(overshoot="water", water="none"), [25], [1], 4, "fell from 25 onto 27."),
        (
            Rules(end_hit="victim", hit="remove"),
            [26],
            [30],
            4,
            "moved 26 to 30, knocking the dark piece into the water and back to 15.",
        ),
    ],
)
def test_a_ply(rules, light, dark, roll, told):
    position = Position(light, dark, rules=rules)
    ply = narration.Ply.of(position, position.legal_moves(roll)[0])
    assert narration.describe_ply(ply, NAMES) == f"A threw {roll} and {told}"


@pytest.mark.parametrize(
    ("rules", "light", "dark", "roll", "label"),
    [
        ("standard", [25], [22], 3, "25 back to 22, a swap"),
        ("standard", [26], [1], 5, "bear off from 26"),
        ("jequier", [7], [9], 2, "7 to 9, sending the dark piece to 1"),
        ("skyruk", [27], [15], 2, "27 to 14, out of the water"),
        ("skyruk", [26], [29], 3, "26 to 29, which is taken, and so into the water"),
        ("course", [28], [1], 2, "pass; 28 goes back to 15"),
        ("kendall-water", [27], [1], 2, "pass, and stay in the water"),
    ],
)
def test_a_moves_label(rules, light, dark, roll, label):
    position = Position(light, dark, rules=rules)
    ply = narration.Ply.of(position, position.legal_moves(roll)[0])
    assert narration.describe_move(ply) == label


def test_a_position():
    position = Position([], [2, 5, 27], rules="bell", captured=(3, 1))
    assert narration.describe_position(position, ("Ann", "")) == (
        "Senet board. Light (Ann): 7 borne off; 3 lost to capture."
        " Dark: on 2, 5 and 27; 6 borne off; 1 lost to capture. Dark has won."
    )


@pytest.mark.parametrize(
    ("captured", "told"),
    [
        ((1, 3), "A won on captures, with 1 piece lost against 3."),
        ((2, 0), "B won on captures, with no piece lost against 2."),
        ((4, 4), "Drawn: each side lost 4 pieces."),
        ((0, 0), "Drawn: neither side lost a piece."),
    ],
)
def test_an_end_by_count(captured, told):
    game = Game(position=Position([30], [1], rules="bell", captured=captured), rolls=[1])
    game.play(30)
    assert narration.describe_result(game, NAMES) == told


def test_the_rules_in_words():
    lines = Rules("bell", pieces=3).describe().splitlines()
    assert "3 pieces each" in lines[0]
    assert "Captures: Land on an enemy piece and it is captured: it leaves the game." in lines[3]
    assert lines[-1] == "House 30 (The last house): A 1 bears the piece off."


def on_houses(rules):
    return {each.house: each.words for each in rulebook.paragraphs(rules)}


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("pieces", [1, 2, 5]),
        ("dice", ["sticks", "sticks6", "d4"]),
        ("again", [[], [1], [1, 5]]),
        ("overshoot", ["forbidden", "water", "stop", "free"]),
        ("end_houses", ["wait", "advance", "return", "free"]),
        ("exit_30", ["exact", "any"]),
        ("hit", ["swap", "start", "remove"]),
        ("end_hit", ["same", "victim", "mover"]),
        ("water", ["rebirth", "start", "none", "choice", "throw"]),
        ("blockade", [0, 2, 3]),
        ("safe", [[], [5]]),
        ("must_leave", [[], [5]]),
        *((name, [False, True]) for name, kind, *_ in senet._core.FIELDS if kind == "flag"),
    ],
)
def test_each_value_of_a_field_reads_differently(field, values):
    assert len({Rules(**{field: value}).describe() for value in values}) == len(values)


def test_the_rolls_that_bear_off():
    houses = on_houses(Rules("shop"))
    assert houses[26].endswith("A 6 then bears the piece off.")
    assert houses[28].startswith("A 3 or more bears")
    assert houses[30] == "Any roll bears the piece off."
    assert on_houses(Rules(dice="d4"))[26] == "Every piece must stop here."
    with pytest.raises(senet.IllegalMoveError, match="No roll bears off from 26"):
        Position([26], [1], rules=Rules(dice="sticks6")).move(6, "26-off")


def test_any_mix_is_told_in_whole_sentences():
    for _, _, position in mixed_cases(200, "words"):
        for _, _, words in rulebook.paragraphs(position.rules):
            assert re.fullmatch(r"[A-Z0-9]\S*( \S+)+\.", words)
