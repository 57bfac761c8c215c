"""A game in words, for the pictures' text alternatives, the widget and the terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from senet._base.side import Side
from senet._core import Game, Move, Position, Rules

YOU = "You"
SIDE_NAMES = ("Light", "Dark")

HOUSE_NAMES = {15: "Rebirth", 26: "Beauty", 27: "The Water"}
HOUSE_NAMES |= {28: "Three Truths", 29: "Re-Atum", 30: "The last house"}


class Ply(NamedTuple):
    before: Position
    move: Move
    after: Position

    @property
    def side(self) -> Side:
        return self.before.turn

    @property
    def earns_throw(self) -> bool:
        return self.after.turn == self.side and not self.after.is_over


def plies(game: Game) -> list[Ply]:
    played, position = [], game.start
    for move in game.history:
        played.append(Ply(position, move, position.after(move)))
        position = played[-1].after
    return played


def listed(things: Sequence[object], last_word: str = "and") -> str:
    """`1, 2 and 3`."""
    words = [str(thing) for thing in things]
    return f" {last_word} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def describe_position(position: Position, names: tuple[str, str]) -> str:
    words = "Senet board."
    for side, houses in zip(Side, (position.light, position.dark), strict=True):
        who = f"{SIDE_NAMES[side]} ({names[side]})" if names[side] else SIDE_NAMES[side]
        parts = [f"on {listed(houses)}"] if houses else []
        if position.borne_off(side):
            parts.append(f"{position.borne_off(side)} borne off")
        words += f" {who}: {'; '.join(parts)}."
    return f"{words} {SIDE_NAMES[position.turn]} {'has won' if position.is_over else 'to play'}."


def describe_move(move: Move) -> str:
    """What a move does, as a label."""
    if move.is_pass:
        return "pass"
    if move.is_off:
        return f"bear off from {move.source}"
    if move.is_water:
        return f"{move.source} into the water, and back to {move.target}"
    return (
        f"{move.source} {'back ' if move.is_backward else ''}to {move.target}"
        f"{', a swap' if move.is_swap else ''}"
    )


def describe_ply(ply: Ply, names: tuple[str, str]) -> str:
    move = ply.move
    if move.is_pass:
        deed = "had to pass"
    elif move.is_off:
        deed = f"bore off from {move.source}"
    elif move.is_water:
        deed = f"fell from {move.source} into the water: back to {move.target}"
    else:
        deed = f"moved {describe_move(move)}"
    return f"{names[ply.side]} threw {move.roll} and {deed}."


def describe_opening(game: Game, names: tuple[str, str]) -> str:
    """How the opening throw went; empty if there was none."""
    if not game.opening_rolls:
        return ""
    winner = names[(len(game.opening_rolls) - 1) % 2]
    return f"The opening throws were {listed(game.opening_rolls)}: {winner} threw the first 1."


def describe_result(game: Game, names: tuple[str, str]) -> str:
    if game.winner is None:
        return f"Drawn after {len(game.history):,} throws."
    if game.outcome == "resign":
        return f"{names[game.winner.other]} resigned. {names[game.winner]} won."
    return f"{names[game.winner]} won, with every piece borne off."


def describe_rules(rules: Rules) -> list[tuple[str, str]]:
    """How to play under these rules: headings and paragraphs."""
    swap = "Land on an enemy piece and the two change places."
    if rules.protection:
        swap += " A piece with a friend on the next house, before or behind, cannot be swapped."
    if rules.safe:
        swap += f" A piece on {listed(sorted(rules.safe), 'or')} is safe."
    stuck = "With no move forward you pass."
    if rules.backward:
        stuck = (
            "With no move forward you must go backward, from any house up to "
            f"{26 if rules.backward_from_26 else 25}. With no move either way you pass."
        )
    if not rules.throw_after_pass:
        stuck += " A pass always ends your turn."
    aim = f"Be the first to bear {'your piece' if rules.pieces == 1 else 'all your pieces'} off "
    aim += "the end of the S-shaped track."
    if rules.clear_first_row:
        aim += " None may leave while you have a piece on 1 to 10."
    paragraphs = [
        ("The aim", aim),
        (
            "The sticks",
            "Count the light faces; none counts as 5. Move one piece forward by exactly that "
            "many houses, never onto your own. After a 1, 4 or 5 you throw again.",
        ),
        ("Swaps", swap),
    ]
    if rules.blockade:
        wall = f"{rules.blockade} or more pieces in a row make a wall that the enemy cannot pass."
        if not rules.end_blockade:
            wall += " Pieces on 28 to 30 do not count."
        paragraphs.append(("Walls", wall))
    return [*paragraphs, ("No way forward", stuck)]


def describe_houses(rules: Rules) -> dict[int, str]:
    """What each marked house does under these rules."""
    beauty = "Every piece must stop here"
    beauty += "." if rules.overshoot == "forbidden" else "; one that overshoots falls in the water."
    advance = " A smaller roll moves it on." if rules.end_houses == "advance" else ""
    return {
        15: "A piece from the water starts again here, or on the nearest empty house before it.",
        26: f"{beauty} A 5 then bears it off.",
        27: "A 1 from 26 ends here, and the piece goes back to Rebirth.",
        28: f"A 3 bears the piece off.{advance}",
        29: f"A 2 bears the piece off.{advance}",
        30: f"{'Any roll' if rules.exit_30 == 'any' else 'A 1'} bears the piece off.",
    }
