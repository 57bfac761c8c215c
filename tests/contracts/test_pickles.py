"""Pickles of this release, and the samples that every later one must read."""

import pickle

import pytest
from support import DATA, copies, front_policy, run_python

import senet
from senet import Agent, Batch, Game, Position, Rules

RULES = Rules("kendall", pieces=3, safe=[15], overshoot="water")


def game():
    game = Game(RULES, seed="sample", first="throw", rolls=[2], skip_forced=True, max_plies=500)
    for _ in range(5):
        game.play(game.legal_moves[0])
    return game


def agent():
    agent = Agent("easy", seed="sample", depth=1)
    agent(Position.start(), 1)
    return agent


def batch():
    batch = Batch(3, seed="sample", rules=RULES, opponent=["easy", senet.Policy(front_policy)])
    play_on(batch)
    return batch


def play_on(batch):
    for _ in range(70):
        batch.step(front_policy(None, batch.action_mask()))
    return batch.positions()


def judged_match():
    def bot(position, roll):
        return position.legal_moves(roll)[0] if roll < 5 or 26 not in position.light else "1-30"

    terms = {"judge": "normal", "until": senet.SPRT(0.5, 0.6), "on_fault": "forfeit"}
    return senet.match(bot, "easy", games=4, seed=1, rules=RULES, **terms)


def error_fields(error):
    return type(error), str(error), vars(error)


# By name: how to make one, and what must survive.
SAMPLES = {
    "Side": (lambda: senet.DARK, repr),
    "Rules": (lambda: RULES, lambda rules: rules),
    "Position": (lambda: Position([2, 26], [15], "dark", RULES), lambda position: position),
    "Move": (lambda: Position([26], [15]).move(1, 26), lambda move: move),
    "Sticks": (lambda: senet.Sticks("sample"), lambda sticks: sticks),
    "Game": (game, lambda game: (game.play(game.legal_moves[-1]), game.to_record())),
    "Agent": (agent, lambda agent: (repr(agent), [agent(Position.start(), 1) for _ in range(20)])),
    "Batch": (batch, play_on),
    "Step": (lambda: Batch(1, seed=1, max_plies=1).step([10]), repr),
    "Afterstates": (lambda: Batch(1, seed=1).afterstates(), repr),
    "MatchResult": (
        lambda: senet.match("easy", senet.Policy(front_policy), games=4, seed=1),
        lambda result: (repr(result), result.light_ci95, result.game(3).to_record()),
    ),
    "Tournament": (
        lambda: senet.tournament(["easy", "random"], games=4, seed=1),
        lambda table: (repr(table), table.results["random", "easy"].game(1).to_record()),
    ),
    "Review": (
        lambda: senet.review(game(), "normal"),
        lambda review: (review.plies, review.totals),
    ),
    "SPRT": (lambda: senet.SPRT(0.5, 0.6, 0.01), repr),
    "Fault": (lambda: senet.Fault("time", "slow", "[senet 1]", "", 3), tuple),
    "Contestant": (
        lambda: senet.Contestant(["bot"], folder="/"),
        lambda bot: bot._launch._replace(folder=None),
    ),
    "MatchResult-judged": (judged_match, lambda result: (result.to_dict(), result.faults)),
    "Picture": (lambda: senet.svg.Picture("<svg/>"), str),
    "IllegalMoveError": (lambda: senet.IllegalMoveError("No.", "blockade"), error_fields),
    "RecordError": (lambda: senet.RecordError("no", 3), error_fields),
    "BotError": (lambda: senet.BotError("no", "[senet 1]"), error_fields),
}


@pytest.mark.pinned
@pytest.mark.parametrize("name", SAMPLES)
def test_copies_and_the_stored_sample(name):
    make, essence = SAMPLES[name]
    stored = pickle.loads((DATA / "pickles" / f"{name}-v1.pickle").read_bytes())
    expected = essence(make())
    for twin in (stored, *copies(make())):
        assert (type(twin).__name__, essence(twin)) == (name.partition("-")[0], expected)


def test_stored_results_that_are_slow_to_make_or_rest_on_the_expert():
    exam, comparison = (
        pickle.loads((DATA / "pickles" / f"{name}-v1.pickle").read_bytes())
        for name in ("Exam", "Comparison")
    )
    unmeasured = dict.fromkeys(["value_error", "value_error_by_phase", "calibration"])
    assert exam.to_dict() == senet.exam("normal").to_dict() | unmeasured | {"by_kind": {}}
    assert (comparison.rules, comparison.games) == ({"mine": RULES}, 20)
    for result in (exam, comparison):
        assert all(twin._repr_html_() == result._repr_html_() for twin in copies(result))


def test_a_stored_review_of_a_match_keeps_its_figures_and_says_what_they_are():
    stored = pickle.loads((DATA / "pickles" / "MatchReview-v1.pickle").read_bytes())
    fresh = senet.review(judged_match(), "normal")
    assert stored.result.to_dict() == fresh.result.to_dict()
    assert [each.worst for each in stored.regrets] == [each.worst for each in fresh.regrets]
    assert stored.regrets[0].per_game == stored.regrets[0].losses.mean() > 0
    assert "sum of the judge's verdicts" in repr(stored)
    assert all(twin.to_dict() == fresh.to_dict() for twin in copies(fresh))


@pytest.mark.parametrize("name", ["Game", "Agent", "Batch", "MatchResult"])
def test_a_newer_state_is_refused(name):
    value = SAMPLES[name][0]()
    with pytest.raises(ValueError, match="newer release"):
        value.__setstate__((2, *value.__getstate__()[1:]))


@pytest.mark.parametrize("name", ["Rules", "Position", "Move"])
def test_a_newer_value_is_refused(name):
    restore, (_, *saved) = SAMPLES[name][0]().__reduce__()
    with pytest.raises(ValueError, match="newer release"):
        restore(2, *saved)


def test_damaged_states_are_refused():
    saved = list(game().__getstate__())
    saved[4] = b"\x06\x1b"
    with pytest.raises(ValueError, match="damaged"):
        Game().__setstate__(tuple(saved))
    version, attributes = batch().__getstate__()
    for lanes in (b"", b"\xff" * len(attributes["_lanes"])):
        with pytest.raises(ValueError, match="damaged"):
            Batch(1).__setstate__((version, attributes | {"_lanes": lanes}))
    with pytest.raises(ValueError, match="damaged"):
        senet._core.restore_move(1, 26, 30, 1, 0)


@pytest.mark.pinned
def test_stored_functions_load_in_a_process_that_has_not_imported_senet():
    script = """if True:
        import pickle, sys
        functions, error = (pickle.load(open(path, "rb")) for path in sys.argv[1:])
        import senet
        homes = {"train": senet.training, "board": senet.svg, "roll_of": senet.sticks}
        print(sum(f is getattr(homes.get(name, senet), name) for name, f in functions.items()))
        print(type(error) is senet.NoSuchGameError, error)"""
    samples = (DATA / "pickles" / f"{name}-v1.pickle" for name in ("functions", "NoSuchGameError"))
    printed = run_python("-c", script, *samples).stdout
    assert printed == "13\nTrue the games are numbered 0 to 0, not 5\n"


def test_no_public_name_pickles_under_a_private_path():
    things = (getattr(senet, name) for name in senet.__all__ if name != "Bot")
    assert {thing.__module__ for thing in things if callable(thing)} == {"senet"}


def test_a_stored_tournament_knows_which_bot_had_which_colour():
    stored = pickle.loads((DATA / "pickles" / "Tournament-v1.pickle").read_bytes())
    for pair, fresh in SAMPLES["Tournament"][0]().results.items():
        assert stored.results[pair].to_arrays()["bot"].tolist() == fresh.to_arrays()["bot"].tolist()
