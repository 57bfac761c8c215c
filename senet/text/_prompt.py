"""A choice in words, with all that is needed to make it."""

from senet._base.errors import wrong_type
from senet._base.side import Side
from senet._core import Move, Position
from senet._records.narration import Ply, describe_move, listed, spell

HOW_TO_ANSWER = 'End your reply with a line that has "Move:" and then one of the legal moves.'


def prompt(position: Position, roll: int) -> str:
    """The rules in force, the board, the roll and the legal moves, and how to answer.

    The rules come first and are the same for every position, so a provider can cache them.
    """
    moves = legal_moves(position, roll)
    mover = position.turn
    lines = [
        "You are playing Senet, a race game for two. These are the rules in force.",
        "",
        position.rules.describe(),
        "",
        "A move is written as the house that the piece leaves, a dash, and the house where it ends"
        ' or "off". Choose the move that gives you the best chance to win the game.',
        "",
        f"You play {mover}.",
        f"Your pieces: {_pieces(position, mover)}.",
        f"The enemy's pieces: {_pieces(position, mover.other)}.",
        f"You threw {moves[0].roll}. Your legal moves:",
        *(f"{spell(move)} ({describe_move(Ply.of(position, move))})" for move in moves),
        "",
        HOW_TO_ANSWER,
    ]
    return "\n".join(lines)


def second_prompt(before: str, reply: str, reason: str) -> str:
    """A prompt again, with the reply that was refused and why."""
    return f"{before}\n\nYou replied:\n{reply}\n\nThat was refused. {reason}\n{HOW_TO_ANSWER}"


def legal_moves(position: Position, roll: int) -> tuple[Move, ...]:
    """Those of a user's position and roll, which are checked."""
    if not isinstance(position, Position):
        raise wrong_type("position", "a Position (of a Game, pass game.position)", position)
    if not (moves := position.legal_moves(roll)):
        raise ValueError("the game is over: there is no move to choose")
    return moves


def _pieces(position: Position, side: Side) -> str:
    houses = position.houses(side)
    parts = [f"on house{'s' * (len(houses) > 1)} {listed(houses)}"]
    parts.append(f"{position.borne_off(side)} borne off")
    if position.rules.hit == "remove":
        parts.append(f"{position.captured(side)} lost by capture")
    return "; ".join(parts)
