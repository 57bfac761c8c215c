"""`Agent.playout`, and a heuristic's `bounds`."""

import math

import numpy as np
import pytest
from support import copies

import senet
from senet import Agent, Position, Rules

ENDING = Position([22, 26], [24, 25], "dark", Rules(pieces=2))


@pytest.mark.parametrize("level", ["random", "normal"])
@pytest.mark.parametrize("rules", ["standard", "course", "bell"])
@pytest.mark.parametrize("side", [senet.LIGHT, senet.DARK])
def test_playouts_score_as_a_match_does(level, rules, side):
    position = Position([20, 24], [23, 26], side, Rules(rules, pieces=2))
    light = senet.match(level, level, position=position, games=20_000, seed=1).light_win_rate
    expected, agent = light if side is senet.LIGHT else 1 - light, Agent(level, seed=1)
    singly = [agent.playout(position) for _ in range(5000)]
    assert set(singly) <= {0, 0.5, 1}
    assert np.mean(singly) == pytest.approx(expected, abs=0.025)
    assert agent.playout(position, games=5001) == pytest.approx(expected, abs=0.025)


def test_playouts_follow_the_seed_and_differ_from_call_to_call():
    def scores(agent):
        return [agent.playout(ENDING, games) for games in (1, 5, 99, 99, 99, 99)]

    agent = Agent("random", seed=2)
    assert scores(agent) == scores(Agent("random", seed=2)) != scores(Agent("random", seed=3))
    later = [scores(twin) for twin in copies(agent)]
    assert later == [scores(agent)] * len(later)
    assert len(set(later[0][2:])) > 1


def test_a_subclass_plays_out_by_its_own_call():
    asked = []

    class Spy(Agent):
        def __call__(self, position, roll):
            asked.append(position)
            return position.legal_moves(roll)[0]

    spy = Spy("random", seed=1)
    assert {spy.playout(ENDING) for _ in range(20)} == {0, 1}
    assert {position.turn for position in asked} == {senet.LIGHT, senet.DARK}


def test_a_finished_game_is_worth_its_result_and_bad_arguments_are_refused():
    agent = Agent("random")
    assert agent.playout(Position([], [3])) == 1
    with pytest.raises(ValueError, match="games"):
        agent.playout(ENDING, games=0)
    with pytest.raises(TypeError, match="Position"):
        agent.playout(senet.Game())
    with pytest.raises(ZeroDivisionError):
        Agent(heuristic=lambda position: 1 / 0).playout(Position.start(), 50)


def lead(position):
    light = sum(position.light) - sum(position.dark)
    return light if position.turn is senet.LIGHT else -light


def test_bounds_put_a_heuristic_on_the_scale_of_values():
    scaled = Agent(heuristic=lambda position: (lead(position) + 100) / 400, depth=2)
    agent = Agent(heuristic=lead, bounds=(-100, 300), depth=2)
    for each in (agent, *copies(agent)):
        assert each.rank(ENDING, 2) == scaled.rank(ENDING, 2)
        assert each.bounds == (-100, 300)
    assert repr(agent) == "Agent(heuristic=lead, depth=2, bounds=(-100, 300))"
    assert senet.play(agent, "easy", position=ENDING).outcome == "home"
    assert scaled.bounds is None
    model = Agent(evaluator=lambda rows: np.full(len(rows), -0.5), bounds=[-1, 1])
    assert model.evaluate(ENDING) == 0.25


def test_a_value_beyond_the_bounds_is_refused_and_names_them():
    with pytest.raises(ValueError, match=r"from 0 to 1.*gave 12 .*bounds=\(lost, won\)"):
        Agent(heuristic=lambda position: 12).evaluate(ENDING)
    with pytest.raises(ValueError, match="from -5 to 5"):
        Agent(heuristic=lambda position: 12, bounds=(-5, 5)).evaluate(ENDING)


@pytest.mark.parametrize(
    "bounds", [(1, 1), (1, 0), (0, math.inf), (math.nan, 1), (0, 10**400), (1,), (1, 2, 3)]
)
def test_bad_bounds_are_refused(bounds):
    with pytest.raises(ValueError, match="bounds"):
        Agent(heuristic=lead, bounds=bounds)


def test_bounds_need_numbers_and_a_function():
    for bounds in (5, "01", (None, 1), (False, True)):
        with pytest.raises(TypeError, match="bounds"):
            Agent(heuristic=lead, bounds=bounds)
    with pytest.raises(ValueError, match="bounds is for"):
        Agent("hard", bounds=(-1, 1))
