"""`senet web`'s page and a saved review, opened from disk in real browsers."""

import importlib.util
from pathlib import Path

import pytest
from support.browser import Keys, Page, Select, firefox, resize, until, webkit

import senet
from senet import Game
from senet._judging.explain import explain

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def near_the_end(rules="standard"):
    return f"rules={rules}&position={senet.Position([24, 25], [22, 23], rules=rules)}"


def assert_as_in_python(game, agent, seed):
    position = game.start
    assert (game.seed, game.is_over) == (seed.encode(), True)
    for move in game.history:
        if position.turn == senet.DARK and len(position.legal_moves(move.roll)) > 1:
            assert move == agent(position, move.roll)
        position = position.after(move)


@pytest.mark.parametrize(
    ("means", "rules", "level", "theme"),
    [
        ("mouse", "standard", "expert", "light"),
        ("touch", "bell", "easy", "dark"),
        ("keys", "kendall-water", "hard", "dark"),
    ],
)
def test_a_game_to_its_end(visit, means, rules, level, theme):
    page = visit(f"{near_the_end(rules)}&opponent={level}&seed=2&pace=0&theme={theme}")
    assert_as_in_python(page.play_out(means), senet.Agent(level, seed="2"), "2")
    assert page.read("[root.dataset.theme, all('.moves li').length]") == [
        theme,
        len(Game.from_record(page.record()).history),
    ]


@pytest.mark.parametrize("browser", [firefox, webkit])
def test_a_game_and_its_review_in_other_browsers(browser, folder):
    with browser() as driver:
        address = f"{near_the_end()}&opponent=expert&seed=2&pace=0"
        page = Page(driver, f"{(folder / 'senet.html').as_uri()}#{address}")
        page.click("[data-do=primary]")
        page.reload()
        assert_as_in_python(page.play_out("keys"), senet.Agent(), "2")
        page.click("[data-do=primary]")
        until(lambda: page.phase == "review")
        style = "getComputedStyle(all('.board')[0])"
        assert page.read(f"{style}.userSelect ?? {style}.webkitUserSelect") == "none"


def test_a_users_network_is_the_opponent_of_its_page(visit, command, folder):
    network = senet.Network.shipped("long")
    network.save(folder / "My Best.net")
    assert (
        command("web", "--opponent", folder / "My Best.net", "--out", folder / "own.html")[0] == 0
    )
    visit("seed=1")  # a stored game against another opponent
    visit("").driver.execute_script("sessionStorage.clear()")
    page = visit("", "own.html")
    assert "[rules long]" in page.record()
    assert "My-best.net" in page.text(".picture")

    start = senet.Position([24, 25], [18, 22, 23], rules="long")
    page = visit(f"position={start}&seed=2&pace=0", "own.html")
    assert_as_in_python(page.play_out("keys"), senet.Agent(evaluator=network), "2")
    assert visit("rules=bell&opponent=my-best.net", "own.html").says("unknown opponent")


def test_throwing_by_itself_leaves_only_the_choices(visit):
    page = visit("rules=standard pieces=2&seed=5&pace=0")
    clicks, phase = 0, page.click("[data-switch=auto_throw]")
    while phase != "over":
        houses = page.glowing()
        assert len(houses) > 1
        clicks, phase = clicks + 1, page.click(f'[data-area="{houses[0]}"]')
    assert clicks == senet.review(Game.from_record(page.record()), "easy").totals[0].choices


def test_a_game_survives_a_reload_a_new_game_and_a_link(visit):
    page = visit("seed=1&pace=0&opponent=hard")
    page.click("[data-do=primary]")
    page.click(f'[data-area="{page.glowing()[0]}"]')
    record = page.record()
    page.reload()
    assert page.record() == record != Game(seed=1).to_record()

    whole, position, _ = page.links()
    page["[data-panel=setup]"].click()
    Select(page["[name=set]"]).select_by_value("skyruk")
    page.click("[type=submit]")
    assert "[rules skyruk]" in page.record()
    page.choose("Back to it")
    assert page.record() == record
    assert visit("").record() == record
    start = Game.from_record(visit(position).record()).start
    assert start == Game.from_record(record).position
    assert visit(whole).record() == record


def test_what_is_damaged_gets_a_message_and_loses_nothing(visit, driver, folder):
    record = visit("seed=1").record()
    page = visit(f"opponent={MARKUP}")
    assert (page.says(MARKUP), page.record()) == (True, record)
    (folder / "bad.senet").write_text(f"{record}{MARKUP}\n")
    page["[type=file]"].send_keys(str(folder / "bad.senet"))
    assert (page.says("line 5"), page.says(MARKUP), page.record()) == (True, True, record)

    driver.execute_script("sessionStorage.setItem('senet.game', arguments[0])", record + MARKUP)
    page.reload()
    assert page.says(MARKUP)
    assert not page.read("all('img').length")
    page.choose("Download it")
    kept = folder / "damaged.senet"
    until(lambda: kept.exists() and kept.read_text() == record + MARKUP)


def test_a_site_that_forbids_workers_gets_a_message_and_no_endless_wait(visit, driver, folder):
    policy = """<meta http-equiv="Content-Security-Policy" content="worker-src 'none'"><title>"""
    text = (folder / "senet.html").read_text("utf-8").replace("<title>", policy, 1)
    (folder / "strict.html").write_text(text, "utf-8")
    page = visit("side=dark&roll=1&pace=0", "strict.html")
    assert page.phase == "stuck"
    page.says("did not start the worker")
    driver.get_log("browser")  # which has the browser's own complaint


def test_a_house_a_hint_a_warning_and_a_resignation(visit):
    position = senet.Position([21, 26], [19, 22])
    page = visit(f"position={position}&roll=1&opponent=human")
    page['[data-area="28"]'].click()
    assert page.says("A 3 bears the piece off")
    page.click("[data-do=hint]")
    assert page.says(explain(position, 26, roll=1).reasons[0])
    page.click("[data-switch=warn_blunders]")
    page.click('[data-area="26"]')
    assert page.says("Are you sure?")
    assert not Game.from_record(page.record()).history
    page.choose("Play it anyway")
    assert str(Game.from_record(page.record()).history[0]) == "26-15"
    page["[data-do=resign]"].click()
    page.choose("Yes, resign")
    assert page.record().endswith("[result dark resign]\n")

    page.click("[data-tab=puzzles]")
    page.choose("My mistakes (1)")
    assert page.says("You went wrong here")
    page.click('[data-area="21"]')
    assert page.says("Well played")
    assert "My mistakes (0)" in page.text(".extras")


def test_a_saved_review_steps_and_lets_one_try_again(reviewed):
    review, page = reviewed
    game = senet.play("easy", "easy", seed=1)
    assert page.record() == game.to_record()
    for totals in review.totals.values():
        assert f"{abs(100 * totals.luck):.1f}{100 * totals.error:.1f}" in page.text(".totals")
    [worst] = review.worst(1)
    page.click(f".moves li:nth-child({worst.ply})")
    assert page.says(f"blunder: {100 * worst.error:.1f} points")
    page.choose("Try again")
    page.click(f'[data-area="{worst.move.source}"]')
    assert page.says("Not quite")
    page.click("[data-do=primary]")
    page.click(f'[data-area="{worst.best_move.source}"]')
    assert page.says("Well played")
    page.click("[data-do=primary]")
    page.press(Keys.RIGHT)
    assert page.text(".count") == f"{worst.ply + 1} / {len(game.history)}"
    assert page.text(".moves [aria-current] .number") == str(worst.ply + 1)


def test_the_tutorial(visit):
    page = visit("seed=1")
    page.choose("New to Senet")
    page.click("[data-area=sticks]")
    for house in (10, 9, 11, 13, 16, 23, 21, 28):
        page.click(f'[data-area="{house}"]')
        assert page.says("Well played")
        page.click("[data-do=primary]")
    assert page.read("root.dataset.mode") == "play"


def test_everything_fits_a_laptop_and_a_house_fits_a_finger(visit, driver):
    resize(driver, 1366, 650)  # 768, less the browser's own bars
    page = visit("seed=1")
    scrolled = "const { scrollWidth: w, scrollHeight: h } = document.documentElement; return [w, h]"
    assert driver.execute_script(scrolled) == [1366, 650]
    resize(driver, 390, 844)
    assert page.read("all('[data-area]')[0].getBoundingClientRect().width") >= 34
    assert driver.execute_script(scrolled)[0] == 390


@pytest.mark.parametrize("size", [(844, 390), (750, 340), (667, 375), (932, 430)])
def test_a_phone_held_sideways_shows_the_board_and_throw(visit, driver, size):
    resize(driver, *size)
    page = visit("seed=1")
    assert all(map(page.is_in_view, [".board", "[data-do=primary]", ".status"]))
    assert page.read("all('[data-area]')[0].getBoundingClientRect().width") >= 34
    assert driver.execute_script("return document.documentElement.scrollWidth") <= size[0]


@pytest.fixture
def reviewed(visit, folder):
    """A saved review, opened."""
    review = senet.review(senet.play("easy", "easy", seed=1), "hard")
    review.save(folder / "review.html")
    return review, visit("", "review.html")


@pytest.mark.parametrize("size", [(390, 664), (844, 390)])
def test_on_a_phone_a_review_keeps_the_board_in_view(reviewed, driver, size):
    review, page = reviewed
    resize(driver, *size)
    [worst] = review.worst(1)
    assert page.says(f"move {worst.ply} ({worst.move})")
    page.choose("Worst mistake")
    assert page.text(".count").startswith(f"{worst.ply} /")
    driver.execute_script("scrollTo(0, document.documentElement.scrollHeight)")
    assert driver.execute_script("return scrollY") > 100
    assert page.is_in_view(".board")


def test_a_finger_scrolls_over_the_chart_and_drags_along_it(reviewed, driver):
    review, page = reviewed
    resize(driver, 390, 664)
    page.swipe(".chart", 3, -120)
    assert page.text(".count").startswith("0 /")
    page.swipe(".chart", 90, 0)
    assert int(page.text(".count").split()[0]) == pytest.approx(0.74 * len(review.plies), rel=0.05)


@pytest.mark.parametrize("pointer", ["mouse", "touch"])
def test_a_piece_is_dragged_to_its_ring_and_nowhere_else(visit, pointer):
    page = visit(f"position={senet.Position([10, 20], [1, 12])}&roll=2&opponent=human")
    before = page.pieces()
    page.drag(10, 5, pointer)
    assert page.says("that piece has one move: 10 to 12")
    page.drag(10, 10, pointer)
    assert (page.pieces(), Game.from_record(page.record()).history) == (before, ())
    page.answer(lambda: page.drag(10, 12, pointer))
    assert [str(move) for move in Game.from_record(page.record()).history] == ["10-12"]


def test_the_focus_is_drawn_under_a_values_label(visit):
    page = visit(f"position={senet.Position([10, 20], [1, 12])}&roll=2&opponent=human")
    page.press("h")
    page.keys(Keys.RIGHT)
    assert page.read("all('.glow.focused, .value').map((each) => each.classList[0])") == [
        "glow",
        "value",
        "value",
    ]
    assert page.read("getComputedStyle(all('.areas :focus')[0]).outlineStyle") == "none"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_on_any_screen(visit, driver, theme):
    if not (package := importlib.util.find_spec("axe_playwright_python")):
        pytest.skip("needs axe-core, which axe-playwright-python carries")
    page = visit(f"position={senet.Position([21, 26], [19, 22])}&roll=1&pace=60&theme={theme}")
    driver.execute_script(Path(package.origin).with_name("axe.min.js").read_text("utf-8"))
    audit = "return (await axe.run()).violations.map((v) => [v.id, v.nodes.map((n) => n.html)])"
    panels = [f"[data-panel={name}]" for name in ("rules", "games", "share", "setup")]
    tabs = [f"[data-tab={name}]" for name in ("review", "puzzles", "learn", "analysis")]
    for selector in ["[data-do=hint]", '[data-area="26"]', *tabs, "[data-do=edit]", *panels]:
        if selector in panels:
            page.keys(Keys.ESCAPE)
            page[selector].click()
            page.read("all('details')[0].open = true")
        else:
            page.click(selector)
        assert driver.execute_script(audit) == [], selector
