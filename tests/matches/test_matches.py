import math
import tracemalloc

import numpy as np
import pytest
from support import copies, front_bot, random_cases

import senet
from senet import DARK, LIGHT, Agent, BotError, Game, Position, match
from senet._matches.statistics import fit_elo, wilson_interval


def score_of(game, side):
    return 0.5 if game.winner is None else float(game.winner == side)


def test_play_is_decided_by_its_seed():
    agent = Agent("random")
    games = [senet.play(agent, "easy", seed=seed) for seed in (1, 1, 2)]
    assert games[0].history == games[1].history != games[2].history
    assert games[0].is_over


def test_play_gives_each_bot_its_colour_and_takes_actions_and_text():
    def bot(side, spell):
        def choose(position, roll):
            assert position.turn == side
            return spell(front_bot(position, roll))

        return choose

    game = senet.play(bot(LIGHT, str), bot(DARK, int), seed=1, first="throw", rules="strict")
    assert (
        game.history
        == senet.play(front_bot, front_bot, seed=1, first="throw", rules="strict").history
    )


@pytest.mark.parametrize("a", ["easy", front_bot])
@pytest.mark.parametrize(
    "start",
    [{}, {"first": "throw", "max_plies": 150}, {"position": Position([24], [22], DARK, "strict")}],
)
def test_every_game_can_be_had_and_agrees_with_its_score(a, start):
    result = match(a, "random", games=60, seed=1, **start)
    games = [result.game(i) for i in range(60)]
    assert [score_of(game, i % 2) for i, game in enumerate(games)] == result.scores.tolist()
    assert all(game.is_over for game in games)
    counts = [np.sum(result.scores == score) for score in (1, 0, 0.5)]
    assert counts == [result.wins, result.losses, result.draws]
    assert result.win_rate == result.scores.mean()
    assert Game.from_record(result.game(-1).to_record()).history == games[-1].history


def test_random_against_random_scores_as_its_games_do_under_any_rules():
    for number, (_, _, position) in enumerate(random_cases(60, seed=12)):
        start = {"position": position, "max_plies": (3, 21, 400)[number % 3]}
        result = match("random", "random", games=40, seed=number, threads=1, **start)
        assert [score_of(result.game(i), i % 2) for i in range(40)] == result.scores.tolist()


def test_a_match_that_the_opening_move_ends():
    result = match("easy", "easy", games=5, first="throw", max_plies=1)
    assert (result.draws, len(result.game(4).history)) == (5, 1)


def test_an_agent_plays_the_same_in_c_as_through_python():
    agent = Agent("hard", depth=1)
    direct = match(agent, "easy", games=20, seed=2)
    wrapped = match(lambda position, roll: agent(position, roll), "easy", games=20, seed=2)
    assert [direct.game(i).history for i in range(20)] == [
        wrapped.game(i).history for i in range(20)
    ]


def test_a_subclass_with_its_own_call_is_asked():
    class Front(Agent):
        def __call__(self, position, roll):
            return front_bot(position, roll)

    ours, plain = (match(bot, "easy", games=30, seed=3) for bot in (Front("hard"), front_bot))
    assert ours.game(7).history == plain.game(7).history


@pytest.mark.parametrize("a", ["easy", front_bot])
def test_one_seed_gives_one_result_on_any_threads(a, each_kernel):
    results = [match(a, "random", games=301, seed=4, threads=threads) for threads in (1, 2, 7)]
    assert all((result.scores == results[0].scores).all() for result in results)
    assert (match(a, "random", games=50, seed=4).scores == results[0].scores[:50]).all()


@pytest.mark.pinned
def test_the_throws_of_a_seed_never_change():
    rolls = [
        move.roll for move in match("random", "random", games=2, seed="pinned").game(1).history
    ]
    assert "".join(map(str, rolls[:20])) == "33331332223411222525"
    assert match("easy", "random", games=5000, seed="pinned").wins == 2985


def test_a_fresh_seed_is_told():
    result = match("random", "random", games=100)
    assert (match("random", "random", games=100, seed=result.seed).scores == result.scores).all()


def test_a_result_pickles_even_if_its_bots_do_not():
    for result in (
        match("easy", "random", games=9),
        match(lambda *ask: front_bot(*ask), "easy", games=9),
    ):
        for twin in copies(result):
            assert (repr(twin), twin.game(8).history) == (repr(result), result.game(8).history)


def test_a_later_release_never_passes_off_its_own_experts_games(monkeypatch):
    kept = match("expert", "easy", games=2, max_plies=9)
    monkeypatch.setattr("senet._matches.pairing.MOST_LOGGED_GAMES", 1)
    replayed = match("expert", "easy", games=2, max_plies=9, seed=kept.seed)
    history = replayed.game(1).history
    monkeypatch.setattr(senet, "__version__", "99")
    assert kept.game(1).history == history
    with pytest.raises(ValueError, match="only the expert of senet"):
        replayed.game(1)


def test_a_match_between_agents_keeps_a_few_bytes_a_game():
    tracemalloc.start()
    match("random", "random", games=200_000, max_plies=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 200_000


def test_a_huge_match_takes_no_memory_before_it_has_played():
    tracemalloc.start()
    with pytest.raises(BotError):
        match(len, "easy", games=10**8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7


def test_the_interval_is_wilsons():
    assert wilson_interval(60, 100) == pytest.approx((0.5020, 0.6906), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson_interval(10, 10)[1] == 1


def fails_at_the_water(position, roll):
    if any(move.is_water for move in position.legal_moves(roll)):
        raise KeyError("wet")
    return front_bot(position, roll)


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (fails_at_the_water, KeyError),
        (lambda *_: 29, senet.IllegalMoveError),
        (lambda *_: None, TypeError),
    ],
)
@pytest.mark.parametrize(
    "run",
    [
        lambda bot: match("easy", bot, games=50, seed=1, first="throw"),
        lambda bot: match(bot, "easy", games=50, seed=1, threads=3),
        lambda bot: [senet.play("easy", bot, seed=seed) for seed in range(9)],
    ],
)
def test_a_bots_failure_comes_with_a_record_that_reproduces_it(run, bot, cause):
    with pytest.raises(BotError, match=cause.__name__) as caught:
        run(bot)
    assert isinstance(caught.value.__cause__, cause)
    game = Game.from_record(caught.value.record)
    with pytest.raises(cause):
        game.play(bot(game.position, game.roll))


def test_ctrl_c_in_a_bot_is_not_its_fault():
    def interrupted(position, roll):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        match(interrupted, "easy")


@pytest.mark.parametrize("threads", [1, 2])
def test_progress(threads, capsys):
    calls = []
    match("easy", "easy", games=500, threads=threads, progress=lambda *call: calls.append(call))
    assert (calls == sorted(calls), calls[-1]) == (True, (500, 500))
    match("easy", "easy", games=500, threads=threads)
    assert capsys.readouterr().err == ""
    match("easy", "easy", games=500, threads=threads, progress=True)
    assert "/500" in capsys.readouterr().err


def test_a_tournament():
    bots = {"n": "normal", "r": Agent("random"), "front": front_bot}
    table = senet.tournament(bots, games=400, seed=1)
    assert list(table.elo) == ["n", "front", "r"]
    assert sum(table.elo.values()) == pytest.approx(0, abs=1e-6)
    assert all(low < table.elo[name] < high for name, (low, high) in table.elo_ci95.items())
    ours, theirs = table.results["n", "r"], table.results["r", "n"]
    assert (ours.wins, theirs.names) == (theirs.losses, ("r", "n"))
    assert (ours.scores + theirs.scores == 1).all()
    assert f"{ours.win_rate:.1%}" in str(table).splitlines()[1]
    smaller = senet.tournament({"r": "random", "n": "normal"}, 400, 1)
    assert [score_of(ours.game(i), i % 2) for i in range(20)] == ours.scores[:20].tolist()
    assert theirs.game(0).history == ours.game(0).history
    assert (smaller.results["n", "r"].scores == ours.scores).all()
    assert all(str(twin) == str(table) for twin in copies(table))


def test_elo_recovers_known_ratings():
    truth = np.array([-150.0, 50, 100])
    expected = 1 / (1 + 10 ** ((truth[None] - truth[:, None]) / 400))
    ratings, _ = fit_elo(1e9 * expected * (1 - np.eye(3)))
    assert ratings == pytest.approx(truth, abs=0.01)
    # Two even bots: the difference has a standard error of 2 / sqrt(games) logits, shared by both.
    _, margins = fit_elo(np.array([[0, 199.5], [199.5, 0]]))
    assert margins == pytest.approx([1.96 * 400 / math.log(10) / 20] * 2, rel=1e-3)
    assert np.isfinite(fit_elo(np.array([[0, 1e6], [0, 0]]))).all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: match("hrad", "easy"), ValueError, "did you mean 'hard'"),
        (lambda: match("easy", 5), TypeError, "b must be a level's name"),
        (lambda: match(Agent, "easy"), TypeError, "not the class Agent"),
        (lambda: match("easy", "easy", games=0), ValueError, "from 1 to 1000000000"),
        (lambda: match("easy", "easy", games=10**10), ValueError, "from 1 to 1000000000"),
        (lambda: match("easy", "easy", games=True), TypeError, "not bool"),
        (lambda: match("easy", "easy", threads=0), ValueError, "threads"),
        (lambda: match("easy", "easy", executor=4), TypeError, "Executor"),
        (lambda: match("easy", "easy", progress="yes"), TypeError, "progress"),
        (lambda: match("easy", "easy", position=Position([], [1])), ValueError, "finished"),
        (lambda: match("easy", "easy", games=3).game(3), ValueError, "0 to 2"),
        (lambda: match("easy", "easy", games=3).game(1.0), TypeError, "whole number"),
        (lambda: senet.tournament({"a": "easy"}), ValueError, "2 to 1000"),
        (lambda: senet.tournament(["easy", "easy"]), ValueError, "same name"),
        (lambda: senet.tournament({1: "easy", 2: "easy"}), TypeError, "name"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_lights_score_follows_the_side_and_not_the_bot():
    table = senet.tournament(
        ["hard", "random"], games=61, seed=1, rules=senet.Rules(pieces=1), max_plies=40
    )
    for result in table.results.values():
        winners = [result.game(i).winner for i in range(61)]
        assert set(winners) == {senet.LIGHT, senet.DARK, None}
        score = winners.count(senet.LIGHT) + winners.count(None) / 2
        assert result.light_win_rate == pytest.approx(score / 61)
        assert result.light_ci95[0] < result.light_win_rate < result.light_ci95[1]
