"""`senet.tournament`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from senet import _core
from senet._base.errors import brief, wrong_type
from senet._base.pickling import public
from senet._base.progress import ProgressArgument, preparing
from senet._base.setup import RulesLike, Seed, check_setup
from senet._base.side import First
from senet._core import Position
from senet._matches.match import check_games, check_judge, check_on_fault
from senet._parallel.workers import Workers
from senet._play.bots import Bot, BotLike, JudgeLike, as_bot, name_of
from senet._play.endless import warn_if_endless
from senet._tournaments.round_robin import RoundRobin, Settings, check_count
from senet._tournaments.standings import Tournament

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
    """Play a `match` of `games` games between each two bots, and rate them.

    `bots` is a list, or a dict of bots by name.

    Each match's seed derives from the tournament's and the two names, so adding a bot leaves the
    other matches as they were.

    judge: the ratings then come from the scores with the luck taken out, and each bot also plays
        the judge, for its regret.
    anchor: the name of the bot that is rated 0. By default the mean is.
    on_fault: with "forfeit", a fault loses its game. A bot that does not load, or finishes none of
        20 trial games, is `unrated` and plays no match. The others play every game.

    The other arguments mean what they do for `match`.
    """
    named = _by_name(bots)
    games, seed, forfeits = check_games(games), _core.check_seed(seed), check_on_fault(on_fault)
    setup = check_setup(rules, first, position, max_plies)
    warn_if_endless(setup)
    with preparing(progress):
        agent = check_judge(judge, setup, learn=True)
        settings = Settings(setup, games, seed, agent, forfeits, anchor)
        round_robin = RoundRobin(
            named, settings, Workers(threads, executor, (*named.values(), agent))
        )
    return round_robin.play(progress)


def _by_name(bots: Mapping[str, BotLike] | Sequence[BotLike]) -> dict[str, Bot]:
    if isinstance(bots, str) or not isinstance(bots, Mapping | Sequence):
        raise wrong_type("bots", "a dict of bots by name, or a list of bots", bots)
    check_count(len(bots))
    if isinstance(bots, Mapping):
        for name in bots:
            if not isinstance(name, str):
                raise wrong_type("a bot's name", "a str", name)
        return {name: as_bot(bot, f"the bot {brief(name)}") for name, bot in bots.items()}
    named = {name_of(bot): bot for bot in (as_bot(bot, "a bot") for bot in bots)}
    if len(named) < len(bots):
        raise ValueError("two of the bots have the same name: give a dict of bots by name")
    return named
