"""A round robin."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from senet import _core
from senet._base.errors import brief, unknown, wrong_type
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, check_setup
from senet._base.side import First
from senet._core import Position
from senet._matches.faults import Streaks
from senet._matches.fixture import Fixture, Played
from senet._matches.match import Ledger, check_games, check_judge, check_on_fault
from senet._parallel.workers import LEAST_RELAY_SHARE, Task, Workers
from senet._play.bots import Bot, BotLike, JudgeLike, as_bot, name_of
from senet._tournaments.standings import Tournament

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from senet._tournaments.store import Store

MAX_BOTS = 1000


@public
def tournament(
    bots: Mapping[str, BotLike] | Sequence[BotLike],
    games: int = 1000,
    seed: Seed | None = None,
    *,
    rules: RulesLike = None,
    first: First = None,
    position: Position | None = None,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
    judge: JudgeLike | None = None,
    anchor: str | None = None,
    on_fault: Literal["raise", "forfeit"] = "raise",
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> Tournament:
    """Play a `match` of `games` games between each two bots: a dict by name, or a list.

    Each match's seed derives from the tournament's and the two names, so adding a bot leaves the
    other matches as they were.

    judge: the ratings then come from the scores with the luck taken out.
    anchor: the name of the bot that is rated 0. By default the mean is.
    on_fault: with "forfeit", five faults in a row put a bot out of all its remaining matches.

    The other arguments are `match`'s.
    """
    named = by_name(bots)
    games, seed = check_games(games), _core.check_seed(seed)
    setup = check_setup(rules, first, position, max_plies)
    some = next(iter(named.values()))
    terms = Fixture(
        setup, some, some, seed, judge=check_judge(judge, setup), forfeits=check_on_fault(on_fault)
    )
    workers = Workers(threads, executor, (*named.values(), terms.judge))
    return round_robin(named, terms, games, anchor, workers, progress)


def round_robin(
    named: dict[str, Bot],
    terms: Fixture,
    games: int,
    anchor: str | None,
    workers: Workers,
    progress: ProgressArgument,
    store: Store | None = None,
) -> Tournament:
    """Every match is played as `terms` says, but for its bots and its seed."""
    if not isinstance(anchor, str | None):
        raise wrong_type("anchor", "a bot's name", anchor)
    if anchor is not None and anchor not in named:
        raise ValueError(unknown("anchor", anchor, list(named)))
    for bot in named.values():
        if isinstance(bot, _core.Agent):
            bot._prepare(terms.setup[0])
    streaks, ledgers = Streaks(), {}
    for a, b in itertools.combinations(sorted(named), 2):
        label = b"\0".join([terms.seed, a.encode(errors="replace"), b.encode(errors="replace")])
        seed = hashlib.sha256(label).digest()
        fixture = terms._replace(a=named[a], b=named[b], seed=seed, names=(a, b))
        ledgers[a, b] = Ledger(fixture, games, streaks, (a, b))
    skipped = 0

    def tasks() -> Iterator[Task[Played]]:
        nonlocal skipped
        for number, ledger in enumerate(ledgers.values()):
            # A store's shares may not depend on the workers.
            size = LEAST_RELAY_SHARE if store else None
            for share in workers.shares(games, size=size, beside=len(ledgers) - number):
                if ledger.is_settled:
                    skipped += len(share)
                elif store and (kept := store.find(ledger.fixture, share)):
                    yield Task(lambda *_, kept=kept: kept, share, (ledger, False))
                else:
                    yield Task(ledger.fixture.play, share, (ledger, True))

    with Progress(progress, games * len(ledgers), "games") as bar:
        outcomes = workers.run(tasks(), lambda done: bar.update(done + skipped))
        with contextlib.closing(outcomes):
            for task, played in outcomes:
                ledger, is_new = task.label
                if store and is_new:
                    store.keep(ledger.fixture, task.share, played)
                ledger.add(task.share, played)
        if skipped:
            bar.update(games * len(ledgers))

    results = {}
    for (a, b), ledger in ledgers.items():
        results[a, b] = ledger.close()
        results[b, a] = results[a, b]._for_b()
    return Tournament._of(list(named), results, terms.seed, anchor)


def by_name(bots: Mapping[str, BotLike] | Sequence[BotLike]) -> dict[str, Bot]:
    if isinstance(bots, str) or not isinstance(bots, Mapping | Sequence):
        raise wrong_type("bots", "a dict of bots by name, or a list of bots", bots)
    if not 2 <= len(bots) <= MAX_BOTS:
        raise ValueError(f"a tournament has 2 to {MAX_BOTS} bots, not {len(bots)}")
    if isinstance(bots, Mapping):
        for name in bots:
            if not isinstance(name, str):
                raise wrong_type("a bot's name", "a str", name)
        return {name: as_bot(bot, f"the bot {brief(name)}") for name, bot in bots.items()}
    named = {name_of(bot): bot for bot in (as_bot(bot, "a bot") for bot in bots)}
    if len(named) < len(bots):
        raise ValueError("two of the bots have the same name: give a dict of bots by name")
    return named
