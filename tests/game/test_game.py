import copy
import itertools
import random

import pytest
from support import CLASSIC_SETS, DATA, copies, reason_for, texts

import senet
from senet import DARK, LIGHT, Game, Position


def finish(game):
    while not game.is_over:
        game.play(game.legal_moves[-1])
    return game


@pytest.mark.parametrize("name", CLASSIC_SETS)
def test_invariants_of_random_play(name):
    rng = random.Random(name)
    for seed in range(15):
        game, sticks = Game(name, seed=seed), senet.Sticks(seed)
        while not game.is_over:
            before, number, roll = game.position, game.throw_number, game.roll
            assert (number, roll, game.faces) == (
                len(game.history),
                sticks.roll(number),
                sticks.faces(number),
            )
            assert game.legal_moves == before.legal_moves(roll) != ()
            move = game.play(rng.choice(game.legal_moves))
            after, mover = game.position, before.turn
            assert after == before.after(move)
            assert not {27, *after.light} & set(after.dark)
            assert after.borne_off(mover) == before.borne_off(mover) + move.is_off
            assert after.borne_off(mover.other) == before.borne_off(mover.other)
            again = roll in (1, 4, 5) and (game.rules.throw_after_pass or not move.is_pass)
            assert (after.turn == mover) == (again or after.is_over)
        assert game.outcome == "home"
        assert game.position.borne_off(game.winner) == game.rules.pieces


@pytest.mark.pinned
@pytest.mark.parametrize("name", senet.RULE_SETS)
def test_stored_playthroughs(name, each_kernel):
    stored = (DATA / "playthroughs" / f"{name}.senet").read_text()
    assert senet.play("hard", "easy", seed=name, rules=name).to_record() == stored
    assert Game.from_record(stored).to_record() == stored


def test_a_fresh_seed_is_told():
    game = finish(Game())
    assert finish(Game(seed=game.seed)).history == game.history
    assert game.sticks.seed == game.seed != Game().seed


def test_dark_can_start():
    game = Game(first=DARK, seed=1)
    assert (game.turn, game.throw_number, game.position.dark) == (DARK, 0, (1, 3, 5, 7, 9))


@pytest.mark.parametrize(("contest", "winner"), [([1], LIGHT), ([4, 1], DARK), ([5, 2, 1], LIGHT)])
def test_the_opening_contest(contest, winner):
    game = Game(first="throw", rolls=[*contest, 3])
    assert (game.opening_rolls, texts(game.history)) == (tuple(contest), ["10-11"])
    assert (game.turn, game.roll, game.throw_number) == (winner, 3, len(contest))
    assert (game.position.light, game.position.dark)[winner] == (2, 4, 6, 8, 11)
    with pytest.raises(ValueError, match="nothing to undo"):
        game.undo()


def test_the_seed_takes_over_from_the_script():
    game = Game(rolls=[2], seed="s")
    assert (game.roll, game.faces) == (2, None)
    game.play("10-12")
    assert game.faces == senet.Sticks("s").faces(1)


def test_real_sticks():
    game = Game(rolls=[])
    assert (game.seed, game.sticks, game.roll, game.legal_moves) == (None, None, None, ())
    assert reason_for(game.play, "10-12") == "no_roll"
    game.set_roll(2)
    with pytest.raises(ValueError, match="already in hand"):
        game.set_roll(3)
    game.play("10-12")
    game.set_roll(5)
    game.undo()
    assert game.roll == 2
    game.play("10-12")
    assert game.roll == 5


def test_skip_forced_stops_only_at_choices_and_undo_goes_back_to_one():
    game, stops = Game(seed=3, skip_forced=True), []
    while not game.is_over:
        assert len(game.legal_moves) > 1
        stops.append(game.to_record())
        game.play(game.legal_moves[-1])
    assert game.history == finish(Game(seed=3)).history
    for stop in reversed(stops):
        game.undo()
        assert game.to_record() == stop
    with pytest.raises(ValueError, match="nothing to undo"):
        game.undo()


def test_skip_forced_with_real_sticks():
    game = Game(rolls=[], skip_forced=True)
    game.set_roll(2)
    assert (texts(game.history), game.roll) == (["10-12"], None)


def test_resigning_and_taking_it_back():
    game = Game(seed=1)
    roll = game.roll
    game.resign()
    assert (game.is_over, game.winner, game.outcome, game.roll) == (True, DARK, "resign", None)
    assert reason_for(game.play, 10) == reason_for(game.resign) == "game_over"
    game.undo()
    assert (game.is_over, game.winner, game.outcome, game.roll) == (False, None, None, roll)
    game.resign(DARK)
    assert game.winner is LIGHT


def test_the_ply_cap_draws_but_a_win_on_that_ply_stands():
    drawn = finish(Game(seed=1, max_plies=7))
    assert (len(drawn.history), drawn.outcome, drawn.winner) == (7, "ply_cap", None)
    won = finish(Game(position=Position([30], [1]), rolls=[1], max_plies=1))
    assert (won.outcome, won.winner) == ("home", LIGHT)


def test_copies_are_independent_and_throw_the_same():
    game = Game("kendall", seed=5, first="throw", skip_forced=True, rolls=[2], max_plies=500)
    game.play(game.legal_moves[0])
    before = game.to_record()
    twins = [game.copy(), copy.copy(game), *copies(game)]
    records = {finish(twin).to_record() for twin in twins}
    assert all(twin.skip_forced for twin in twins)
    assert game.to_record() == before
    assert records == {finish(game).to_record()}


def test_a_resigned_game_pickles():
    game = Game(rolls=[2], skip_forced=True)
    game.resign(LIGHT)
    for twin in copies(game):
        assert (twin.winner, twin.outcome, twin.seed) == (DARK, "resign", None)


def test_a_fork_keeps_the_past_and_the_roll_and_changes_the_future():
    game = Game(seed=5, first="throw")
    for _ in range(9):
        game.play(game.legal_moves[0])
    forks = [game.fork(seed) for seed in (1, 1, 2, None)]
    for fork in forks:
        assert (fork.history, fork.roll, fork.position) == (game.history, game.roll, game.position)
        assert fork.opening_rolls == game.opening_rolls
    ends = [finish(fork).history for fork in forks]
    assert ends[0] == ends[1]
    assert len({*ends, finish(game).history}) == 4
    assert Game.from_record(forks[0].to_record()).history == ends[0]


class Named(Game):
    def __init__(self, name):
        super().__init__(seed=name)
        self.name = name


def test_a_subclass_keeps_its_type_and_attributes():
    game = Named("ours")
    for twin in (game.copy(), game.fork(), *copies(game)):
        assert (type(twin), twin.name, twin.roll) == (Named, "ours", game.roll)


def test_a_refused_call_changes_nothing():
    game = Game(seed=1)
    game.play(game.legal_moves[0])
    before = game.to_record()
    for call in (lambda: game.play(29), lambda: game.resign(2), lambda: game.__init__(seed=b"")):
        with pytest.raises(ValueError, match=r"."):
            call()
    assert game.to_record() == before


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"position": Position.start(), "rules": "long"}, ValueError, "contradicts"),
        ({"position": Position.start(), "first": DARK}, ValueError, "contradicts"),
        ({"position": Position.start(), "first": "throw"}, ValueError, "contradicts"),
        ({"position": "dl"}, TypeError, "Position"),
        ({"first": "thorw"}, ValueError, "did you mean 'throw'"),
        ({"first": "throw", "rolls": [2, 3]}, ValueError, "a seed, or a 1"),
        ({"rolls": [1, 0]}, ValueError, "a throw of 0"),
        ({"rolls": "123"}, TypeError, "iterable"),
        ({"rolls": itertools.repeat(1)}, ValueError, "at most 2000000"),
        ({"max_plies": 0}, ValueError, "from 1 to 1000000"),
        ({"max_plies": True}, TypeError, "not bool"),
        ({"skip_forced": "yes"}, TypeError, "True or False"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        Game(**arguments)
