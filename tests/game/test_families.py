"""Games, texts and records under the rules beyond the classic ones."""

import random

import pytest
from support import OTHER_SETS, copies, mixed_cases, model, reason_for, state_of, texts

import senet
from senet import DARK, LIGHT, Game, Position, RecordError, Rules
from senet._records.narration import describe_position
from senet._records.rules_text import fields_of

SKYRUK = "skyruk pieces=5 blockade=2 protect=ends backward=1 reach26=any throw_on_26=1"


@pytest.mark.parametrize("name", OTHER_SETS)
def test_whole_games_follow_the_plain_model(name):
    rng, fields = random.Random(name), fields_of(Rules(name))
    for seed in range(3):
        game = Game(name, seed=seed, first="throw" if seed else DARK)
        while not game.is_over:
            faces = game.sticks.faces(game.throw_number)
            if fields["dice"] == "d4":
                assert (game.roll, game.faces) == (1 + faces[0] + 2 * faces[1], None)
            else:
                assert (game.roll, game.faces) == (sum(faces) or max(model.odds(fields)), faces)
            moves = model.moves(fields, state_of(game.position), game.roll)
            assert texts(game.legal_moves) == list(moves)
            move = game.play(rng.choice(game.legal_moves))
            assert state_of(game.position) == moves[str(move)]
        assert game.winner == model.winner(fields, state_of(game.position))
        assert game.outcome == ("count" if name == "bell" else "home")
        for twin in (Game.from_record(game.to_record()), next(copies(game))):
            assert (twin.history, twin.position) == (game.history, game.position)


def test_records_keep_any_rules_and_position():
    for seed, (_, _, position) in enumerate(mixed_cases(150, seed=11)):
        game = senet.play("random", "random", seed=seed, position=position, max_plies=30)
        again = Game.from_record(game.to_record())
        assert (again.position, again.outcome) == (game.position, game.outcome)


@pytest.mark.parametrize(("lost", "winner"), [((0, 0), LIGHT), ((1, 0), None), ((2, 0), DARK)])
def test_the_last_capture_ends_the_game_by_count(lost, winner):
    game = Game(position=Position([2], [4], rules="bell", captured=lost), rolls=[2])
    assert game.play("2-4").is_hit
    assert (game.outcome, game.winner, game.turn) == ("count", winner, winner or LIGHT)
    assert game.position == Position([4], [], DARK, "bell", (lost[0], 1))
    assert str(game.position).endswith(f" 10 {lost[0]} 1")
    assert game.to_record().endswith(f"[result {winner or 'draw'} count]\n")
    assert Game.from_record(game.to_record()).winner == winner
    assert ("drawn" in game.position.diagram()) == (winner is None)
    game.undo()
    assert (game.position.captured(DARK), game.is_over) == (0, False)


def test_a_pass_by_choice_is_a_choice():
    position = Position([3, 27], [9], rules="kendall-water")
    game = Game(position=position, rolls=[1], skip_forced=True)
    assert texts(game.legal_moves) == ["-", "27-15"]
    light, dark = describe_position(position, ("", "")).split("Dark:")
    assert ("no other may move" in light, "no other may move" in dark) == (True, False)


def test_a_fall_has_three_spellings_and_an_aim():
    position = Position([26], [29], rules=Rules(end_hit="mover"))
    [move] = {position.move(3, text) for text in ("26-15", "26-27", "26-29")}
    assert (str(move), position._aftermath(move)) == ("26-15", (29, None, ()))


def test_a_pass_sends_late_pieces_back_in_order():
    position = Position([28, 29], [15], rules="course")
    [move] = position.legal_moves(5)
    assert position._aftermath(move) == (0, None, ((28, 14), (29, 13)))


@pytest.mark.parametrize(
    ("rules", "light", "dark", "roll", "move", "reason", "words"),
    [
        (
            "kendall-water",
            [3, 27],
            [9],
            2,
            "3-5",
            "in_water",
            "no other may move. With a 2, light may pass or play 27-15.",
        ),
        ("kendall-water", [27], [15], 2, "27-15", "house_taken", "needs house 15 to be empty"),
        ("kendall-water", [26], [27], 1, "26-27", "house_taken", "holds only one"),
        (
            Rules("kendall-water", clear_first_row=True),
            [3, 27],
            [9],
            4,
            "27-off",
            "first_row",
            "1-10",
        ),
        ("bell", [3, 15], [9], 2, "3-9", "must_leave", "The piece on 15 can go forward"),
        ("jequier", [12, 30], [9], 1, "30-off", "second_row", "11-20"),
        ("jequier", [24], [22, 26], 2, "24-22", "house_taken", "needs an empty house"),
        ("skyruk", [27], [9], 5, "27", "no_exit", "needs a 4"),
        ("skyruk", [27], [9], 2, "27-29", "wrong_distance", "reborn, on 15"),
        ("skyruk", [25], [9], 3, "25-28", "wrong_distance", "every roll ends on 26"),
    ],
)
def test_a_refusal_teaches_the_rule(rules, light, dark, roll, move, reason, words):
    with pytest.raises(senet.IllegalMoveError) as caught:
        Position(light, dark, rules=rules).move(roll, move)
    assert caught.value.reason == reason
    assert words in str(caught.value)


def test_a_move_of_other_dice_is_refused():
    [six] = Position([2], [1], rules="shop").legal_moves(6)
    assert reason_for(Position([2], [1]).after, six) == "bad_move"


def test_a_bought_sets_game_can_be_typed():
    assert Game.from_record("[senet 1]\n[rules shop]\n1. l 6 0000: 10-16").turn == LIGHT


def read_variant(text):
    return Game.from_record(f"[variant {text}]").rules


def test_game_senets_variants():
    assert read_variant(SKYRUK) == Rules("skyruk")
    plain = read_variant("skyruk reach26=exact throw_on_26=0")
    assert plain == Rules("skyruk", overshoot="forbidden", throw_on_26=False, must_leave=[])
    assert read_variant("kendall reach26=any") == Rules("kendall-cpan", overshoot="stop")
    assert Game.from_record(f"[variant {SKYRUK}]\n1. l 3: 10-13").rules == Rules("skyruk")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Position.start("shop").legal_moves(5), ValueError, "there is no 5"),
        (lambda: Game("bell", rolls=[5]), ValueError, "four sides"),
        (lambda: Game(rolls=[]).set_roll(6), ValueError, "from 1 to 5"),
        (lambda: Position([1], [2], captured=(1, 0)), ValueError, "hit='remove'"),
        (lambda: Position([1], [2], rules="bell", captured=(10, 0)), ValueError, "and losses"),
        (lambda: Position([1], [2], rules="bell", captured=(1,)), ValueError, "two numbers"),
        (lambda: Position([1], [2], rules="bell", captured=1), TypeError, "iterable"),
        (lambda: Position.parse(str(Position.start("bell"))[:-2], "bell"), ValueError, "two num"),
        (lambda: Position.parse(f"{Position.start('bell')}11", "bell"), ValueError, "two num"),
        (lambda: Position([27], [2], rules="course"), ValueError, "house 27"),
        (lambda: read_variant("skyruk protect=ends blockade=0"), ValueError, "protect=ends"),
        (lambda: Game.from_record("[senet 1]\n[rules shop]\n1. l 5: 10-15"), RecordError, "no 5"),
        (lambda: Game.from_record("[senet 1]\n[rules bell]\n1. l 1 1000: 2-3"), RecordError, "die"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
