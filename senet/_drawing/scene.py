"""A position and what is marked on it, put together as one picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from senet._base.side import Side
from senet._core import Move, Position
from senet._drawing import furniture, layout, marks, pieces
from senet._drawing.layout import HEIGHT, WATER, WIDTH, Point
from senet._drawing.lettering import escape
from senet._drawing.palette import EBONY, GOLD, Palette
from senet._records.narration import describe_position
from senet.sticks import extra_throw

Faces = tuple[int, ...]


def faces_for(roll: int) -> Faces:
    """One way for the sticks to fall, for a roll whose faces are not known."""
    return tuple(int(stick < roll % 5) for stick in range(4))


def _mover(move: Move, after: Position) -> Side:
    return after.turn if after.is_over or extra_throw(move.roll) else after.turn.other


def led_to(move: Move, after: Position) -> bool:
    """Whether the piece that `move` shifted stands where it ended."""
    side = _mover(move, after)
    if move.is_off:
        return after.borne_off(side) > 0
    return move.is_pass or move.target in (after.light, after.dark)[side]


def opening_tag(height: int, shown_width: int, label: str) -> str:
    # Not height:auto, which means the same to a browser but which CairoSVG takes for 0.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        f'width="{shown_width}" height="{shown_width * height / WIDTH:g}" role="img" '
        f'aria-label="{escape(label)}" style="max-width:100%;block-size:auto" '
        'stroke-linecap="round" stroke-linejoin="round">'
    )


def document(layers: Iterable[str], height: int, shown_width: int, description: str) -> str:
    tag = opening_tag(height, shown_width, description)
    return f"{tag}<desc>{escape(description)}</desc>{''.join(layers)}</svg>"


@dataclass
class Scene:
    position: Position
    faces: Faces | None = None
    names: tuple[str, str] = ("", "")
    last_move: Move | None = None
    legal_moves: Sequence[Move] = ()
    threats: Iterable[Side] = ()
    protected: Iterable[Side] = ()
    walls: Iterable[Side] = ()
    ranking: Sequence[tuple[Move, float]] = ()

    def svg(self, palette: Palette, width: int = WIDTH) -> str:
        return document(self.layers(palette), HEIGHT, width, self.description())

    def description(self) -> str:
        """The text alternative."""
        words = describe_position(self.position, self.names)
        if self.faces:
            words += f" The sticks show {sum(self.faces) or 5}."
        if self.last_move is not None:
            words += f" Last move: {'a pass' if self.last_move.is_pass else self.last_move}."
        if self.legal_moves:
            spelt = ("pass" if move.is_pass else str(move) for move in self.legal_moves)
            words += f" Legal moves: {', '.join(spelt)}."
        for title, houses in (
            ("Can be swapped", [f"{house} ({chance:.0%})" for house, chance in self._threats()]),
            ("Protected", [str(house) for house in self._protected()]),
            ("In a wall", [str(house) for house in self._walls()]),
            ("Best first", [f"{move} ({value:.1%})" for move, value in self._ranked()]),
        ):
            if houses:
                words += f" {title}: {', '.join(houses)}."
        return words

    def layers(self, palette: Palette) -> list[str]:
        """The picture's fragments, from the bottom up."""
        position, last = self.position, self.last_move
        sides = (position.light, position.dark)
        movable = [move for move in self.legal_moves if not move.is_pass]
        ranked = self._ranked()

        drawn = [furniture.box(palette)]
        if last is not None:
            drawn += [marks.tint(h, palette) for h in (last.source, last.target) if 1 <= h <= 30]
        drawn += [
            furniture.sign_on(house, house in sides[0] or house in sides[1], palette)
            for house in furniture.MARKED
        ]
        drawn += [marks.wall(house, palette) for house in self._walls()]
        drawn += [marks.glow(move.source, palette) for move in movable]
        drawn += [
            marks.ring(move.source, stop, palette)
            for move in movable
            for stop in self._next_route(move)[1:]
        ]
        drawn += [furniture.numbers(palette), marks.turn(position.turn, position.is_over)]
        drawn.append(pieces.sticks(self.faces, palette))
        for side in Side:
            drawn.append(marks.name(side, self.names[side]))
            count = position.borne_off(side)
            drawn.append(pieces.borne_off(side, count, position.rules.pieces, palette))
            drawn += [pieces.on_house(side, house, palette) for house in sides[side]]
        if last is not None and not last.is_pass:
            drawn.append(marks.arrow(self._last_route(last), palette.trace, palette.page, "last"))
        if ranked:
            drawn.append(marks.arrow(self._next_route(ranked[0][0]), GOLD, EBONY, "best"))
        drawn += [marks.shield(house) for house in self._protected()]
        drawn += [marks.threat(house, chance) for house, chance in self._threats()]
        drawn += [
            marks.value(move.source, value, place == 0)
            for place, (move, value) in enumerate(ranked)
        ]
        return drawn

    def motions(self) -> list[list[Point]]:
        """For each piece that the last move shifted, the points by which it came."""
        move = self.last_move
        if move is None or move.is_pass:
            return []
        way = -1 if move.is_backward else 1
        last_step = WATER if move.is_water else min(move.target, 30)
        steps = [layout.middle(house) for house in range(move.source, last_step + way, way)]
        if move.is_water or move.is_off:
            steps.append(self._last_route(move)[-1])
        return [[steps[-1], steps[0]], steps] if move.is_swap else [steps]

    def _route(self, move: Move, side: Side, borne_off: int) -> list[Point]:
        houses = (move.source, WATER) if move.is_water else (move.source,)
        if move.is_off:
            end = layout.home(side, borne_off, self.position.rules.pieces)
        else:
            end = layout.middle(move.target)
        return [*map(layout.middle, houses), end]

    def _next_route(self, move: Move) -> list[Point]:
        return self._route(move, self.position.turn, self.position.borne_off(self.position.turn))

    def _last_route(self, move: Move) -> list[Point]:
        side = _mover(move, self.position)
        return self._route(move, side, self.position.borne_off(side) - 1)

    def _threats(self) -> list[tuple[int, float]]:
        return [threat for side in self.threats for threat in self.position.threats(side).items()]

    def _protected(self) -> list[int]:
        return [house for side in self.protected for house in self.position.protected(side)]

    def _walls(self) -> list[int]:
        return [house for side in self.walls for house in self.position.blockades(side)]

    def _ranked(self) -> list[tuple[Move, float]]:
        return [(move, value) for move, value in self.ranking if not move.is_pass]
