"""The page offers to learn house rules, plays by what it has learned, and remembers that.

Here the page and Python are both given a short run, in place of the whole one.
"""

import pytest
from support.browser import until

import senet
from senet import _core
from senet._web import sources
from senet._web.page import game_page

pytestmark = pytest.mark.slow

TEXT, RULES = "standard hit=start", senet.Rules(hit="start")
START = senet.Position([3, 10, 20, 26], [1, 12, 13, 22], rules=RULES)

POSITIONS = 20_000
CUT_SHORT = f"""const wholeEngine = WebAssembly.instantiate;
WebAssembly.instantiate = async (...values) => {{
  const {{ exports }} = await wholeEngine(...values);
  return {{ exports: {{ ...exports, first_use_positions: () => {POSITIONS} }} }};
}};"""


@pytest.fixture
def short_runs(monkeypatch, empty_cache):
    bundle, plan = sources.bundle, _core.first_use_plan
    monkeypatch.setattr(
        sources, "bundle", lambda host: CUT_SHORT * (host == "worker") + bundle(host)
    )
    monkeypatch.setattr(_core, "first_use_plan", lambda rules: (POSITIONS, *plan(rules)[1:]))


def values_of(agent):
    return [f"{agent.rank(START, roll)[0][1]:.1%}" for roll, _ in RULES.rolls]


def shown(page):
    return page.read("all('.rolls button :last-child').map((cell) => cell.textContent)")


def is_offered(page):
    return page.read("all('.learning button')[0].checkVisibility()")


def about_the_expert(page):
    page["[data-panel=rules]"].click()
    return page.text(".paragraphs div:last-child p")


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


def test_what_was_learned_is_used_and_remembered(visit, folder, short_runs):
    (folder / "brief.html").write_text(game_page(senet.Rules()), "utf-8")
    address, expert = f"rules={TEXT}&position={START}", senet.Agent()
    page = visit(f"{address}&tab=analysis", "brief.html")
    rough = shown(page)
    assert rough == values_of(senet.Agent(learn=False))
    page.choose("Learn these rules")
    page.says("will remember them. The expert makes the same moves as in Python.")
    until(lambda: shown(page) == values_of(expert) != rough)
    page.reload()
    assert (shown(page), is_offered(page)) == (values_of(expert), False)
    page = visit(f"{address}&roll=2&opponent=expert&side=dark&pace=0", "brief.html")
    assert senet.Game.from_record(page.record()).history[0] == expert(START, 2)


def test_a_review_is_weighed_again_once_the_rules_are_learned(visit, folder, short_runs):
    (folder / "brief.html").write_text(game_page(senet.Rules()), "utf-8")
    page = visit(f"rules={TEXT}&position={START}&roll=2&opponent=human", "brief.html")
    page.click('[data-area="3"]')
    page.click("[data-tab=review]")
    page.says("These values are rough")
    rough = page.text(".totals")
    page.choose("Learn these rules")
    page.says("will remember them")
    luck = senet.review(senet.Game.from_record(page.record())).totals[senet.LIGHT].luck
    assert f"{abs(100 * luck):.1f}" in page.text(".totals") != rough


def test_a_page_that_is_made_for_house_rules_knows_them_at_once(visit, folder, short_runs):
    (folder / "house.html").write_text(game_page(RULES), "utf-8")
    page = visit(f"position={START}&tab=analysis", "house.html")
    assert shown(page) == values_of(senet.Agent()) != values_of(senet.Agent(learn=False))
    assert not is_offered(page)
    assert about_the_expert(page).endswith("The expert makes the same moves as in Python.")


def test_the_page_says_where_its_expert_is_not_pythons(visit):
    assert "stronger network for shop" in about_the_expert(visit("rules=shop&tab=analysis"))
    assert "solve so small" in about_the_expert(visit(f"rules={TEXT} pieces=3&tab=analysis"))


def test_endless_rules_are_named_and_not_offered(visit):
    page = visit("rules=course clear_second_row=1&opponent=expert")
    until(lambda: "Games do not seem to end" in page[".learning"].text)
    assert not is_offered(page)
