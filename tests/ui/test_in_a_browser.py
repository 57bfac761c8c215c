"""The widget in a real JupyterLab, and replays, in Chromium."""

import itertools

import pytest
from support.browser import Keys, Select, Shell, Shown, chromium, until
from support.jupyter import jupyter_lab

import senet
from senet import Game
from senet._judging.explain import explain
from senet._records.narration import describe_position

pytestmark = pytest.mark.slow
for library in ("anywidget", "jupyterlab"):
    pytest.importorskip(library)

NAME = "<img src=x onerror='document.title=1'>"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with chromium(folder) as driver, jupyter_lab(driver, folder) as lab:
        yield lab


class Widget(Shell):
    def __init__(self, lab, arguments):
        lab.command("notebook:clear-cell-output")
        lab.run(f"import senet\nboard = senet.widget.Board({arguments}, pace=0)\nboard")
        super().__init__(lab.driver, ".senet-board")
        self.lab = lab

    def history(self):
        return self.lab.evaluate("[str(move) for move in board.game.history]")


def test_a_whole_game_by_mouse_and_its_review(lab):
    board = Widget(lab, "'normal', rules=senet.Rules(pieces=2), seed=14")
    phase, chosen = "throw", []
    while phase != "over":
        if phase == "move" and (houses := board.glowing()):
            chosen.append(houses[-1])
            phase = board.click(f'[data-area="{houses[-1]}"]')
        else:
            phase = board.click("[data-do=primary]")

    game = Game.from_record(lab.evaluate("board.game.to_record()"))
    assert game.outcome == "home"
    position, played = game.start, []
    for move in game.history:
        played += [move.source] if position.turn == senet.LIGHT and not move.is_pass else []
        position = position.after(move)
    assert played == chosen
    assert board.text(".status").startswith(f"{('You', 'Normal')[game.winner]} won")

    assert board.click("[data-do=primary]") == "review"
    luck = senet.review(game).totals[senet.LIGHT].luck
    assert f"{abs(100 * luck):.1f}" in board.text(".totals")


def test_a_python_bot_that_fails_can_be_moved_for(lab):
    board = Widget(lab, "lambda position, roll: 1 / 0, game=senet.Game(rolls=[1, 2]), side='dark'")
    until(lambda: board.phase == "stuck")
    assert "ZeroDivisionError" in board.text(".notice")
    board.click('[data-area="10"]')
    assert board.history()[0] == "10-11"


def test_by_keyboard(lab):
    board = Widget(lab, "None, game=senet.Game(rolls=[1, 2, 3])")
    board[".status"].click()
    assert board.press(" ") == "move"
    board.press("h")
    assert "Best is" in board.text(".notice")
    board.keys(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert board.read("all('.ring.chosen').map((ring) => ring.dataset.from)") == ["4"]
    assert board.press(Keys.ENTER) == "throw"
    assert board.history() == ["4-5"]
    assert "extra throw" in board.text(".log")
    board.press("u")
    assert board.history() == []


def test_by_touch_on_a_ring(lab):
    board = Widget(lab, "None, game=senet.Game(rolls=[3])")
    board.tap("[data-area=sticks]")
    board.tap('[data-area="13"]')
    assert board.history() == ["10-13"]


@pytest.mark.parametrize("waits", [False, True], ids=["before the answer", "after the answer"])
def test_a_double_click_never_plays_twice(lab, waits):
    board = Widget(lab, "None, game=senet.Game(rolls=[2, 2, 2])")

    def double_click(selector):
        box = lab.driver.execute_script(
            "arguments[0].scrollIntoViewIfNeeded(); return arguments[0].getBoundingClientRect()",
            board[selector],
        )
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}

        def click(*counts):
            """The driver would count clicks by the clock, which a busy machine upsets."""
            for count, kind in itertools.product(counts, ("mousePressed", "mouseReleased")):
                event = at | {"type": kind, "clickCount": count}
                lab.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event)

        if waits:
            board.answer(lambda: click(1))
            click(2)
        else:
            board.answer(lambda: click(1, 2))
        return board.history()

    assert double_click("[data-do=primary]") == []
    assert double_click('[data-area="10"]') == ["10-12"]
    assert board.read("root.dataset.phase") == "throw"


def test_a_barred_move_switches_and_rules(lab):
    board = Widget(lab, f"None, game=senet.Game(rolls=[2]), names=[{NAME!r}, 'B']")
    board.click("[data-area=sticks]")
    board['[data-area="8"]'].click()
    assert "own piece" in board.text(".notice")
    assert NAME in board.text(".status")
    board.click("[data-switch=show_threats]")
    assert board.read("all('.threat').length") == 9
    board["[data-switch=sound]"].click()
    board.click("[data-switch=play_forced]")
    assert board.history() == ["10-12"]
    assert lab.evaluate("board.sound")
    assert NAME in board.text(".log")
    assert not board.read("all('img').length")
    board["[data-panel=rules]"].click()
    assert "A 3 bears the piece off" in board[".rules"].text


def test_a_new_game_saved_and_opened_again(lab):
    board = Widget(lab, "'easy'")
    board["[data-panel=setup]"].click()
    for name, value in (("opponent", "hard"), ("set", "kendall"), ("first", "throw")):
        Select(board[f"[name={name}]"]).select_by_value(value)
    board["summary"].click()
    Select(board["[name=pieces]"]).select_by_value("7")
    board["[name=protection]"].click()
    board.click("[type=submit]")
    record = lab.evaluate("board.game.to_record()")
    assert Game.from_record(record).rules == senet.Rules("kendall", pieces=7, protection=False)
    assert "[first throw]" in record
    assert lab.evaluate("board.opponent") == "hard"

    board[".menus .save"].click()
    saved = lab.folder / "game.senet"
    until(lambda: saved.exists() and saved.read_text().partition("\n")[2] == record)
    assert saved.read_text().startswith("# senet play 1: side=")
    pieces = board.pieces()
    board = Widget(lab, "'easy'")
    board.answer(lambda: board["[type=file]"].send_keys(str(saved)))
    assert board.pieces() == pieces


def test_the_form_keeps_to_rules_that_can_be_played(lab):
    board = Widget(lab, "None")
    board["[data-panel=setup]"].click()
    board["summary"].click()
    for name in senet.RULE_SETS[::-1]:
        Select(board["[name=set]"]).select_by_value(name)
        assert board.read("all('[name=set]')[0].value") == name
    Select(board["[name=set]"]).select_by_value("bell")
    Select(board["[name=water]"]).select_by_value("throw")
    assert not board["[name=safe][value='27']"].is_enabled()
    assert board.text(".about") == "As bell, with 3 rules changed."
    board.click("[type=submit]")
    houses = [15, 26, 28, 29]
    wanted = senet.Rules("bell", water="throw", safe=houses, must_leave=houses)
    assert Game.from_record(lab.evaluate("board.game.to_record()")).rules == wanted
    assert "Mark capture risks" in board.text(".switches")


def test_staying_in_the_water_and_leaving_it(lab):
    position = "senet.Position([3, 27], [9], rules='kendall-water')"
    board = Widget(lab, f"None, game=senet.Game(position={position}, rolls=[2])")
    board[".status"].click()
    board.press(" ")

    def taken_back():
        history = board.history()
        board[".status"].click()
        board.press("u")
        return history

    board.press("p")
    assert taken_back() == ["-"]
    board.keys(" ")  # which only chooses the piece, so that no slip of the thumb passes
    board.press(Keys.ENTER)
    assert taken_back() == ["27-15"]
    assert board.text("[data-do=primary]") == "Pass"
    board.click("[data-do=primary]")
    assert taken_back() == ["-"]
    board.click('[data-area="15"]')
    assert board.history() == ["27-15"]


def test_a_game_with_a_die_and_captures_by_keyboard(lab):
    board = Widget(lab, "'easy', rules=senet.Rules('bell', pieces=3), seed=1")
    board[".status"].click()
    phase = "throw"
    while phase != "over":
        if len(board.glowing()) > 1:
            board.keys(Keys.RIGHT)
        phase = board.press(Keys.ENTER)
    position = Game.from_record(lab.evaluate("board.game.to_record()")).position
    assert board.read("all('.captured').length") == sum(map(position.captured, senet.Side)) > 0
    assert "lost" in board.text(".status")


def test_the_board_follows_python_and_the_theme(lab):
    board = Widget(lab, "None, seed=5")
    board.answer(lambda: lab.evaluate("get_ipython().run_cell('board.game.play(10)').success"))
    assert "moved 10 to 11" in board.text(".log")
    assert board.read("root.dataset.theme") == "light"
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    until(lambda: board.read("root.dataset.theme") == "dark")


def step_through(replay, game):
    start, plies = replay.pieces(), len(game.history)
    assert replay.text(".count") == f"0 / {plies}"
    replay["[data-go=next]"].click()
    first = game.history[0]
    assert f"{NAME} threw {first.roll} and moved {first.source} to" in replay.text(".caption")
    assert replay.pieces() != start
    label = replay.read("all('.picture svg')[0].getAttribute('aria-label')")
    assert label.startswith(describe_position(game.start.after(first), (NAME, "B")))
    replay.keys(Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert replay.text(".count") == f"2 / {plies}"
    replay.keys(Keys.END, Keys.RIGHT)
    assert "won, with every piece" in replay.text(".caption")
    replay.keys(Keys.HOME)
    assert replay.pieces() == start
    replay["[data-go=play]"].click()
    until(lambda: int(replay.text(".count").split()[0]) >= 2)
    assert not replay.read("all('img').length")


def test_the_analysis_board_asks_the_kernel(lab):
    position = senet.Position([21, 26], [19, 22])
    board = Widget(lab, f"game=senet.Game(position=senet.Position.parse('{position}'))")
    board.click("[data-tab=analysis]")
    board.click('[data-roll="1"]')
    assert f"{senet.Agent().rank(position, 1)[0][1]:.1%}" in board.text(".status")
    assert explain(position, 26, roll=1).reasons[0] in board.text(".notice")
    board.click("[data-do=rollOut]")
    until(lambda: board.text(".rollout th") == "256 games")
    board.click("[data-do=playOn]")
    until(lambda: lab.evaluate("board.game.roll") == 1)


def test_a_replay_in_the_notebook(lab):
    lab.run(f"import senet\nsenet.play('hard', 'easy', seed=1).replay(names=[{NAME!r}, 'B'])")
    step_through(Shown(lab.driver, "senet-replay-3"), senet.play("hard", "easy", seed=1))


def test_a_replay_as_a_page_of_its_own(lab):
    game, notebook = senet.play("hard", "easy", seed=2), lab.driver.current_window_handle
    game.replay(names=[NAME, "B"]).save(lab.folder / "replay.html")
    lab.driver.switch_to.new_window("tab")
    try:
        lab.driver.get((lab.folder / "replay.html").as_uri())
        step_through(Shown(lab.driver, "senet-replay-3"), game)
    finally:
        lab.driver.close()
        lab.driver.switch_to.window(notebook)
