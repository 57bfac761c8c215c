"""`Agent(heuristic=...)`, against the expectiminimax of the manual."""

import runpy

import pytest
from support import ROOT, mixed_cases

import senet

EXAMPLE = runpy.run_path(str(ROOT / "docs" / "examples" / "expectiminimax.py"))


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_the_search_gives_a_plain_expectiminimaxs_values(depth):
    agent, compared = senet.Agent(heuristic=EXAMPLE["heuristic"], depth=depth), 0
    for _, _, position in mixed_cases(40, seed=depth, most_pieces=4):
        for roll, _ in position.rules.rolls if not position.is_over else ():
            for move, value in agent.rank(position, roll):
                assert value == pytest.approx(EXAMPLE["worth"](position, move, depth), abs=1e-5)
                compared += 1
    assert compared > 100


def test_it_plays_as_any_agent_and_its_errors_come_through():
    agent = senet.Agent(heuristic=EXAMPLE["heuristic"], depth=0)
    assert senet.match(agent, "random", games=4, seed=1, judge=True).games == 4
    with pytest.raises(ValueError, match="from 0 to 1"):
        senet.Agent(heuristic=lambda position: 12)(senet.Position.start(), 1)
    with pytest.raises(ZeroDivisionError):
        senet.Agent(heuristic=lambda position: 1 / 0)(senet.Position.start(), 1)
    with pytest.raises((TypeError, ValueError), match="heuristic"):
        senet.Agent(heuristic=len, evaluator=len)
