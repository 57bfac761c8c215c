"""A tournament's page: the ranks, the cross-table and a section for each bot."""

import os
import urllib.parse
from collections.abc import Mapping, Sequence
from pathlib import Path

from senet._base.progress import Progress, ProgressArgument
from senet._drawing import pages
from senet._judging import mistakes
from senet._tournaments import bot_sections
from senet._tournaments.marks import Mark

MISTAKES_SHOWN = 3
MOST_REPLAYS = 40


def save(
    path: str,
    marks: Sequence[Mark],
    about: Sequence[str],
    chart: str,
    cross_table: str,
    feedback: Mapping[str, Path],
    progress: ProgressArgument,
) -> None:
    """`about` are sentences, `chart` and `cross_table` HTML, and `feedback` the bots' own pages."""
    anchors = {mark.name: f"bot-{number}" for number, mark in enumerate(marks, 1)}
    ranks = {mark.name: mark.rank for mark in marks if mark.rank}
    rated, unrated = (
        [(pages.link(_title(x), f"#{anchors[x.name]}"), x) for x in marks if x.status == status]
        for status in ("rated", "unrated")
    )
    parts = [*map(pages.paragraph, about)]
    if rated:
        rows = ([heading, *bot_sections.cells(mark)] for heading, mark in rated)
        advice = (
            "Regret is how far a bot falls short of the judge, a very strong player, in percentage"
            " points of winning chance. Less is better. Where two bots' intervals overlap widely,"
            " their order may be chance."
        )
        table = pages.wide(pages.table(("", *bot_sections.COLUMNS), rows))
        parts.append(pages.section("Ranks", pages.paragraph(advice), table, chart, anchor="ranks"))
    if unrated:
        reasons = ([link, bot_sections.sentence(mark.reason or "")] for link, mark in unrated)
        parts.append(pages.section("Unrated", pages.table(("", "Why"), reasons, is_prose=True)))
    if len(rated) > 1:
        parts.append(pages.section("Each against each", cross_table))
    with Progress(progress, len(marks), "bots") as bar:
        for number, mark in enumerate(marks, 1):
            links = [pages.link("Back to the top", "#")]
            if mark.name in feedback:
                links.append(pages.link("Its feedback", _address(feedback[mark.name], path)))
            body = pages.links(*links), *_section(mark, ranks)
            parts.append(pages.section(_title(mark), *body, anchor=anchors[mark.name]))
            bar.update(number)
    pages.save(path, "Senet tournament", *parts)


def _title(mark: Mark) -> str:
    return f"{mark.rank}. {mark.name}" if mark.rank else mark.name


def _address(target: Path, page: str) -> str:
    if target.anchor != Path(page).absolute().anchor:  # on another drive
        return target.as_uri()
    relative = os.path.relpath(target, os.path.dirname(os.path.abspath(page)))
    return urllib.parse.quote(os.fsencode(relative.replace(os.sep, "/")))


def _section(mark: Mark, ranks: Mapping[str, int]) -> list[str]:
    parts = [bot_sections.origin(mark), bot_sections.faults(mark), bot_sections.regret(mark)]
    if worst := bot_sections.worst_mistakes(mark):
        parts.append(mistakes.gallery(worst[:MISTAKES_SHOWN]))
    if mark.matches and (rank := ranks[mark.name]) <= MOST_REPLAYS:
        nearest = min(mark.matches, key=lambda result: abs(rank - ranks[result.names[1]]))
        if replay := bot_sections.replay(nearest):
            parts.append(pages.folded(f"A game against {nearest.names[1]}", replay))
    return [*parts, bot_sections.output(mark)]
