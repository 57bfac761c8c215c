"""What a rule set makes of the game."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from senet import _core
from senet._base.errors import wrong_type
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, Setup, check_setup
from senet._core import Agent, Rules
from senet._drawing import cards, intervals, options
from senet._drawing.result import Result
from senet._judging.trust import trust_in
from senet._matches.match import check_games
from senet._matches.pairing import JUDGED_AT_ONCE, Pairing
from senet._matches.statistics import (
    ENOUGH_GAMES,
    Floats,
    mean_interval,
    mean_score,
    score_interval,
    wilson_interval,
)
from senet._parallel.workers import Report, Workers
from senet._play import plies
from senet._play.bots import as_judge
from senet._play.endless import capped_words, endless_words, is_endless
from senet._records.rules_text import rules_text
from senet.svg import Picture

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_RULE_SETS = 1000
# A side leads from when its value is this far above a half, until the other's is.
LEAD = 0.05


class Measure(NamedTuple):
    title: str
    is_share: bool
    mark: float = 0


MEASURES = {
    "plies": Measure("Plies a game", False),
    "first_player": Measure("First player's score", True, 0.5),
    "draws": Measure("Draws", True),
    "forced": Measure("Forced plies", True),
    "lead_changes": Measure("Changes of lead", False),
    "skill": Measure("Expert against random", True, 0.5),
}


@public
class Comparison(Result):
    """What `compare_rules` gives. It prints as a table, and draws its chart in a notebook."""

    rules: dict[str, Rules]
    """By name."""
    figures: dict[str, dict[str, float]]
    """For each name: "plies", "first_player", "draws", "forced", "lead_changes" and "skill"."""
    ci95: dict[str, dict[str, tuple[float, float]]]
    """The 95% confidence interval of each of those, as (low, high)."""
    games: int
    seed: bytes
    warnings: tuple[str, ...]
    capped: dict[str, int] | None = None
    """For each name, how many of the games of self-play reached `max_plies`. They are draws.

    None in a result that was stored by release 0.2.
    """

    def __init__(self) -> None:
        raise TypeError("a Comparison comes from senet.compare_rules")

    def _add(self, name: str, columns: dict[str, Floats], max_plies: int) -> None:
        estimates = {key: _estimate(key, values, max_plies) for key, values in columns.items()}
        self.figures[name] = {key: mean for key, (mean, _) in estimates.items()}
        self.ci95[name] = {key: interval for key, (_, interval) in estimates.items()}

    def _origin(self) -> tuple[None, bytes]:
        return None, self.seed

    def _figures(self) -> dict[str, Any]:
        rows = [
            {"name": name, "rules": rules, **self.figures[name]}
            | {f"{measure}_ci95": ends for measure, ends in self.ci95[name].items()}
            | {"capped": self.capped and self.capped[name]}
            for name, rules in self.rules.items()
        ]
        rules = list(self.rules.values())
        return {"rules": rules, "games": self.games, "rows": rows, "warnings": self.warnings}

    def chart(self, theme: str = "light") -> Picture:
        """Every figure with its interval."""
        colours = options.palette_of(theme)
        panels = []
        for key, (title, is_share, mark) in MEASURES.items():
            scale = 100 if is_share else 1
            rows = [(self.figures[name][key], *self.ci95[name][key]) for name in self.rules]
            figures = [(scale * value, scale * low, scale * high) for value, low, high in rows]
            panels.append(intervals.Panel(title, figures, scale * mark, "%" * is_share))
        return Picture(intervals.chart(list(self.rules), panels, colours))

    def _cells(self) -> list[list[str]]:
        def cell(name: str, key: str) -> str:
            value, (low, high) = self.figures[name][key], self.ci95[name][key]
            is_share, margin = MEASURES[key].is_share, max(value - low, high - value)
            margins = {"±": margin}
            if value < margin or (is_share and value + margin > 1):  # ± would leave the range
                margins = {"+": high - value, "-": value - low}
            scale = 100 if is_share else 1
            shown = (f"{sign}{scale * size:.1f}" for sign, size in margins.items() if size)
            return f"{scale * value:.1f}{'%' * is_share} {'/'.join(shown) or '±0.0'}"

        heading = ["", *(key.replace("_", " ") for key in MEASURES)]
        return [heading, *([name, *(cell(name, key) for key in MEASURES)] for name in self.rules)]

    def _lines(self) -> list[str]:
        return cards.text_table(self._cells())

    def _remarks(self) -> tuple[str, ...]:
        return self.warnings

    def _repr_svg_(self) -> str:
        return str(self.chart())

    def _card(self) -> tuple[str, ...]:
        columns, *rows = self._cells()
        return (
            cards.heading("The rules compared"),
            cards.image(self.chart(), "The table below, as a chart"),
            cards.table(columns, rows),
            cards.note(f"From {self.games:,} games each, with 95% intervals."),
        )


@public
def compare_rules(
    rules: Sequence[RulesLike] | Mapping[str, RulesLike],
    games: int = 2000,
    seed: Seed | None = None,
    *,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> Comparison:
    """Measure what the game is like under each of several rules, given as a list or a dict by name.

    `Agent("expert", depth=1)` plays `games` games (at least 20) against itself. They give the
    length in plies, the first player's score, the share of draws, the share of plies that leave no
    choice, and how often the lead changes. "skill" is the score of `expert` in as many games
    against `random`. Scores have the luck taken out. The other arguments are as for `match`.

    Rules under which games do not end get only 20 games, with `normal` in the expert's place.
    """
    named, games = _by_name(rules), check_games(games)
    if games < ENOUGH_GAMES:
        raise ValueError(f"the intervals need at least {ENOUGH_GAMES} games, not {games}")
    setups = {name: check_setup(each, None, None, max_plies) for name, each in named.items()}
    workers, self = Workers(threads, executor, ()), Comparison.__new__(Comparison)
    self.rules, self.games, self.seed = named, games, _core.check_seed(seed)
    self.figures, self.ci95, self.capped, remarks = {}, {}, {}, []
    with Progress(progress, games * len(named), "pairs of games") as bar:
        for number, (name, setup) in enumerate(setups.items()):
            count, players = games, (Agent("expert", depth=1), Agent(), as_judge(True))
            if is_endless(setup):
                count, players = ENOUGH_GAMES, (Agent("normal"),) * 3
                remarks += [f"{endless_words(setup)} Its row is from {count} games of normal."]
            elif trust_in(players[2], setup[0].rules).doubt:
                remarks += [f"The expert knows {name} poorly, so better play may differ."]
            work = functools.partial(_measure, setup, self.seed, *players)
            parts = workers.map(work, count, lambda done: bar.update(number * games + done))  # noqa: B023
            *columns, capped = np.concatenate(parts, axis=1)
            self._add(name, dict(zip(MEASURES, columns, strict=True)), max_plies)
            self.capped[name] = int(capped.sum())
            remarks += [f"{name}: {words}" for words in capped_words(self.capped[name], count)]
    self.warnings = tuple(remarks)
    return self


def _by_name(rules: Sequence[RulesLike] | Mapping[str, RulesLike]) -> dict[str, Rules]:
    if isinstance(rules, str) or not isinstance(rules, Mapping | Sequence):
        raise wrong_type("rules", "a list of rules, or a dict of them by name", rules)
    if not 1 <= len(rules) <= MAX_RULE_SETS:
        raise ValueError(f"a comparison has 1 to {MAX_RULE_SETS} rule sets, not {len(rules)}")
    if isinstance(rules, Mapping):
        for name in rules:
            if not isinstance(name, str):
                raise wrong_type("the name of rules", "a str", name)
        return {name: Rules(each) for name, each in rules.items()}
    named = {rules_text(each): each for each in map(Rules, rules)}
    if len(named) < len(rules):
        raise ValueError("two of the rules are the same")
    return named


def _estimate(measure: str, values: Floats, max_plies: int) -> tuple[float, tuple[float, float]]:
    """The mean and its interval, both within what the measure can be."""
    if measure in ("first_player", "skill"):
        return mean_score(values), score_interval(values)
    mean = float(values.mean())
    if measure == "draws":
        return mean, wilson_interval(float(values.sum()), len(values))
    low, high = mean_interval(values)
    return mean, (max(0.0, low), min(high, 1.0 if MEASURES[measure].is_share else max_plies))


def _measure(
    setup: Setup,
    seed: bytes,
    player: Agent,
    best: Agent,
    judge: Agent,
    games: range,
    report: Report,
) -> Floats:
    """A column for each game, and a row for each of MEASURES and then for the capped games."""
    even = Pairing(setup, player, player, seed)
    uneven = Pairing(setup, best, Agent("random"), seed, keep_logs=False, judge=judge)
    parts = []
    for done in range(0, len(games), JUDGED_AT_ONCE // 4):
        share = games[done : done + JUDGED_AT_ONCE // 4]

        def poll(_: float, done: int = done) -> None:
            report(done)

        played, skilled = even.play(share, poll), uneven.play(share, poll)
        skill, for_a = skilled.scores(), played.scores()
        capped = np.frombuffer(played.capped, np.uint8)
        for_light = np.where(np.array(share) % 2, 1 - for_a, for_a)
        for part, rows in plies.in_parts(even.setup, played.logs):
            plies.judge(judge, even.setup[0].rules, rows, True, poll)
            length, luck, forced, changes = _course_of(rows, len(part))
            scores = for_light[part]
            measures = length, scores - luck, scores == 0.5, forced, changes, skill[part]
            parts.append([*measures, capped[part]])
    return np.concatenate(parts, axis=1, dtype=np.float64)


def _course_of(rows: plies.Plies, games: int) -> tuple[Any, ...]:
    """For each game: its length, light's luck, its share of forced plies, its changes of lead."""
    game, sign = rows["game"], 1 - 2 * plies.sides(rows)
    length = np.bincount(game, minlength=games)
    luck = np.bincount(game, sign * plies.luck(rows), games)
    forced = np.bincount(game, rows["choices"] == 1, games) / length
    lead = sign * (rows["expected"] - 0.5)
    clear = np.abs(lead) >= LEAD
    leader, led = lead[clear] > 0, game[clear]
    changed = (leader[1:] != leader[:-1]) & (led[1:] == led[:-1])
    return length, luck, forced, np.bincount(led[1:][changed], minlength=games)
