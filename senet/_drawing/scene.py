"""A position and what is marked on it, put together as one picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from senet._base.side import Side
from senet._core import Move, Position
from senet._drawing import furniture, marks, pieces, routes
from senet._drawing.layout import HEIGHT, WIDTH
from senet._drawing.lettering import escape
from senet._drawing.palette import Palette
from senet._drawing.routes import Route
from senet._records import narration
from senet._records.narration import WATER, Ply, spell

_THREATENED = {"swap": "Can be swapped", "hit": "Can be hit", "capture": "Can be captured"}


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
    roll: int | None = None
    names: tuple[str, str] = ("", "")
    faces: tuple[int, ...] | None = None  # how the sticks fell, if that is known
    last_move: Move | None = None
    before: Position | None = None  # where the last move was made, which tells what else it did
    legal_moves: Sequence[Move] = ()
    threats: Iterable[Side] = ()
    protected: Iterable[Side] = ()
    walls: Iterable[Side] = ()
    ranking: Sequence[tuple[Move, float]] = ()

    def svg(self, palette: Palette, width: int = WIDTH) -> str:
        return document(self.layers(palette), HEIGHT, width, self.description())

    def description(self) -> str:
        """The text alternative."""
        rules = self.position.rules
        words = narration.describe_position(self.position, self.names)
        if self.roll:
            words += f" The {'die shows' if rules.dice == 'd4' else 'sticks show'} {self.roll}."
        if ply := self._last_ply():
            words += f" Last move: {narration.describe_move(ply)}."
        elif self.last_move is not None:
            words += f" Last move: {'a pass' if self.last_move.is_pass else self.last_move}."
        threats = [f"{house} ({chance:.0%})" for house, chance in self._threats()]
        for title, items in (
            ("Legal moves", [spell(move) for move in self.legal_moves]),
            (_THREATENED[narration.hit_name(rules)], threats),
            ("Protected", [str(house) for house in self._protected()]),
            ("In a wall", [str(house) for house in self._walls()]),
            ("Best first", [f"{spell(move)} ({value:.1%})" for move, value in self._ranked()]),
        ):
            if items:
                words += f" {title}: {', '.join(items)}."
        return words

    def layers(self, palette: Palette) -> list[str]:
        """The picture's fragments, from the bottom up."""
        position, last = self.position, self.last_move
        marking, occupied = furniture.marking_of(position.rules), position.light + position.dark
        movable = [move for move in self.legal_moves if not move.is_pass]
        is_drawn = position.is_over and position.winner is None

        drawn = [furniture.box(marking, palette)]
        if last is not None:
            drawn += [marks.tint(h, palette) for h in (last.source, last.target) if 1 <= h <= 30]
        drawn += [furniture.sign_on(h, h in occupied, marking, palette) for h in marking.houses]
        drawn += [marks.wall(house, palette) for house in self._walls()]
        drawn += [marks.glow(move.source, palette) for move in movable]
        drawn += [
            marks.ring(move.source, stop, marking, palette)
            for move in movable
            for stop in self._next_route(move)[1:]
        ]
        drawn.append(furniture.numbers(marking, palette))
        drawn += [marks.turn(s, position.is_over) for s in (Side if is_drawn else [position.turn])]
        drawn.append(self._dice(palette))
        for side in Side:
            drawn += [marks.name(side, self.names[side]), *self._pieces(side, palette)]
        drawn += self._arrows(palette)
        drawn += [marks.shield(house) for house in self._protected()]
        drawn += [marks.threat(house, chance) for house, chance in self._threats()]
        return drawn + self._values()

    def _dice(self, palette: Palette) -> str:
        rules, roll = self.position.rules, self.roll
        if rules.dice == "d4":
            return pieces.die(roll, palette)
        return pieces.sticks((self.faces or rules._faces(roll)) if roll else None, roll, palette)

    def _pieces(self, side: Side, palette: Palette) -> list[str]:
        position = self.position
        counts = position.borne_off(side), position.captured(side), position.rules.pieces
        swims, is_frozen = narration.swimmer(position) is side, position._is_frozen(side)
        return [pieces.well(side, *counts, palette)] + [
            pieces.in_water(side, palette)
            if swims and house == WATER
            else pieces.on_house(side, house, is_frozen, palette)
            for house in (position.light, position.dark)[side]
        ]

    def _arrows(self, palette: Palette) -> list[str]:
        last, drawn = self.last_move, []
        if ply := self._last_ply():
            drawn += [marks.arrow(way, "sent", palette) for way in routes.of_others(ply)]
            if ply.is_chosen_pass:
                drawn.append(marks.loop(WATER, "last", palette))
        if last is not None and not last.is_pass:
            route = routes.of_move(last, self.position, self.before)
            drawn.append(marks.arrow(route, "last", palette))
        for best, _ in self._ranked()[:1]:
            if best.is_pass:
                drawn.append(marks.loop(WATER, "best", palette))
            else:
                drawn.append(marks.arrow(self._next_route(best), "best", palette))
        return drawn

    def _values(self) -> list[str]:
        """Each value under its piece; for one that may stay in the water, under where it ends."""
        ranked = self._ranked()
        houses = [move.source for move, _ in ranked]
        if any(move.is_pass for move, _ in ranked):
            houses = [WATER if move.is_pass else move.target for move, _ in ranked]
        return [
            marks.value(house, value, place == 0)
            for place, (house, (_, value)) in enumerate(zip(houses, ranked, strict=True))
        ]

    def _last_ply(self) -> Ply | None:
        if self.last_move is None or self.before is None:
            return None
        return Ply(self.before, self.last_move, self.position)

    def _next_route(self, move: Move) -> Route:
        return routes.of_move(move, self.position.after(move), self.position)

    def _threats(self) -> list[tuple[int, float]]:
        return [threat for side in self.threats for threat in self.position.threats(side).items()]

    def _protected(self) -> list[int]:
        return [house for side in self.protected for house in self.position.protected(side)]

    def _walls(self) -> list[int]:
        return [house for side in self.walls for house in self.position.blockades(side)]

    def _ranked(self) -> list[tuple[Move, float]]:
        """The ranking, unless it is of a pass that has no alternative."""
        return [
            (move, value)
            for move, value in self.ranking
            if not move.is_pass or Ply.of(self.position, move).is_chosen_pass
        ]
