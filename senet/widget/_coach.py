"""What the coach asks of the expert: see `Backend` in senet/_web/src/app/state.js."""

from typing import Any

from senet._base.side import Side
from senet._core import Agent, Position
from senet._judging.explain import why_better
from senet._judging.rollout import Trials
from senet._records.rules_text import read_rules


def coach_answer(request: dict[str, Any]) -> object:
    """Positions come as text, and moves as their sources."""
    rules = read_rules(request["rules"])
    if request["action"] == "judge":
        return [_values(Position.parse(text, rules), roll) for text, roll in request["questions"]]

    if request["action"] == "reasons":
        position = Position.parse(request["position"], rules)
        moves = (position.move(request["roll"], request[each]) for each in ("better", "worse"))
        why = why_better(Agent(), position, *moves)
        reasons = [{"kind": reason.kind, "words": str(reason)} for reason in why.reasons]
        return {"words": why.words, "reasons": reasons}

    starts, expert = (
        tuple(Position.parse(text, rules) for text in request["starts"]),
        Agent(depth=0),
    )
    trials = Trials(starts, Side(request["side"]), expert, expert, bytes(request["seed"]))
    return trials.play(range(request["first"], request["first"] + request["count"]))[0].tolist()


def _values(position: Position, roll: int) -> list[float]:
    """The value of each legal move; with no roll, of the position."""
    if not roll:
        return [Agent().evaluate(position)]
    values = dict(Agent().rank(position, roll))
    return [values[move] for move in position.legal_moves(roll)]
