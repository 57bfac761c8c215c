"""`train`: its arguments, its checkpoints and its teacher, around the engine's trainer."""

from __future__ import annotations

import numbers
import time
from typing import Literal

import numpy as np

from senet import _core
from senet._base.errors import unknown, wrong_type
from senet._base.files import StrPath
from senet._base.machine import thread_count
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed
from senet._core import Agent, Rules
from senet._exact.table import Table
from senet._networks import trainer
from senet._networks.network import Network
from senet._records.rules_text import rules_text
from senet.training import _first_weights
from senet.training._checkpoint import Checkpoint
from senet.training._teacher import Teacher

DEFAULT_POSITIONS = 10_000_000
DEFAULT_LEARNING_RATE = _core.first_use_plan(None)[1]
MAX_POSITIONS = 10**12
STARTS = ("shipped", "random")
SAVE_SECONDS = 20


def train(
    rules: RulesLike = None,
    *,
    teacher: Agent | Table | Network | str | None = None,
    table: Table | None = None,
    start: Network | Literal["shipped", "random"] = "shipped",
    positions: int = DEFAULT_POSITIONS,
    learning_rate: float | None = None,
    seed: Seed | None = None,
    checkpoint: StrPath | None = None,
    threads: int | None = None,
    progress: ProgressArgument = None,
) -> Network:
    """Train a network on positions from its own games.

    rules: any; by default those of a teacher that is a Table or a Network, or else `standard`.
    teacher: an Agent, a level's name, a Network or a Table, whose values are learned. Without one,
        the network learns from its own search. With a table of fewer pieces, it learns from both.
    table: a teacher that must be a Table.
    start: the first weights: a Network, "shipped" for `Network.shipped(rules)`, or "random".
    positions: how many to learn from.
    learning_rate: the highest; it falls to 0. By default the checkpoint's, or else 0.002.
    seed: one seed gives one network, on any machine and however often the run is stopped.
    checkpoint: a file that keeps the run as it goes. The same call goes on from it.
    threads: by default every core. The network is the same for any number.
    """
    if table is not None:
        if not isinstance(table, Table):
            raise wrong_type("table", "a Table, from senet.solve or Table.load", table)
        if teacher is not None:
            raise ValueError("give a teacher or a table, not both")
        teacher = table
    if rules is None and isinstance(teacher, Table | Network):
        rules = teacher.rules
    rules = Rules(rules)
    positions = _core.check_whole(positions, "positions", 1, MAX_POSITIONS)
    first = _first_network(start, rules)
    bar, cores = Progress(progress, positions, "positions"), thread_count(threads)
    store = Checkpoint(checkpoint)
    usual_rate = store.settings.get("learning_rate", DEFAULT_LEARNING_RATE)
    rate = _check_rate(usual_rate if learning_rate is None else learning_rate)
    seed = _core.check_seed(store.seed if seed is None else seed)
    tutor = None if teacher is None else Teacher(teacher, rules, threads)

    began_with = repr(first) if first else "random"
    was_own = store.settings.get("has_own_start")
    if start == "shipped" and not was_own and store.settings.get("start", "random") != "random":
        began_with = store.settings["start"]  # another release may have shipped another network
    settings = {
        "rules": rules_text(rules),
        "table": False,
        "teacher": None,
        "start": began_with,
        "positions": positions,
        "learning_rate": rate,
        "seed": seed.hex(),
    } | (tutor.settings() if tutor else {})
    store.check(settings)
    settings["has_own_start"] = isinstance(start, Network)

    is_general = not rules._is_classic or store.is_general
    weights = first._weights() if first and not store.settings else _first_weights.at_random(seed)
    if is_general:
        weights = _first_weights.as_general(weights)
    run = _core.Trainer(
        rules,
        weights,
        len(weights) == _core.GENERAL_WEIGHTS,
        positions,
        rate,
        seed,
        tutor.pieces if tutor else 0,
        tutor.wants_long_rounds if tutor else False,
    )
    store.restore(run)
    store.save(settings, run)  # a bad path shows at once
    saved_at = time.monotonic()

    def at_wave(wave: str, done: int) -> None:
        nonlocal saved_at
        if wave == "teach" and tutor:
            tutor.teach(run)
        if wave == "rest" and (done == positions or time.monotonic() - saved_at >= SAVE_SECONDS):
            store.save(settings, run)
            saved_at = time.monotonic()
        if wave in ("rest", "gradient"):
            bar.update(done)

    with bar:
        trainer.run(run, cores, at_wave)
    return Network._of(rules, seed, np.frombuffer(run.weights(), np.int16))


def _check_rate(rate: object) -> float:
    if isinstance(rate, bool) or not isinstance(rate, numbers.Real):
        raise wrong_type("learning_rate", "a number", rate)
    if rate <= 0 or not rate <= 0.1:
        raise ValueError("learning_rate must be above 0 and at most 0.1")
    return float(rate)


def _first_network(start: object, rules: Rules) -> Network | None:
    if isinstance(start, Network):
        return start
    if not isinstance(start, str):
        raise wrong_type("start", "a Network, 'shipped' or 'random'", start)
    if start not in STARTS:
        raise ValueError(f"{unknown('start', start, STARTS)}; or give a Network")
    return Network.shipped(rules) if start == "shipped" else None
