"""The page's expert learns house rules, remembers them, and then makes Python's moves."""

import pytest
from support.browser import until

import senet

pytestmark = pytest.mark.slow

TEXT, RULES = "standard hit=start", senet.Rules(hit="start")
START = senet.Position([3, 10, 20, 26], [1, 12, 13, 22], rules=RULES)


def values_of(agent):
    return [f"{agent.rank(START, roll)[0][1]:.1%}" for roll, _ in RULES.rolls]


def test_learning_is_offered_can_be_stopped_and_is_remembered(visit, full_learning):
    def shown():
        return page.read("all('.rolls button :last-child').map((cell) => cell.textContent)")

    def is_offered():
        return page.read("!all('.learning')[0].hidden")

    page = visit(f"rules={TEXT}&opponent=expert&side=dark&pace=0")
    until(is_offered)
    page.choose("Learn these rules")
    until(lambda: page.read("all('.learning progress')[0].value"))
    page.click("[data-do=primary]")  # the game goes on meanwhile
    page.choose("Stop")
    assert "knows these rules only roughly" in page.text(".learning")

    page = visit(f"rules={TEXT}&position={START}&tab=analysis")
    rough = values_of(senet.Agent(learn=False))
    assert shown() == rough
    page.choose("Learn these rules")
    learned = values_of(senet.Agent(evaluator=senet.Network.learned(RULES)))
    until(lambda: "will remember them" in page.text(".notice"), 3000)
    until(lambda: shown() == learned)
    assert learned != rough

    page.reload()
    assert (shown(), is_offered()) == (learned, False)
    page = visit(f"rules={TEXT}&position={START}&roll=2&opponent=expert&side=dark&pace=0")
    assert senet.Game.from_record(page.record()).history[0] == senet.Agent()(START, 2)
