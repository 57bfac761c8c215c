"""The manual's recipe for returns gives each chooser's result."""

import re

import numpy as np
import pytest
from support import ROOT

import senet

PAGE = (ROOT / "docs" / "reinforcement-learning.md").read_text("utf-8")


@pytest.mark.parametrize("skip_forced", [False, True])
@pytest.mark.parametrize("name", ["standard", "bell", "course"])
def test_returns_are_the_results_of_the_sides_that_chose(name, skip_forced):
    recipe = {"np": np}
    exec(re.search(r"def return_of.*?(?=```)", PAGE, re.DOTALL)[0], recipe)
    rules, agent = senet.Rules(name, pieces=2), senet.Agent("random", seed=1)
    batch = senet.Batch(64, seed=1, rules=rules, skip_forced=skip_forced, autoreset=False)
    steps = []
    while not batch.is_over.all():
        steps.append((~batch.is_over, batch.turn, batch.step(agent.choose(batch))))
    winners = [position.winner for position in batch.positions()]
    for_light = np.array([0 if side is None else 1 - 2 * side for side in winners])

    later = np.zeros(64)
    for was_playing, chooser, step in reversed(steps):
        later = recipe["return_of"](step, later)
        assert np.array_equal(later[was_playing], (for_light * (1 - 2 * chooser))[was_playing])
    has_lost_at_once = any((step.reward < 0).any() for *_, step in steps)
    assert has_lost_at_once or not skip_forced
