"""A bot that looks DEPTH throws ahead. Try it with `senet check expectiminimax.py`."""

from senet import Move, Position

DEPTH = 1


def heuristic(position: Position) -> float:
    """A guess, from 0 to 1, at the chances of the side that is about to throw."""
    sides = position.light, position.dark
    to_go = [sum(31 - house for house in houses) for houses in sides]
    return to_go[position.turn.other] / sum(to_go)


def value(position: Position, depth: int) -> float:
    """The same, looking ahead: the mean over the rolls of the best move's worth."""
    if position.is_over:
        return 0.5 if position.winner is None else float(position.winner is position.turn)
    if depth == 0:
        return heuristic(position)
    return sum(
        odds * max(worth(position, move, depth - 1) for move in position.legal_moves(roll))
        for roll, odds in position.rules.rolls
    )


def worth(position: Position, move: Move, depth: int) -> float:
    """For the mover. Turns do not alternate, so ask whose it is."""
    after = position.after(move)
    return value(after, depth) if after.turn is position.turn else 1 - value(after, depth)


def choose(position: Position, roll: int) -> Move:
    return max(position.legal_moves(roll), key=lambda move: worth(position, move, DEPTH))
