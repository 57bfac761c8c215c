"""The section on batches. A step includes a random legal action, the observation and the mask."""

import copy
from collections.abc import Iterator

import senet
from senet._base.machine import thread_count
from senet._cli.benchmarks.timing import ROUNDS, Figure, rate

FEW_LANES, LANES, MANY_LANES = (16, 64), 1024, 65_536
LANES_AGAINST_EXPERT, EXPERT_STEPS_A_SECOND = 256, 200
STEPS_AT_ONCE = 20  # between two looks at the clock
STATES = 16_384
# So many plies bring the games to all stages.
WARM_UP_STEPS = 300


def measure(seconds: float) -> Iterator[Figure]:
    label = f"Batch of {LANES:,} with observation and mask"
    yield Figure("batch_steps_per_s", label, steps_per_second(seconds), "steps/s")
    against = steps_per_second(seconds, opponent="normal")
    yield Figure("batch_against_normal_steps_per_s", "the same against normal", against, "steps/s")
    for lanes in FEW_LANES:
        speed = steps_per_second(seconds, lanes)
        yield Figure(f"batch_{lanes}_steps_per_s", f"Batch of {lanes}", speed, "steps/s")
    label = f"Batch of {MANY_LANES:,} into out= arrays, one thread"
    yield Figure(f"batch_{MANY_LANES}_steps_per_s", label, _into_arrays(seconds), "steps/s")

    one = _against_expert(seconds, 1)
    label = f"Batch of {LANES_AGAINST_EXPERT} against expert, one thread"
    yield Figure("batch_against_expert_steps_per_s", label, one, "steps/s")
    if (threads := thread_count(None)) > 1:
        speedup = _against_expert(seconds, threads) / one
        yield Figure("batch_thread_speedup", f"the same on {threads} threads", speedup, "times")

    label = f"states.step on {STATES:,} states"
    yield Figure("states_steps_per_s", label, _state_steps_per_second(seconds), "steps/s")


def _warm(lanes: int, threads: int = 1) -> tuple[senet.Batch, senet.Agent]:
    batch, agent = senet.Batch(lanes, seed=0, threads=threads), senet.Agent("random", seed=0)
    for _ in range(WARM_UP_STEPS):
        batch.step(agent.choose(batch))
    return batch, agent


def steps_per_second(seconds: float, lanes: int = LANES, opponent: str | None = None) -> float:
    batch, agent = _warm(lanes)
    batch.opponent = opponent

    def steps() -> int:
        for _ in range(STEPS_AT_ONCE):
            batch.step(agent.choose(batch))
            batch.observe()
            batch.action_mask()
        return STEPS_AT_ONCE * lanes

    return rate(steps, seconds)


def _against_expert(seconds: float, threads: int) -> float:
    """Every round plays the same plies, because some cost far more than others."""
    batch, _ = _warm(LANES_AGAINST_EXPERT, threads)
    batch.opponent = "expert"
    count = max(1, round(EXPERT_STEPS_A_SECOND * seconds / ROUNDS))

    def steps() -> int:
        again, agent = copy.deepcopy(batch), senet.Agent("random", seed=0)
        for _ in range(count):
            again.step(agent.choose(again))
        return count * len(again)

    return rate(steps, seconds)


def _into_arrays(seconds: float) -> float:
    batch, agent = _warm(MANY_LANES)
    observations, masks = batch.observe(), batch.action_mask()

    def step() -> int:
        batch.step(agent.choose(batch))
        batch.observe(out=observations)
        batch.action_mask(out=masks)
        return MANY_LANES

    return rate(step, seconds)


def _state_steps_per_second(seconds: float) -> float:
    batch, agent = _warm(STATES)
    states, rolls, actions = batch.states, batch.roll, agent.choose(batch)
    return rate(lambda: len(senet.states.step(states, rolls, actions, "standard").states), seconds)
