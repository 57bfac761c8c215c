"""The corners of the rules where Senet programs tend to go wrong."""

import pytest
from support import reason_for, texts

import senet
from senet import DARK, LIGHT, Game, Position, Rules


def moves(light, dark, roll, base="standard", **fields):
    return texts(Position(light, dark, rules=Rules(base, **fields)).legal_moves(roll))


def test_the_water_gives_the_highest_empty_house_and_never_swaps():
    position = Position([14, 26], [13, 15])
    move = position.move(1, "26-27")
    assert (move.target, move.is_water, move.is_swap) == (12, True, False)
    assert position.after(move).dark == (13, 15)


def test_the_water_reaches_house_2_with_every_other_piece_in_the_way():
    assert "26-2" in moves([*range(3, 9), 26], range(9, 16), 1, "long")


def test_a_fall_into_the_water_can_be_forced():
    assert moves([26], [1], 1) == ["26-15"]
    assert moves([24], [1], 5, "strict") == ["24-15"]


def test_a_blockade_bars_the_way_to_the_water_only_before_it():
    assert moves([22], [23, 24, 25], 5, "strict") == ["22-17"]
    assert moves([25], [28, 29], 5, "strict", blockade=2) == ["25-15"]


def test_no_piece_goes_backward_below_house_1():
    assert moves([3], [6, 7], 3) == ["-"]
    assert moves([4], [6, 7], 3) == ["4-1"]


@pytest.mark.parametrize("pair", [(1, 2), (10, 11), (20, 21), (29, 30)])
def test_pairs_protect_at_the_ends_and_around_the_bends(pair):
    position = Position([15], pair, rules="kendall-open")
    assert position.protected(DARK) == pair


@pytest.mark.parametrize("apart", [(1, 30), (1, 20), (11, 30), (26, 28)])
def test_houses_that_only_look_near_do_not_protect(apart):
    assert Position([15], apart).protected(DARK) == ()


def test_an_empty_safe_house_can_be_entered_and_a_taken_one_cannot():
    assert moves([26], [1], 2) == ["26-28"]
    assert moves([26], [28], 2) == ["26-24"]


def test_a_backward_swap_carries_the_enemy_forward_onto_26():
    position = Position([26], [24, 28])
    assert position.after(position.move(2, "26-24")).dark == (26, 28)


def test_without_protection_only_a_blockades_nearest_piece_can_be_landed_on():
    reach = [moves([4], [6, 7, 8], roll, protection=False, backward=False) for roll in (2, 3, 4, 5)]
    assert reach == [["4-6"], ["-"], ["-"], ["-"]]


def test_a_blockade_on_the_last_houses_bars_bearing_off_if_it_counts():
    assert moves([26], [28, 29, 30], 5, backward=False) == ["-"]
    assert moves([26], [28, 29, 30], 5, end_blockade=False) == ["26-off"]


@pytest.mark.parametrize(("house", "roll"), [(30, 1), (29, 2), (28, 3), (26, 5)])
def test_nothing_is_thrown_after_the_winning_move(house, roll):
    game = Game(position=Position([house], [1]), rolls=[roll], seed=1)
    game.play(house)
    assert (game.winner, game.turn, game.roll, game.faces) == (LIGHT, LIGHT, None, None)
    assert game.legal_moves == ()


@pytest.mark.parametrize(("rules", "turn"), [("standard", LIGHT), ("kendall-open", DARK)])
def test_who_throws_after_a_passed_4(rules, turn):
    game = Game(position=Position([30], [1], rules=rules), rolls=[4])
    game.play("pass")
    assert game.turn == turn


def test_no_stale_moves_after_a_pass():
    game = Game(position=Position([30], [28]), rolls=[2, 2, 1])
    (passed,) = game.legal_moves
    game.play(passed)
    game.play(0)
    assert texts(game.legal_moves) == ["30-off"]
    assert reason_for(game.play, passed) == "must_move"


def test_a_pass_made_for_another_roll_is_refused():
    position = Position([30], [1])
    game = Game(position=position, rolls=[3])
    assert reason_for(game.play, position.legal_moves(4)[0]) == "bad_move"


def test_the_search_uses_the_true_odds_and_the_extra_throws():
    def even(rows):
        return rows[:, 0] * 0 + 0.5

    # Light wins with a 1. Else it passes, and after a 4 or a 5 it throws again.
    position = Position([30], [1])
    values = [senet.Agent(evaluator=even, depth=depth).evaluate(position) for depth in (1, 2)]
    assert values == [0.5 + 0.5 * 4 / 16, 0.5 + 0.5 * (4 / 16 + 2 / 16 * 4 / 16)]


def test_the_search_uses_the_positions_rules():
    agent = senet.Agent("hard")
    assert agent.evaluate(Position([30], [29], rules=Rules(exit_30="any"))) == 1
    assert agent.evaluate(Position([30], [29])) < 0.9


def test_the_search_answers_the_same_the_second_time():
    agent, position = senet.Agent("hard"), Position.start()
    first = agent.rank(position, 3)
    senet.play(agent, agent, seed=1, rules="kendall")
    assert agent.rank(position, 3) == first == senet.Agent("hard").rank(position, 3)
