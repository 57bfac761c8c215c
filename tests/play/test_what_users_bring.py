"""Models, seeds, heuristics and tables as they come."""

import time

import numpy as np
import pytest
from support import copies, front_policy, model, position_of, progress_model, random_cases

import senet
from senet import Agent, Batch, BotError, Game, Policy, Position, Rules


def test_a_time_limit_holds_with_a_slow_evaluator():
    rows_seen = []

    def slow(rows):
        rows_seen.append(len(rows))
        time.sleep(0.0005 * len(rows))
        return progress_model(rows)

    Agent(evaluator=slow, time_limit=0.2)(Position.start(), 1)
    # Counted in rows, so that a busy machine cannot fail it: it only gets fewer done.
    assert 5 <= sum(rows_seen) <= 1.3 * 0.2 / 0.0005


def test_one_row_may_come_back_with_no_dimension():
    agent = Agent(evaluator=lambda rows: progress_model(rows).squeeze())
    assert agent.evaluate(Position.start()) == Agent(evaluator=progress_model).evaluate(
        Position.start()
    )
    policy = Policy(lambda observations, masks: front_policy(observations, masks).squeeze())
    assert str(policy(Position.start(), 1)) == "10-11"


@pytest.mark.slow
def test_bfloat16():
    torch = pytest.importorskip("torch")
    agent = Agent(evaluator=lambda rows: torch.full((len(rows),), 0.25, dtype=torch.bfloat16))
    assert agent.evaluate(Position.start()) == 0.25


def test_a_value_just_above_1_is_shown_as_it_is():
    with pytest.raises(ValueError, match=r"gave 1\.0000001 for"):
        Agent(evaluator=lambda rows: np.full(len(rows), 1.0000001)).evaluate(Position.start())


@pytest.mark.pinned
def test_a_seed_sequence_is_a_seed():
    one, other = np.random.SeedSequence(1).spawn(2)
    assert Game(seed=np.random.SeedSequence(1)).seed.hex() == "ff91676de58e2d672c07b14ea19ce18a"
    assert Batch(1, seed=one).seed == Agent(seed=one).seed != Game(seed=other).seed


@pytest.mark.parametrize(
    "actions", [[10, 2**70], [10, -(2**70)], [-1, 2**63], np.array([10, 2**63], "u8")]
)
def test_an_action_beyond_int64_is_named(actions):
    with pytest.raises(
        senet.IllegalMoveError, match=r"lane 1: an action is a house.* not -?\d{19}"
    ):
        Batch(2).step(actions)


def test_a_small_table_takes_the_ending_of_a_large_game():
    table = senet.solve(Rules(pieces=2))
    perfect, ending = Agent(evaluator=table), Position([20, 25], [24, 26])
    small = Position(ending.light, ending.dark, rules=table.rules)
    assert perfect.rank(ending, 1) == perfect.rank(small, 1)
    game = senet.play(perfect, "easy", position=ending, seed=1)
    assert senet.review(game, table).totals[senet.LIGHT].error == 0
    scores = [
        senet.match(perfect, "easy", position=p, games=50, seed=1).wins for p in (ending, small)
    ]
    assert scores[0] == scores[1]
    assert senet.regret(perfect, table, position=ending, games=20).per_game == 0
    batch = Batch(4, position=ending, opponent=perfect)
    batch.step(perfect.choose(batch))
    assert "Best first" in senet.svg.board(ending, 1, ranking=table)


def test_a_large_pool_plays_as_each_of_its_opponents_would():
    def play(opponent):
        batch = Batch(300, seed=1, opponent=opponent, skip_forced=True)
        for _ in range(60):
            batch.step(front_policy(None, batch.action_mask()))
        return batch.positions()

    assert play(["easy"] * 1000) == play("easy")


def test_a_bot_that_exits_has_failed():
    def leaves(position, roll):
        raise SystemExit(0)

    for call in (senet.play, senet.match, lambda bot, _: Batch(1, opponent=bot, side="dark")):
        with pytest.raises(BotError, match="SystemExit"):
            call(leaves, "easy")


def progress(position):
    return float(progress_model(senet.features([position]))[0])


def test_the_search_over_a_heuristic_equals_plain_expectimax():
    agent = Agent(heuristic=progress, depth=2)
    for fields, state, position in random_cases(6, seed=5, most_pieces=3):

        def leaf(state, rules=position.rules):
            return progress(position_of(state, rules))

        ranked = {str(move): value for move, value in agent.rank(position, 2)}
        assert ranked == pytest.approx(model.move_values(fields, state, 2, 2, leaf), abs=1e-6)


def test_a_heuristic_agent_is_a_bot_like_any_other():
    agent = Agent(heuristic=progress, depth=1)
    assert (agent.heuristic, agent.evaluator, agent.level) == (progress, None, None)
    assert {repr(twin) for twin in copies(agent)} == {"Agent(heuristic=progress, depth=1)"}
    same = Agent(evaluator=progress_model, depth=1)
    ours, theirs = (senet.match(bot, "easy", games=3, seed=1) for bot in (agent, same))
    assert ours.game(2).history == theirs.game(2).history
    assert senet.play(agent, "easy", seed=1).history == senet.play(same, "easy", seed=1).history


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Agent("hard", heuristic=progress), ValueError, "only one of"),
        (lambda: Agent(heuristic=3), TypeError, "from a Position to its value"),
        (lambda: Agent(heuristic=lambda p: 7).evaluate(Position.start()), ValueError, "gave 7 for"),
        (
            lambda: Agent(heuristic=str).evaluate(Position.start()),
            TypeError,
            "a number from 0 to 1",
        ),
    ],
)
def test_a_bad_heuristic(call, error, message):
    with pytest.raises(error, match=message):
        call()
