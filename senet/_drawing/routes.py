"""The ways that pieces go, as points in the picture: for arrows and rings."""

from collections.abc import Iterable

from senet._base.side import Side
from senet._core import Move, Position
from senet._drawing import layout
from senet._drawing.layout import Point
from senet._records.narration import WATER, Ply, stops

Route = list[Point]


def mover(move: Move, after: Position) -> Side:
    """Who made `move`, which was no pass and led to `after`."""
    rules = after.rules
    if after.is_over:
        # The mover bore off its last piece, or captured the enemy's.
        return Side(bool(after.light) == move.is_off)
    was_frozen = move.source == WATER and rules.water == "choice"
    has_bonus = rules.throw_on_26 and move.target == 26 and not move.is_backward
    keeps_turn = (move.roll in rules.again or has_bonus) and not was_frozen
    return after.turn if keeps_turn else after.turn.other


def led_to(move: Move, after: Position) -> bool:
    """Whether the piece that `move` shifted stands where it ended."""
    if move.is_pass:
        return True
    side = mover(move, after)
    if move.is_off:
        return after.borne_off(side) > 0
    if after.is_over and not (move.is_hit and after.rules.hit == "remove"):
        return False
    return move.target in (after.light, after.dark)[side]


def of_move(move: Move, after: Position, before: Position | None) -> Route:
    """The mover's start, and each of its stops."""
    if move.is_off:
        side = mover(move, after)
        home = layout.home(side, after.borne_off(side) - 1, after.rules.pieces)
        return [layout.middle(move.source), home]
    aim = WATER if before is None else Ply(before, move, after).aim
    return _points((move.source, *stops(move, aim)))


def of_others(ply: Ply) -> list[Route]:
    """The pieces that a ply sends away: one that is hit but not swapped, and those that return."""
    routes = [_points(houses) for houses in ply.returns]
    if ply.move.is_hit and not ply.move.is_swap:
        route = [layout.middle(ply.move.target)]
        if ply.refuge is None:
            enemy, pieces = ply.side.other, ply.after.rules.pieces
            route.append(layout.home(enemy, pieces - ply.after.captured(enemy), pieces))
        else:
            route += _points(dict.fromkeys([WATER] * ply.victim_falls + [ply.refuge]))
        routes.insert(0, route)
    return routes


def _points(houses: Iterable[int]) -> Route:
    return [layout.middle(house) for house in houses]
