"""Batches. A step includes drawing a random legal action, the observation and the mask."""

from collections.abc import Iterator

import senet
from senet._bench import Figure, rate

LANES = 1024


def measure(seconds: float) -> Iterator[Figure]:
    label = f"Batch of {LANES:,} with observation and mask"
    yield Figure("batch_steps_per_s", label, steps_per_second(seconds), "steps/s")
    against = steps_per_second(seconds, opponent="normal")
    yield Figure("batch_against_normal_steps_per_s", "the same against normal", against, "steps/s")


def steps_per_second(seconds: float, opponent: str | None = None) -> float:
    batch, agent = senet.Batch(LANES, seed=0, opponent=opponent), senet.Agent("random", seed=0)

    def step() -> int:
        batch.step(agent.choose(batch))
        batch.observe()
        batch.action_mask()
        return LANES

    for _ in range(300):  # until the games are at all stages
        step()
    return rate(step, seconds)
