"""Bots, matches, batches and judging under the rules beyond the classic ones."""

import pickle

import numpy as np
import pytest
from support import OTHER_SETS, mixed_cases, model, position_of, state_of

import senet
from senet import DARK, LIGHT, Agent, Batch, Network, Position, Rules
from senet._cli.benchmarks import engine
from senet._play import plies

# A 2 takes the last dark piece, which levels the count.
LAST_CAPTURE = Position([2], [4], rules="bell", captured=(1, 0))


@pytest.mark.pinned
def test_the_signature_of_play(each_kernel):
    assert engine.signature(engine.OTHER_SETS) == engine.OTHER_SIGNATURE


@pytest.mark.parametrize("rules", OTHER_SETS)
@pytest.mark.parametrize(
    ("stronger", "weaker", "games"),
    [
        ("easy", "random", 2000),
        ("normal", "easy", 2000),
        pytest.param("hard", "normal", 2000, marks=pytest.mark.slow),
    ],
)
def test_each_level_beats_the_one_below(rules, stronger, weaker, games):
    games //= 40 if (rules, stronger) == ("course", "hard") else 1  # long games, and a wide lead
    assert senet.match(stronger, weaker, games=games, seed=1, rules=rules).ci95[0] > 0.5


def test_a_matchs_scores_are_those_of_its_games(each_kernel):
    scores = set()
    for _, _, start in mixed_cases(60, seed=12):
        result = senet.match("random", "random", games=6, seed=1, position=start, max_plies=300)
        for number, score in enumerate(result.scores):
            game = result.game(number)
            assert score == (0.5 if game.winner is None else game.winner == number % 2)
            scores.add((score, game.outcome))
    assert {(0, "count"), (0.5, "count"), (1, "count"), (0.5, "ply_cap")} <= scores


def test_afterstates_and_observations_follow_the_plain_model(each_kernel):
    rewards = set()
    for fields, _, start in mixed_cases(120, seed=13, most_pieces=3):
        batch, agent = Batch(4, seed=1, position=start), Agent("random", seed=1)
        for _ in range(6):
            after, rows = batch.afterstates(), batch.observe()
            for lane, (position, roll) in enumerate(
                zip(batch.positions(), batch.roll, strict=True)
            ):
                shares = [
                    position.borne_off(s) / fields["pieces"]
                    for s in (position.turn, position.turn.other)
                ]
                assert rows[lane, 60:].tolist() == pytest.approx(
                    [*shares, *np.eye(5)[min(roll, 5) - 1]]
                )
                states = list(model.moves(fields, state_of(position), int(roll)).values())
                assert after.valid[lane].sum() == len(states)
                expected = senet.features(position_of(state, start.rules) for state in states)
                assert (after.features[lane, : len(states)] == expected).all()
                for column, state in enumerate(states):
                    over = model.is_over(state)
                    winner = model.winner(fields, state) if over else None
                    reward = 0 if winner is None else 1 if winner == position.turn else -1
                    assert (after.terminated[lane, column], after.reward[lane, column]) == (
                        over,
                        reward,
                    )
                    assert after.same_turn[lane, column] == (state[2] == position.turn)
                    rewards.add((over, reward))
            batch.step(agent.choose(batch))
    assert len(rewards) == 4


def test_a_lone_piece_in_the_water_has_two_afterstates():
    start = Position([27], [3], rules=Rules("kendall-water", pieces=1))
    batch = Batch(32, seed=1, position=start)
    assert batch.afterstates().actions.tolist() == [
        [27, -1] if r == 4 else [0, 27] for r in batch.roll
    ]


def test_a_draw_by_count_ends_a_lane_with_no_reward():
    batch = Batch(32, seed=1, position=LAST_CAPTURE, autoreset=False)
    captures = batch.roll == 2
    step = batch.step(np.full(32, 2))
    assert captures.any()
    assert (step.terminated == captures).all()
    assert not np.concatenate([step.reward, step.truncated, batch.roll[captures]]).any()
    assert pickle.loads(pickle.dumps(batch)).positions() == batch.positions()


def test_a_heuristic_is_given_the_true_position():
    def favours_dark(position):
        lead = sum(position.dark) - sum(position.light) + 40 * position.captured(LIGHT)
        return 0.5 + lead / 2000 + 0.1 * (position.turn == DARK)

    agent = Agent(heuristic=favours_dark, depth=2)
    for fields, state, position in mixed_cases(25, seed=14, most_pieces=3):
        expected = model.expectimax(
            fields,
            state,
            2,
            lambda leaf, rules=position.rules: favours_dark(position_of(leaf, rules)),
        )
        assert agent.evaluate(position) == pytest.approx(expected, abs=1e-6)


def test_an_evaluator_does_not_count_captured_pieces_as_borne_off():
    position = Position([2], [9], DARK, "bell", captured=(1, 6))
    assert Agent(evaluator=lambda rows: rows[:, 60]).evaluate(position) == pytest.approx(0.3)


def test_a_draw_is_worth_a_half():
    [(move, value)] = Agent("hard").rank(LAST_CAPTURE, 2)
    assert value == Agent("hard").evaluate(LAST_CAPTURE.after(move)) == 0.5


@pytest.mark.parametrize("rules", ["bell", "shop"])
def test_judged_plies_use_the_dices_odds(rules):
    game, judge = senet.play("easy", "easy", seed=1, rules=rules), Agent("normal")
    rows = plies.of_game(game)
    plies.judge(judge, game.rules, rows, with_luck=True)
    position = game.start
    for row, move in zip(rows, game.history, strict=True):
        assert plies.position_of(row, game.rules) == position
        mean = sum(odds * judge.rank(position, roll)[0][1] for roll, odds in game.rules.rolls)
        assert row["expected"] == pytest.approx(mean, abs=1e-6)
        position = position.after(move)


@pytest.mark.parametrize("rules", [*OTHER_SETS, Rules(pieces=8), Rules(again=[1])], ids=str)
def test_a_classic_network_is_not_lent_to_rules_that_it_cannot_read(rules):
    start, network = Position.start(rules), Network.shipped()
    general = Agent(evaluator=Network.shipped(rules), depth=1)
    assert Agent("expert", depth=1, learn=False).rank(start, 3) == general.rank(start, 3)
    for call in (lambda: network.evaluate(start), lambda: Agent(evaluator=network)(start, 3)):
        with pytest.raises(ValueError, match=r"cannot read .*Network\.shipped\(rules\)"):
            call()
