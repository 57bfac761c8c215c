"""The page offers to learn house rules, plays by what it has learned, and remembers that.

tests/play/test_learning.py shows that a whole run gives Python's weights. Here a run is cut short.
"""

import base64

import pytest
from support.browser import until

import senet
from senet import _core
from senet._networks import file_format
from senet._web import sources
from senet._web.page import game_page

pytestmark = pytest.mark.slow

TEXT, RULES = "standard hit=start", senet.Rules(hit="start")
START = senet.Position([3, 10, 20, 26], [1, 12, 13, 22], rules=RULES)

CUT_SHORT = """const wholeEngine = WebAssembly.instantiate;
WebAssembly.instantiate = async (...values) => {
  const { exports } = await wholeEngine(...values);
  const learning_step = () => {
    const done = exports.learning_step();
    return done > 0.01 ? 1 : done;
  };
  return { exports: { ...exports, learning_step } };
};"""
STORED = """const done = (asked) => new Promise((ok) => asked.onsuccess = () => ok(asked.result));
const database = await done(indexedDB.open("senet"));
return await done(database.transaction("networks").objectStore("networks").getAll());"""


def values_of(agent):
    return [f"{agent.rank(START, roll)[0][1]:.1%}" for roll, _ in RULES.rolls]


def shown(page):
    return page.read("all('.rolls button :last-child').map((cell) => cell.textContent)")


def is_offered(page):
    return page.read("!all('.learning')[0].hidden")


def test_the_game_goes_on_while_the_expert_learns_until_it_is_stopped(visit):
    assert not is_offered(visit("opponent=expert&side=dark&pace=0"))
    page = visit(f"rules={TEXT}&position={START}&opponent=expert&roll=2&pace=0")
    until(lambda: is_offered(page))
    page.choose("Learn these rules")
    until(lambda: page.read("all('.learning progress')[0].value"))
    page.click('[data-area="3"]')
    assert senet.Game.from_record(page.record()).history[1:]
    page.choose("Stop")
    assert "knows these rules only roughly" in page.text(".learning")


def test_what_was_learned_is_used_and_remembered(visit, driver, folder, monkeypatch):
    bundle = sources.bundle
    monkeypatch.setattr(
        sources, "bundle", lambda host: CUT_SHORT * (host == "worker") + bundle(host)
    )
    (folder / "brief.html").write_text(game_page(senet.Rules()), "utf-8")
    address = f"rules={TEXT}&position={START}"
    page = visit(f"{address}&tab=analysis", "brief.html")
    rough = shown(page)
    assert rough == values_of(senet.Agent(learn=False))
    page.choose("Learn these rules")
    page.says("will remember them")

    [stored] = driver.execute_script(STORED)
    weights = file_format._unpack(base64.b64decode(stored["packed"]), _core.GENERAL_WEIGHTS)
    learned = senet.Network._of(RULES, b"1", weights)
    monkeypatch.setattr(senet.Network, "learned", lambda _rules: learned)
    expert = senet.Agent()
    until(lambda: shown(page) == values_of(expert) != rough)
    page.reload()
    assert (shown(page), is_offered(page)) == (values_of(expert), False)
    page = visit(f"{address}&roll=2&opponent=expert&side=dark&pace=0", "brief.html")
    assert senet.Game.from_record(page.record()).history[0] == expert(START, 2)
