"""The page draws the scenes that Python does, and moves each piece to where it is drawn."""

from xml.etree import ElementTree

import pytest
from support import mixed_cases
from support.node import in_node, needs_node

import senet
from senet._drawing import palette
from senet._drawing.scene import Scene
from senet._records import narration
from senet._records.rules_text import rules_text

pytestmark = needs_node

NAME = "Ánn 王 of the Western Delta"  # too long for the board


def plies_of_mixes(count):
    for _, _, before in mixed_cases(count, "scenes"):
        for roll, _ in before.rules.rolls:
            for move in before.legal_moves(roll)[-1:]:
                if move.is_hit or move.is_water or move.is_off or roll == 1:
                    yield narration.Ply.of(before, move)


def case_of(ply):
    return rules_text(ply.before.rules), str(ply.before), ply.move.roll, ply.move.source


def test_a_scene_is_the_picture_that_python_draws():
    plies = list(plies_of_mixes(80))
    answers = in_node(
        """([rules, text, roll, source]) => {
          const position = new Position(Rules.parse(rules), text);
          const last = position.move(roll, source);
          const moves = position.moves(roll), both = [0, 1], names = [shared.name, ""];
          const ranking = moves.map((ply, i) => ({ ply, value: 0.612 - i / 50 }));
          const marks = { threats: both, protected: both, walls: both };
          const offer = { position, names, roll, moves, ...marks };
          if (last.isChoice) offer.ranking = ranking;
          return [offer, { position: last.after, names, last }].map(composed);
        }""",
        map(case_of, plies),
        name=NAME,
    )
    for (before, move, after), drawn in zip(plies, answers, strict=True):
        moves, both, names = before.legal_moves(move.roll), tuple(senet.Side), (NAME, "")
        offer = Scene(before, move.roll, names, threats=both, protected=both, walls=both)
        offer.shows_moves = True
        offer.ranking = [
            (each, f"{61.2 - 2 * i:.1f}%") for i, each in enumerate(moves) if moves[1:]
        ]
        played = Scene(after, None, names, last_move=move, origin=before)
        for scene, ours in zip((offer, played), drawn, strict=True):
            assert (ours["layers"], ours["description"]) == scene.composed(palette.PAGE)


def pieces_at(position):
    """Each piece's kind, by the point where it is drawn."""
    parts = ElementTree.fromstring(senet.svg.board(position)).iterfind(".//*[@data-at]")
    return {tuple(map(float, part.get("data-at").split())): part.get("class") for part in parts}


@pytest.mark.slow
def test_under_any_mix_the_motions_take_one_picture_to_the_next():
    plies, seen = list(plies_of_mixes(250)), set()
    answers = in_node(
        "([rules, text, roll, source]) =>"
        " motions(new Position(Rules.parse(rules), text).move(roll, source)).flat()",
        map(case_of, plies),
    )
    for ply, routes in zip(plies, answers, strict=True):
        was, now = pieces_at(ply.before), pieces_at(ply.after)
        for end, kind in [(tuple(route[-1]), was.pop(tuple(route[0]))) for route in routes]:
            was[end] = "captured" if now[end] == "captured" else kind
        assert was == now, ply
        seen.add(len(routes))
    assert seen >= {0, 1, 2, 3}
