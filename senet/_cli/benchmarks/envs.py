"""The environments, and whichever peers are installed.

None of the peers has Senet, so each plays its nearest game. Everywhere a step is one decision, and
includes drawing a random legal action, the observation and the legal actions.
"""

import contextlib
import importlib
import importlib.util
import os
import random
from collections.abc import Callable, Iterator
from typing import Any

import senet
from senet._cli.benchmarks.batches import FEW_LANES, LANES, steps_per_second
from senet._cli.benchmarks.timing import Figure, rate

ENV_ID = "senet.envs.gymnasium:Senet-v0"
PEER = "(its nearest game)"


def measure(seconds: float) -> Iterator[Figure]:
    bare = steps_per_second(seconds)
    yield Figure("envs_batch_steps_per_s", f"bare Batch of {LANES:,}", bare, "steps/s")
    if _has("gymnasium"):
        for mode in ("NextStep", "SameStep"):
            speed, key = vector_env(seconds, mode), f"gymnasium_vector_{mode[:4].lower()}"
            yield Figure(f"{key}_steps_per_s", f"Gymnasium vector env, {mode}", speed, "steps/s")
            yield Figure(f"{key}_to_batch", "  against the bare Batch", speed / bare, "times")
        for lanes in FEW_LANES:
            speed = vector_env(seconds, "NextStep", lanes, "normal")
            label = f"Gymnasium vector env of {lanes}, against normal"
            yield Figure(f"gymnasium_vector_{lanes}_steps_per_s", label, speed, "steps/s")
        single = single_env(seconds)
        label = "single Gymnasium env, with normal's replies"
        yield Figure("gymnasium_steps_per_s", label, single, "steps/s")
        if _has("pettingzoo", "pygame"):
            label = "PettingZoo's Connect Four"
            yield from _peer("connect_four", label, connect_four(seconds), "the single env", single)
    for lanes in FEW_LANES if _has("stable_baselines3") else ():
        env = importlib.import_module("senet.envs.sb3").SenetVecEnv(lanes, seed=0)
        label = f"Stable-Baselines3 VecEnv of {lanes}, against normal"
        yield Figure(f"sb3_{lanes}_steps_per_s", label, _env_steps(env, seconds), "steps/s")
    if _has("pyspiel"):
        label = "a Python loop over OpenSpiel's backgammon"
        yield from _peer("openspiel", label, openspiel_backgammon(seconds), "the Batch", bare)
    if _has("pgx", "jax"):
        label = f"Pgx's backgammon, {LANES:,} games on the CPU"
        backgammon = pgx_steps(lambda: importlib.import_module("pgx").make("backgammon"), seconds)
        yield from _peer("pgx", label, backgammon, "the Batch", bare)
        ours = pgx_steps(lambda: importlib.import_module("senet.envs.pgx").Senet(), seconds)
        yield Figure("jax_steps_per_s", "senet.envs.pgx in the same loop", ours, "steps/s")
        yield Figure("jax_times_pgx", "  against Pgx's backgammon", ours / backgammon, "times")


def _has(*modules: str) -> bool:
    return all(importlib.util.find_spec(module) for module in modules)


def _peer(key: str, label: str, speed: float, ours: str, our_speed: float) -> Iterator[Figure]:
    yield Figure(f"{key}_steps_per_s", f"{label} {PEER}", speed, "steps/s")
    yield Figure(f"times_{key}", f"  {ours} against that", our_speed / speed, "times")


def _pick(mask: Any) -> Any:
    legal = mask.nonzero()[0]
    return legal[int(random.random() * len(legal))]


def vector_env(seconds: float, mode: str, lanes: int = LANES, opponent: str | None = None) -> float:
    gym = importlib.import_module("gymnasium")
    env = gym.make_vec(ENV_ID, lanes, opponent=opponent, autoreset_mode=mode, seed=0)
    return _env_steps(env, seconds)


def _env_steps(env: Any, seconds: float) -> float:
    env.reset()
    batch, agent = env.batch, senet.Agent("random", seed=0)

    def steps() -> int:
        for _ in range(20):
            env.step(agent.choose(batch))
        return 20 * len(batch)

    for _ in range(15):  # until the games are at all stages
        steps()
    return rate(steps, seconds)


def single_env(seconds: float) -> float:
    env = importlib.import_module("gymnasium").make(ENV_ID, opponent="normal")
    env.reset(seed=0)

    def game() -> int:
        _, info = env.reset()
        steps, terminated, truncated = 0, False, False
        while not (terminated or truncated):
            _, _, terminated, truncated, info = env.step(_pick(info["action_mask"]))
            steps += 1
        return steps

    return rate(game, seconds)


def connect_four(seconds: float) -> float:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would land in the JSON
    env = importlib.import_module("pettingzoo.classic.connect_four.connect_four").env()

    def game() -> int:
        env.reset()
        steps = 0
        while True:
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                return steps
            env.step(_pick(observation["action_mask"]))
            steps += 1

    return rate(game, seconds)


def openspiel_backgammon(seconds: float) -> float:
    backgammon = importlib.import_module("pyspiel").load_game("backgammon")

    def game() -> int:
        state, steps = backgammon.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                steps += 1
            # The dice too are drawn evenly: weighing them would only slow the peer down.
            state.apply_action(random.choice(state.legal_actions()))
        return steps

    return rate(game, seconds)


def pgx_steps(make: Callable[[], Any], seconds: float) -> float:
    with _one_core():
        jax = importlib.import_module("jax")
        jax.config.update("jax_platforms", "cpu")
        env = make()
        step_and_reset = importlib.import_module("pgx.experimental").auto_reset(env.step, env.init)

        def play(state: Any, key: Any) -> Any:
            key, for_choice, for_dice = jax.random.split(key, 3)
            counts = state.legal_action_mask.cumsum()
            action = (counts > jax.random.uniform(for_choice) * counts[-1]).argmax()
            return step_and_reset(state, action, for_dice), key

        play_all = jax.jit(jax.vmap(play))
        keys = jax.random.split(jax.random.key(0), LANES)
        games = jax.jit(jax.vmap(env.init))(keys), keys

        def step() -> int:
            nonlocal games
            games = jax.block_until_ready(play_all(*games))
            return LANES

        for _ in range(3):  # compiles
            step()
        return rate(step, seconds)


@contextlib.contextmanager
def _one_core() -> Iterator[None]:
    """Keep the threads that start in here on one core, where the system can."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
