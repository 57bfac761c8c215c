"""What the browser is told of a game. It draws this, and knows no rule of Senet."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from senet._base.errors import printable
from senet._core import OFF, Move, Position
from senet._drawing import layout
from senet._records import narration, rulebook
from senet._records.narration import Ply
from senet._views.sitting import Sitting

_RECENT_PLIES = 2


def status(sitting: Sitting, phase: str) -> str:
    game = sitting.game
    if phase == "over":
        return narration.describe_result(game, sitting.names)
    name = sitting.names[game.turn]
    if phase == "throw":
        return "Your throw." if name == narration.YOU else f"{name} to throw."
    threw, moves = f"{name} threw {game.roll}", game.legal_moves
    if moves[-1].is_pass:
        is_frozen = game.position._is_frozen(game.turn)
        return f"{threw}: {'no way out of the water' if is_frozen else 'no piece can move'}."
    if phase == "stuck":
        return f"{threw}. Ask again, or move for it."
    if not sitting.is_person(game.turn):
        return f"{threw}."
    if moves[0].is_pass:
        return f"{threw}: leave the water for {moves[1].target}, or pass."
    if moves[0].is_backward:
        return f"{threw}: no way forward, so go back."
    if moves[0].source in game.rules.must_leave:
        return f"{threw}: move on from {narration.listed([m.source for m in moves], 'or')}."
    return f"{threw}: {'only one piece can move' if len(moves) == 1 else 'choose a piece'}."


def advice(position: Position, best: Move, value: float) -> str:
    ply = Ply.of(position, best)
    draws = ", with a draw as half" if position.rules.hit == "remove" else ""
    move = f"{'to ' * (best.is_pass or best.is_off)}{narration.describe_move(ply)}"
    return f"Best is {move}: a {value:.0%} chance to win{draws}."


def log(sitting: Sitting, plies: list[Ply]) -> list[dict[str, Any]]:
    """The latest plies in words, each with a tag for whatever was special about it."""
    lines = [
        {"words": printable(narration.describe_ply(ply, sitting.names)), "tags": _tags(ply)}
        for ply in plies[-_RECENT_PLIES:]
    ]
    opening = narration.describe_opening(sitting.game, sitting.names)
    if opening and len(plies) < _RECENT_PLIES:
        lines.insert(0, {"words": printable(opening), "tags": []})
    if not plies:
        pieces = ("light cones", "dark spools")[sitting.side]
        yours = f"You have the {pieces}. " if sitting.bot is not None else ""
        lines.append({"words": yours + rulebook.describe_aim(sitting.game.rules), "tags": []})
    return lines


def _splashes(ply: Ply) -> bool:
    return (ply.move.is_water or ply.victim_falls) and ply.before.rules.water != "none"


def _tags(ply: Ply) -> list[str]:
    tags = {"pass": ply.move.is_pass, "water": _splashes(ply), "extra throw": ply.earns_throw}
    return [tag for tag, applies in tags.items() if applies]


def sound(ply: Ply) -> str:
    move = ply.move
    sounds = {"pass": move.is_pass, "water": _splashes(ply), "off": move.is_off, "hit": move.is_hit}
    return next((name for name, applies in sounds.items() if applies), "move")


def choices(position: Position, moves: Sequence[Move]) -> list[dict[str, Any]]:
    """Each move's house and label, and the ringed places that stand for it alone."""
    plies = [Ply.of(position, move) for move in moves if not move.is_pass]
    stops = [narration.stops(ply.move, ply.aim) for ply in plies]
    # A click on one's own piece means that piece, though a fall may go by way of its house.
    claimed = [*(position.light, position.dark)[position.turn], *chain(*stops)]
    return [
        {
            "source": ply.move.source,
            "label": narration.describe_move(ply),
            "stops": [stop for stop in places if claimed.count(stop) == 1],
        }
        for ply, places in zip(plies, stops, strict=True)
    ]


def areas(side: int) -> dict[str, list[float]]:
    """Where one can click, as left, top, width and height in percent of the picture."""
    size = layout.HOUSE_WIDTH, layout.HOUSE_HEIGHT
    boxes = {str(house): (*layout.corner(house), *size) for house in range(1, 31)}
    top, height = layout.WELL_TOP, layout.WELL_HEIGHT
    boxes[str(OFF)] = (layout.WELL_LEFT[side], top, layout.WELL_WIDTH, height)
    left = layout.WELL_LEFT[0] + layout.WELL_WIDTH + 12
    boxes["sticks"] = (left, top, layout.WIDTH - 2 * left, height)
    whole = (layout.WIDTH, layout.HEIGHT) * 2
    return {
        name: [round(100 * part / of, 2) for part, of in zip(box, whole, strict=True)]
        for name, box in boxes.items()
    }
