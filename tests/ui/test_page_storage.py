"""What the page keeps and shares: the game in progress, past games, mistakes and links."""

import json
from urllib.parse import parse_qs

import pytest
from support import DATA
from support.browser import Keys, until

import senet
from senet import Game, Position

pytestmark = pytest.mark.slow

# What a browser held, and what Share gave, after two games in the page of release 0.3.0.
SAMPLES = json.loads((DATA / "page-v1.json").read_text("utf-8"))


def make_a_choice(page):
    while page.phase == "throw" or len(page.glowing()) < 2:
        page.click("[data-do=primary]")
    page.click(f'[data-area="{page.glowing()[0]}"]')
    return page.record()


def past_games(page):
    page["[data-panel=games]"].click()
    entries = page.read("all('.past li').map((entry) => entry.textContent)")
    page.keys(Keys.ESCAPE)
    return entries


def reopen(page, index, words):
    page["[data-panel=games]"].click()
    buttons = f"[...all('.past li')[{index}].querySelectorAll('button')]"
    page.answer(page.read(f"{buttons}.find((each) => each.textContent == '{words}')").click)


def store(driver, folder, **storages):
    driver.get(folder.as_uri())
    for kind, items in storages.items():
        driver.execute_script(f"Object.assign({kind}, arguments[0])", items)


@pytest.mark.parametrize("sample", SAMPLES, ids=["standard", "house rules"])
def test_what_an_earlier_release_stored_and_shared_opens(visit, driver, folder, sample):
    record, local, session = sample["record"], sample["localStorage"], sample["sessionStorage"]
    store(driver, folder, localStorage=local, sessionStorage=session)
    page = visit(session["senet.address"].removeprefix("#"))
    assert page.record() == record
    assert page.read("all('[data-switch]:checked').map((box) => box.dataset.switch)") == [
        "auto_throw",
        "play_forced",
        "show_threats",
    ]
    for mistake in local["senet.mistakes"].splitlines()[:1]:
        page.click("[data-tab=puzzles]")
        page.choose(f"My mistakes ({len(local['senet.mistakes'].splitlines())})")
        page.says("You went wrong here")
        shown = parse_qs(page.links()[1])
        assert "|".join(shown[key][0] for key in ("rules", "position", "roll")) == mistake

    game = Game.from_record(record)
    start = Game.from_record(visit(sample["links"]["position"]).record())
    assert (start.start, start.roll) == (game.position, game.roll)
    assert visit(sample["links"]["game"]).record() == record


def test_a_stored_past_game_opens(visit, driver, folder):
    sample = json.loads((DATA / "page-past-games-v1.json").read_text("utf-8"))
    store(driver, folder, localStorage=sample | {"senet.past.damaged": "{"})
    page = visit("seed=1")
    [entry], [stored] = past_games(page), map(json.loads, sample.values())
    assert all(stored[field] in entry for field in ("players", "rules", "result", "rating"))
    reopen(page, 0, "Review")
    assert stored["text"].endswith(page.record())


@pytest.mark.parametrize("address", ["pace=0", "seed=1&pace=0"])
def test_back_from_a_shared_link_returns_to_the_game(visit, driver, address):
    page = visit(address)
    mine, shared = make_a_choice(page), SAMPLES[0]
    driver.execute_script("location.hash = arguments[0]", shared["links"]["game"])
    until(lambda: page.record() == shared["record"])
    page.reload()
    driver.back()
    page.settle()
    until(lambda: page.record() == mine)
    page.reload()
    assert page.record() == mine
    driver.forward()
    page.settle()
    until(lambda: page.record() == shared["record"])

    driver.execute_script("sessionStorage.clear()")  # as in a new tab
    page = visit("pace=0")
    assert len(past_games(page)) == 2
    reopen(page, 1, "Play on")
    assert page.record() == mine


def test_two_tabs_that_play_on_from_one_game_both_keep_theirs(visit, driver):
    first_tab, first = driver.current_window_handle, visit("seed=1&pace=0")
    make_a_choice(first)
    driver.switch_to.new_window("tab")
    second = visit("pace=0")
    make_a_choice(second)
    longer = make_a_choice(second)
    driver.close()
    driver.switch_to.window(first_tab)
    shorter = make_a_choice(first)
    assert len(past_games(first)) == 2
    reopen(first, 1, "Play on")
    assert first.record() == longer != shorter


def test_a_finished_game_is_kept_with_its_rating_until_it_is_deleted(visit, folder):
    page, record = visit("pace=0"), senet.play("easy", "easy", seed=1).to_record()
    (folder / "finished.senet").write_text(
        f"# senet play 1: side=light sticks=seeded opponent=easy\n{record}"
    )
    page.answer(lambda: page["[type=file]"].send_keys(str(folder / "finished.senet")))
    page.click("[data-do=primary]")
    until(lambda: page.phase == "review")
    rating = page.text(".totals tr:nth-child(2) td:last-child")
    page = visit("seed=6&pace=60")
    [entry] = past_games(page)
    assert f"Rating: {rating}." in entry
    reopen(page, 0, "Review")
    until(lambda: page.phase == "review")
    assert (page.record(), past_games(page)) == (record, [entry])
    page["[data-panel=games]"].click()
    for left in (1, 0):
        page[".past button:last-child"].click()
        assert page.read("all('.past li').length") == left


def test_this_position_is_the_one_on_show(visit):
    def shared():
        link = parse_qs(page.links()[1])
        return Position.parse(link["position"][0]), link.get("roll")

    page = visit(SAMPLES[0]["links"]["game"])
    game = Game.from_record(page.record())
    page.click(".moves li:nth-child(2)")
    until(lambda: page.phase == "review")
    assert shared() == (game.start.after(game.history[0]).after(game.history[1]), None)
    page.click("[data-tab=puzzles]")
    position, [roll] = shared()
    assert position != game.position
    assert page.glowing() == [move.source for move in position.legal_moves(int(roll))]
    assert f"on {', '.join(map(str, position.light[:-1]))}" in page[".picture svg"].accessible_name
    page.click("[data-tab=learn]")
    assert shared() == (senet.Position([2, 4, 6, 8, 10], [1, 3, 5, 7, 9]), None)


def test_when_room_runs_out_the_oldest_finished_game_goes_first(visit, driver, folder):
    def game(time, result):
        facts = {"players": f"number {time}", "rules": "", "plies": 1, "rating": ""}
        return json.dumps(
            facts | {"version": 1, "time": time, "text": "#" * 900_000, "result": result}
        )

    games = [game(0, ""), game(1, "Won."), game(2, "Won.")]
    store(driver, folder, localStorage={f"senet.past.{n}": text for n, text in enumerate(games)})
    page = visit("seed=1&pace=0")
    make_a_choice(page)
    assert [entry[:8] for entry in past_games(page)] == ["You agai", "number 2", "number 0"]
