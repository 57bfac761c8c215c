"""A game in words, for the pictures' text alternatives, the widget and the terminal."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from senet._base.side import Side
from senet._core import Game, Move, Position, Rules

YOU = "You"
SIDE_NAMES = ("Light", "Dark")

WATER = 27


class Ply(NamedTuple):
    before: Position
    move: Move
    after: Position

    @classmethod
    def of(cls, before: Position, move: Move) -> Self:
        return cls(before, move, before.after(move))

    @property
    def side(self) -> Side:
        return self.before.turn

    @property
    def earns_throw(self) -> bool:
        return self.after.turn == self.side and not self.after.is_over

    @property
    def is_chosen_pass(self) -> bool:
        return self.move.is_pass and len(self.before.legal_moves(self.move.roll)) > 1

    @property
    def aim(self) -> int:
        """Where the roll takes the piece, before any fall."""
        return self.before._aftermath(self.move)[0]

    @property
    def refuge(self) -> int | None:
        """Where the piece that is hit ends; None if it is captured, or none is hit."""
        return self.before._aftermath(self.move)[1]

    @property
    def victim_falls(self) -> bool:
        return (
            self.move.is_hit and self.move.target > WATER and self.before.rules.end_hit == "victim"
        )

    @property
    def returns(self) -> tuple[tuple[int, int], ...]:
        """From and to, for each piece that has outstayed the last houses."""
        return self.before._aftermath(self.move)[2]


def is_rescue(move: Move) -> bool:
    """Whether a piece leaves the water to be reborn."""
    return move.source == WATER > move.target


def stops(move: Move, aim: int) -> tuple[int, ...]:
    """The houses that a move touches after its origin. A fall goes by `aim` and the water."""
    return tuple(dict.fromkeys((aim, WATER, move.target))) if move.is_water else (move.target,)


def plies(game: Game) -> list[Ply]:
    played, position = [], game.start
    for move in game.history:
        played.append(Ply.of(position, move))
        position = played[-1].after
    return played


def listed(things: Sequence[object], last_word: str = "and") -> str:
    """`1, 2 and 3`."""
    words = [str(thing) for thing in things]
    return f" {last_word} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def dice_name(rules: Rules) -> str:
    return "die" if rules.dice == "d4" else "sticks"


def hit_name(rules: Rules) -> str:
    """`swap`, `capture`, or `hit` where neither covers them all."""
    names = {"swap": "swap", "remove": "capture"}
    return "hit" if rules.end_hit == "victim" else names.get(rules.hit, "hit")


def spell(move: Move) -> str:
    return "pass" if move.is_pass else str(move)


def swimmer(position: Position) -> Side | None:
    """The side that has a piece waiting in the water."""
    if position.rules.water != "none":
        for side, houses in zip(Side, (position.light, position.dark), strict=True):
            if WATER in houses:
                return side
    return None


def describe_position(position: Position, names: tuple[str, str]) -> str:
    words = "Senet board."
    for side, houses in zip(Side, (position.light, position.dark), strict=True):
        who = f"{SIDE_NAMES[side]} ({names[side]})" if names[side] else SIDE_NAMES[side]
        parts = [f"on {listed(houses)}"] if houses else []
        if swimmer(position) is side:
            frozen = ", so no other may move" if position._is_frozen(side) else ""
            parts.append(f"the piece on {WATER} is in the water{frozen}")
        if position.borne_off(side):
            parts.append(f"{position.borne_off(side)} borne off")
        if position.captured(side):
            parts.append(f"{position.captured(side)} lost to capture")
        words += f" {who}: {'; '.join(parts)}."
    if position.is_over and position.winner is None:
        return f"{words} The game is drawn."
    return f"{words} {SIDE_NAMES[position.turn]} {'has won' if position.is_over else 'to play'}."


def describe_move(ply: Ply) -> str:
    """What a move does, as a label."""
    returns = "".join(f"; {source} goes back to {target}" for source, target in ply.returns)
    return _label(ply) + returns


def _label(ply: Ply) -> str:
    move = ply.move
    if move.is_pass:
        return "pass, and stay in the water" if ply.is_chosen_pass else "pass"
    if move.is_off:
        return f"bear off from {move.source}"
    if is_rescue(move):
        return f"{WATER} to {move.target}, out of the water"
    if move.is_water:
        bounce = "" if ply.aim == WATER else f" to {ply.aim}, which is taken, and so"
        return f"{move.source}{bounce} {_fall(ply, move.target, ', and')}"
    return f"{move.source} {'back ' if move.is_backward else ''}to {move.target}{_hit(ply)}"


def _fall(ply: Ply, end: int | None, joint: str) -> str:
    if ply.before.rules.water == "none":
        return f"onto {WATER}"
    return "into the water" if end == WATER else f"into the water{joint} back to {end}"


def _hit(ply: Ply) -> str:
    if not ply.move.is_hit:
        return ""
    victim = f"the {ply.side.other} piece"
    if ply.victim_falls:
        return f", knocking {victim} {_fall(ply, ply.refuge, ' and')}"
    if ply.move.is_swap:
        return ", a swap"
    return ", a capture" if ply.refuge is None else f", sending {victim} to {ply.refuge}"


def describe_ply(ply: Ply, names: tuple[str, str]) -> str:
    move = ply.move
    if move.is_pass:
        deed = "chose to stay in the water" if ply.is_chosen_pass else "had to pass"
    elif move.is_off:
        deed = f"bore off from {move.source}"
    elif is_rescue(move):
        deed = f"left the water for {move.target}"
    elif move.is_water:
        bounce = "" if ply.aim == WATER else f"found {ply.aim} taken, so "
        deed = f"{bounce}fell from {move.source} {_fall(ply, move.target, ':')}"
    else:
        deed = f"moved {_label(ply)}"
    returns = "".join(
        f" The piece left on {source} went back to {target}." for source, target in ply.returns
    )
    return f"{names[ply.side]} threw {move.roll} and {deed}.{returns}"


def describe_opening(game: Game, names: tuple[str, str]) -> str:
    """How the opening throw went; empty if there was none."""
    if not game.opening_rolls:
        return ""
    winner = names[(len(game.opening_rolls) - 1) % 2]
    return f"The opening throws were {listed(game.opening_rolls)}: {winner} threw the first 1."


def describe_result(game: Game, names: tuple[str, str]) -> str:
    if game.outcome == "count":
        fewer, more = sorted(map(game.position.captured, Side))
        lost = {0: "no piece", 1: "1 piece"}.get(fewer, f"{fewer} pieces")
        if game.winner is None:
            return f"Drawn: {f'each side lost {lost}' if fewer else 'neither side lost a piece'}."
        return f"{names[game.winner]} won on captures, with {lost} lost against {more}."
    if game.winner is None:
        return f"Drawn after {len(game.history):,} throws."
    if game.outcome == "resign":
        return f"{names[game.winner.other]} resigned. {names[game.winner]} won."
    return f"{names[game.winner]} won, with every piece borne off."
