"""The short exam as a task for Inspect: `inspect eval senet/short_exam --model ...`."""

import numpy as np

from senet import states
from senet._base.errors import IllegalMoveError, missing_extra
from senet._core import Position
from senet._judging.exam_paper import SHORT_EXAM, exam_questions
from senet._records.narration import spell
from senet.text import parse, prompt

try:
    from inspect_ai import Task, task
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import TaskState, generate
except ImportError as error:
    raise missing_extra(error, "The Inspect task", "inspect") from error

__all__ = ["short_exam"]


@task
def short_exam(questions: int = SHORT_EXAM, version: int = 1) -> Task:
    """Each question is asked once. The mean of `points` is the exam's score, and lower is better.

    A reply that chooses no legal move counts as the worst one. The mean of `legal` is the share of
    the replies that chose one.
    """
    paper = exam_questions(version, questions=questions)
    samples = []
    for row, position in enumerate(states.unpack(paper["states"], "standard")):
        roll, values = int(paper["roll"][row]), paper["action_values"][row].astype(np.float64)
        losses = (np.nanmax(values) - values) * paper["weight"][row] * 100 * questions
        points = {spell(move): float(losses[int(move)]) for move in position.legal_moves(roll)}
        samples.append(
            Sample(
                prompt(position, roll),
                target=[move for move, loss in points.items() if not loss],
                id=int(paper["question"][row]) + 1,
                metadata={"position": str(position), "roll": roll, "points": points},
            )
        )
    return Task(samples, solver=generate(), scorer=points_given_away(), version=version)


@scorer(metrics={"points": [mean(), stderr()], "legal": [mean()]})
def points_given_away() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        position, points = Position.parse(state.metadata["position"]), state.metadata["points"]
        try:
            move = spell(parse(state.output.completion, position, state.metadata["roll"]))
        except IllegalMoveError as error:
            return Score(value={"points": max(points.values()), "legal": 0}, explanation=str(error))
        return Score(value={"points": points[move], "legal": 1}, answer=move)

    return score
