"""What a rule set makes of the game."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from senet import _core
from senet._base.errors import printable, wrong_type
from senet._base.pickling import Saved, public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, check_setup
from senet._core import Agent, Rules
from senet._drawing import cards, intervals, options
from senet._judging.trust import trust_in
from senet._matches.fixture import JUDGED_AT_ONCE, Fixture
from senet._matches.match import check_games
from senet._matches.statistics import (
    ENOUGH_GAMES,
    Floats,
    mean_interval,
    score_interval,
    wilson_interval,
)
from senet._parallel.workers import Report, Workers
from senet._play import plies
from senet._play.bots import as_judge
from senet._records import reports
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
class Comparison(Saved):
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

    def __init__(self) -> None:
        raise TypeError("a Comparison comes from senet.compare_rules")

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain JSON values: what `senet compare --json` prints."""
        rows = [
            {"name": name, "rules": rules_text(rules), **self.figures[name]}
            | {f"{measure}_ci95": list(ends) for measure, ends in self.ci95[name].items()}
            for name, rules in self.rules.items()
        ]
        return reports.heading(None, self.seed) | {
            "rules": [row["rules"] for row in rows],
            "games": self.games,
            "rows": rows,
            "warnings": list(self.warnings),
        }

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
            margin = max(value - low, high - value)
            if MEASURES[key].is_share:
                return f"{value:.1%} ±{100 * margin:.1f}"
            return f"{value:.1f} ±{margin:.1f}"

        heading = ["", *(key.replace("_", " ") for key in MEASURES)]
        return [heading, *([name, *(cell(name, key) for key in MEASURES)] for name in self.rules)]

    def __repr__(self) -> str:
        return "\n".join([*cards.text_table(self._cells()), *map(printable, self.warnings)])

    def _repr_svg_(self) -> str:
        return str(self.chart())

    def _repr_html_(self) -> str:
        columns, *rows = self._cells()
        return cards.card(
            cards.heading("The rules compared"),
            cards.image(self.chart(), "The table below, as a chart"),
            cards.table(columns, rows),
            *map(
                cards.note, (f"From {self.games:,} games each, with 95% intervals.", *self.warnings)
            ),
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
    """Measure the game under each of the rules: a list, or a dict by name.

    From `games` games (at least 20) of `Agent("expert", depth=1)` against itself: their length in
    plies, the first player's score, the share of draws, the share of a game's plies that leave no
    choice, and how often the lead changes hands. From as many of `expert` against `random`: the
    score that skill brings. Scores have the luck taken out. The other arguments are `match`'s.
    """
    named, games = _by_name(rules), check_games(games)
    if games < ENOUGH_GAMES:
        raise ValueError(f"the intervals need at least {ENOUGH_GAMES} games, not {games}")
    setups = {name: check_setup(each, None, None, max_plies) for name, each in named.items()}
    player, judge, workers = (
        Agent("expert", depth=1),
        as_judge(True),
        Workers(threads, executor, ()),
    )
    self = Comparison.__new__(Comparison)
    self.rules, self.games, self.seed = named, games, _core.check_seed(seed)
    self.figures, self.ci95 = {}, {}
    with Progress(progress, games * len(named), "pairs of games") as bar:
        for number, (name, setup) in enumerate(setups.items()):
            work = functools.partial(
                _measure,
                Fixture(setup, player, player, self.seed),
                Fixture(setup, Agent(), Agent("random"), self.seed, keep_logs=False, judge=judge),
                judge,
            )
            parts = workers.map(work, games, lambda done: bar.update(number * games + done))  # noqa: B023
            columns = dict(zip(MEASURES, np.concatenate(parts, axis=1), strict=True))
            self.figures[name] = {key: float(values.mean()) for key, values in columns.items()}
            self.ci95[name] = {key: _interval(key, values) for key, values in columns.items()}
    poorly_known = [name for name, each in named.items() if trust_in(judge, each).doubt]
    doubt = f"The expert knows {', '.join(poorly_known)} poorly, so better play may differ."
    self.warnings = (doubt,) if poorly_known else ()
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


def _interval(measure: str, values: Floats) -> tuple[float, float]:
    if measure == "draws":
        return wilson_interval(float(values.sum()), len(values))
    if measure in ("first_player", "skill"):
        return score_interval(values)
    low, high = mean_interval(values)
    return max(0.0, low), high


def _measure(even: Fixture, uneven: Fixture, judge: Agent, games: range, report: Report) -> Floats:
    """A row for each of MEASURES, and a column for each game."""
    parts = []
    for done in range(0, len(games), JUDGED_AT_ONCE // 4):
        share = games[done : done + JUDGED_AT_ONCE // 4]

        def poll(_: int, done: int = done) -> None:
            report(done)

        played, skilled = even.play(share, poll), uneven.play(share, poll)
        skill, for_a = skilled.scores(), played.scores()
        for_light = np.where(np.array(share) % 2, 1 - for_a, for_a)
        for part, rows in plies.in_parts(even.setup, played.logs):
            plies.judge(judge, even.setup[0].rules, rows, True, poll)
            length, luck, forced, changes = _course_of(rows, len(part))
            scores = for_light[part]
            parts.append([length, scores - luck, scores == 0.5, forced, changes, skill[part]])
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
