"""The analysis board and its position editor, in the page."""

from urllib.parse import parse_qs

import pytest
from support.browser import Keys, until

import senet
from senet import Game, Position

pytestmark = pytest.mark.slow

START = Position([10, 20, 26], [1, 12, 13])


def on_show(page, rules="standard"):
    return Position.parse(parse_qs(page.links()[2])["position"][0], senet.Rules(rules))


def test_every_rolls_best_move_is_the_experts(visit):
    page = visit(f"tab=analysis&position={START}")
    rows = page.read(
        "all('.rolls button').map((row) => [...row.children].map((c) => c.textContent))"
    )
    chance = 0
    for (roll, odds), row in zip(START.rules.rolls, rows, strict=True):
        (best, value), *_ = senet.Agent().rank(START, roll)
        assert (row[0], row[1], row[3]) == (str(roll), f"{odds:.0%}", f"{value:.1%}")
        assert str(best.source) in row[2].split()
        chance += odds * value
    assert page.text(".status") == f"Light to throw. The chance to win is {chance:.1%}."


def test_a_line_is_stepped_through_shared_and_played_on(visit):
    record = visit("seed=1&opponent=hard").record()
    page = visit(f"tab=analysis&position={START}&roll=2")
    page.click("[data-do=primary]")
    second = START.after(senet.Agent()(START, 2))
    page.click('[data-roll="3"]')
    page.click('[data-area="13"]')
    third = second.after(second.move(3, 13))
    assert on_show(page) == third
    page.click("[data-do=back]")
    page.click("[data-do=back]")
    assert on_show(page) == START
    page.click("[data-do=forward]")
    page.click('[data-roll="4"]')
    assert (on_show(page), page.record()) == (second, record)

    page = visit(page.links()[2])
    page.click("[data-do=playOn]")
    game = Game.from_record(page.record())
    assert (game.start, game.roll, page.phase) == (second, 4, "move")
    page.click("[data-tab=analysis]")
    assert page.text(".status").startswith("Dark threw 4")


def test_a_position_is_set_up_by_dragging_clicking_and_typing(visit):
    page = visit(f"tab=analysis&position={START}")
    page.click("[data-do=edit]")
    for source, target in [(10, 5), (20, 12), (26, 31), (32, 30), (5, 27)]:
        page.drag(source, target)
    assert page.says("no piece can stay on house 27")
    assert on_show(page) == Position([5, 12], [1, 13, 20, 30])
    for house in (7, 5, 1):
        page.click(f'[data-area="{house}"]')
    page.click("[data-do=turn]")
    assert on_show(page) == Position([7, 12], [5, 13, 20, 30], turn="dark")

    page[".notation input"].send_keys(Keys.CONTROL, "a", Keys.NULL, "nonsense", Keys.ENTER)
    assert page.says("three groups of ten")
    page[".notation input"].send_keys(Keys.CONTROL, "a", Keys.NULL, str(START), Keys.ENTER)
    page.click("[data-do=primary]")
    assert (on_show(page), page.phase) == (START, "throw")


def test_captured_pieces_come_back_and_a_finished_position_has_no_rolls(visit):
    page = visit("tab=analysis&rules=bell&position=l.d......./........../.......... l 2 1 0")
    page.click("[data-do=edit]")
    page.drag(31, 9)
    assert str(on_show(page, "bell")) == "l.d.....l./........../.......... l 2 0 0"
    page.drag(3, 32)
    assert page.click("[data-do=primary]") == "over"
    assert page.text(".status") == "The game is drawn."
    assert visit(page.links()[1]).phase == "over"


def test_a_rollout_agrees_with_the_exact_values(visit):
    position = Position([18, 25], [23, 24], rules=senet.Rules(pieces=2))
    page = visit(f"tab=analysis&position={position}&roll=1")
    page.click("[data-do=rollOut]")
    until(lambda: page.text(".rollout th") == "256 games")
    exact = senet.Agent(evaluator=senet.solve(position.rules)).rank(position, 1)
    assert len(exact) == 2
    shown = page.read("all('.rollout td:nth-child(2)').map((cell) => parseFloat(cell.textContent))")
    assert shown == pytest.approx([100 * value for _, value in exact], abs=1.5)
    page.click('[data-roll="3"]')
    assert page.text(".rollout") is None
