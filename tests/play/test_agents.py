import collections
import csv
import gzip
import itertools
import time

import numpy as np
import pytest
from support import (
    CLASSIC_SETS,
    DATA,
    PINNED_LEVELS,
    copies,
    mixed_cases,
    model,
    position_of,
    progress_model,
    reason_for,
)

import senet
from senet import Agent, Game, Position
from senet._cli.benchmarks.engine import SIGNATURE, signature


@pytest.mark.pinned
def test_the_fixed_levels_play_as_they_always_have(each_kernel):
    assert signature() == SIGNATURE


def test_each_level_gives_away_less_than_the_one_below():
    with gzip.open(DATA / "decisions-standard-sample.csv.gz", "rt") as file:
        rows = list(csv.DictReader(file))
    lost = dict.fromkeys(PINNED_LEVELS, 0.0)
    agents = {level: Agent(level, seed=0) for level in PINNED_LEVELS}
    for row in rows:
        values = {int(o): float(v) for o, v in (pair.split(":") for pair in row["values"].split())}
        for level, agent in agents.items():
            move = agent(Position.parse(row["position"]), int(row["roll"]))
            lost[level] += max(values.values()) - values[move.source]
    points = [100 * total / len({row["game"] for row in rows}) / 2 for total in lost.values()]
    assert points[-1] <= 7
    assert all(weaker - stronger >= 4 for weaker, stronger in itertools.pairwise(points))


@pytest.mark.slow
@pytest.mark.parametrize("rules", [*CLASSIC_SETS, senet.Rules(protection=False)], ids=str)
def test_hard_beats_normal_under_other_rules(rules):
    assert senet.match("hard", "normal", games=600, seed=1, rules=rules).ci95[0] > 0.5


@pytest.mark.parametrize("depth", [0, 1, 2, 3])
def test_the_search_equals_plain_expectimax(depth, each_kernel):
    static, agent = Agent("hard", depth=0), Agent("hard", depth=depth)
    cases = mixed_cases(120 // (depth + 1) ** 3 + 8, seed=depth, most_pieces=[10, 10, 7, 3][depth])
    for place, (fields, state, position) in enumerate(cases):
        roll, _ = position.rules.rolls[place % len(position.rules.rolls)]

        def leaf(state, rules=position.rules):
            return static.evaluate(position_of(state, rules))

        ranked = {str(move): value for move, value in agent.rank(position, roll)}
        assert ranked == pytest.approx(
            model.move_values(fields, state, roll, depth, leaf), abs=1e-6
        )
        expected = model.expectimax(fields, state, depth, leaf)
        assert agent.evaluate(position) == pytest.approx(expected, abs=1e-6)


def test_a_search_too_big_for_one_batch_is_the_average_of_smaller_ones():
    position = Position.start("long")
    expected = sum(
        chance * Agent("hard", depth=4).rank(position, roll)[0][1]
        for roll, chance in position.rules.rolls
    )
    assert Agent("hard", depth=5).evaluate(position) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("level", senet.LEVELS)
def test_rank_and_choice_under_any_rules(level):
    # The expert ranks at depth 2.
    agent = Agent(level, depth=2, learn=False) if level == "expert" else Agent(level, seed=1)
    for place, (_, _, position) in enumerate(mixed_cases(150, seed=8)):
        roll, _ = position.rules.rolls[place % len(position.rules.rolls)]
        moves, values = zip(*agent.rank(position, roll), strict=True)
        assert sorted(moves, key=int) == list(position.legal_moves(roll))
        assert list(values) == sorted(values, reverse=True)
        assert 0 <= values[-1] <= values[0] <= 1
        choice = agent(position, roll)
        if level == "expert" and choice != moves[0]:  # only to play on from an even standoff
            bests = [agent.rank(position, each)[0][1] for each, _ in position.rules.rolls]
            assert abs(values[0] - 0.5) < 0.015
            assert max(bests) - min(bests) < 0.001
            assert values[0] - values[moves.index(choice)] <= 0.005
            choice = Agent(evaluator=senet.Network.shipped(position.rules), depth=2)(position, roll)
        assert choice in (moves if level in ("random", "easy") else moves[:1])


def test_random_is_even_and_easy_is_half_normal():
    start = Position.start()
    best = Agent("normal")(start, 3)
    for level, share in (("random", 0.2), ("easy", 0.6)):
        agent = Agent(level, seed=1)
        counts = collections.Counter(agent(start, 3) for _ in range(5000))
        assert counts.pop(best) / 5000 == pytest.approx(share, abs=0.025)
        assert [n / 5000 for n in counts.values()] == pytest.approx([(1 - share) / 4] * 4, abs=0.02)


@pytest.mark.parametrize(
    ("light", "dark", "roll", "move"),
    [
        ([5, 6, 16, 26], [1], 1, "16-17"),
        ([5, 12, 14], [1], 1, "12-13"),
        ([5, 12], [15], 3, "12-15"),
        ([5, 12], [1], 3, "5-8"),
    ],
    ids=["stays dry", "pairs", "swaps", "brings up the rear"],
)
def test_normals_rules_of_thumb(light, dark, roll, move):
    assert str(Agent("normal")(Position(light, dark), roll)) == move


def test_a_seed_repeats_and_a_copy_carries_on():
    def draws(agent):
        return [agent(Position.start(), 1) for _ in range(30)]

    agent = Agent("random")
    assert draws(agent) == draws(Agent("random", seed=agent.seed)) != draws(Agent("random"))
    twins = list(copies(agent))
    expected = draws(agent)
    assert all(draws(twin) == expected for twin in twins)


def test_choose_takes_a_game():
    game, agent = Game(seed=4), Agent("hard")
    assert agent.choose(game) == agent(game.position, game.roll)
    assert reason_for(agent.choose, Game(rolls=[])) == "no_roll"
    game.resign()
    assert reason_for(agent.choose, game) == "game_over"


def test_a_finished_position():
    agent, position = Agent("hard"), Position([], [1])
    assert (agent.evaluate(position), agent.rank(position, 1)) == (1, [])
    assert reason_for(agent, position, 1) == "game_over"


def test_a_time_limit_gives_the_values_of_a_finished_depth():
    def slow(rows):
        time.sleep(0.01)
        return progress_model(rows)

    start = Position.start()
    by_depth = [Agent(evaluator=progress_model, depth=d).rank(start, 3) for d in range(6)]
    assert Agent(evaluator=slow, time_limit=1e-6).rank(start, 3) == by_depth[0]
    assert Agent(evaluator=slow, time_limit=0.05).rank(start, 3) in by_depth
    assert Agent(evaluator=slow, time_limit=100, depth=2).rank(start, 3) == by_depth[2]


def test_attributes_and_repr():
    agent = Agent("hard", depth=2, seed=5)
    assert (agent.level, agent.depth, agent.seed, agent.evaluator) == ("hard", 2, b"5", None)
    assert repr(agent) == "Agent('hard', depth=2)"
    assert repr(Agent("normal", time_limit=np.float32(0.5))) == "Agent('normal', time_limit=0.5)"
    assert repr(Agent(evaluator=progress_model)) == "Agent(evaluator=progress_model)"
    assert Agent().level == senet.LEVELS[-1]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Agent("hrad"), ValueError, "did you mean 'hard'"),
        (lambda: Agent(len), TypeError, "a str .* as evaluator="),
        (lambda: Agent(depth=17), ValueError, "from 0 to 16"),
        (lambda: Agent(depth=True), TypeError, "not bool"),
        (lambda: Agent(time_limit=0), ValueError, "above 0"),
        (lambda: Agent(time_limit=float("nan")), ValueError, "above 0"),
        (lambda: Agent(time_limit=10**400), ValueError, "finite"),
        (lambda: Agent(time_limit="1"), TypeError, "seconds"),
        (lambda: Agent("hard", evaluator=len), ValueError, "not both"),
        (lambda: Agent(evaluator=5), TypeError, "a callable"),
        (lambda: Agent("easy")(Game(), 1), TypeError, "game.position"),
        (lambda: Agent("easy")(Position.start(), 0), ValueError, "a throw of 0"),
        (lambda: Agent("easy").choose(Position.start()), TypeError, "a Game or a Batch"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("name", ["hard:1", "mine.net", "subs/ann"])
def test_a_name_that_the_commands_take_points_to_load_bot(name):
    with pytest.raises(ValueError, match=r"not a level.*depth.*load_bot"):
        senet.regret(name)
    with pytest.raises(ValueError, match=r"did you mean 'hard'.*expert\)$"):
        Agent("hart")
