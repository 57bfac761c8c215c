"""A page for each student, which tells nothing of any other."""

import hashlib
import html
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from senet._base.progress import Progress, ProgressArgument
from senet._drawing import pages
from senet._drawing.lettering import escape
from senet._judging import mistakes
from senet._judging.mistakes import Mistake
from senet._play.endless import capped_words
from senet._tournaments import bot_sections
from senet._tournaments.marks import Mark

KINDS_SHOWN, BOARDS_OF_A_KIND = 3, 3
LONGEST_NAME = 60
CLASSMATE = "a classmate"
TITLE = "Feedback for "
EARLIER = "earlier"  # the subfolder for the pages of bots that no longer take part
# What some system bars from a file's name, or keeps for a device.
_BARRED = re.compile(
    r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|^[. ]|^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)',
    re.IGNORECASE,
)


def paths(folder: Path, marks: Sequence[Mark]) -> dict[str, Path]:
    """Each student's page. A name that cannot be a file's as it is gets a few digits of its own."""
    names = [mark.name for mark in marks if not mark.is_level]
    folded = [name.casefold() for name in names]
    found = {}
    for name in names:
        found[name] = folder / _file_name(name, folded.count(name.casefold()) > 1)
    return found


def _file_name(name: str, has_twin: bool) -> str:
    stem = _BARRED.sub("_", name)[:LONGEST_NAME]
    if stem != name or has_twin:
        stem += f"-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"
    return os.fsdecode(f"{stem}.html".encode())


def _set_aside_others(folder: Path, current: Collection[Path]) -> None:
    """Move away our pages for other names. They are kept, as they may be another class's."""
    for page in sorted(folder.glob("*.html")):
        if page not in current and _is_feedback(page):
            (folder / EARLIER).mkdir(exist_ok=True)
            page.replace(folder / EARLIER / page.name)


def _is_feedback(page: Path) -> bool:
    """Whether `save` wrote it, under this file name."""
    try:
        with page.open("rb") as file:
            start = file.read(4096).decode(errors="replace")
    except OSError:
        return False
    found = re.match(re.escape(pages.head(f"{TITLE}NAME")).replace("NAME", "([^<]*)"), start)
    if not found:
        return False
    name = html.unescape(found[1])
    return page.name in (_file_name(name, has_twin=False), _file_name(name, has_twin=True))


def save(
    folder: Path, marks: Sequence[Mark], rules: str, anchor: str | None, progress: ProgressArgument
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    targets = paths(folder, marks)
    _set_aside_others(folder, set(targets.values()))
    zero = "The mean rating is 0."
    if anchor is not None:
        zero = f"A rating of 0 is that of {'a bot in the class' if anchor in targets else anchor}."
    with Progress(progress, len(targets), "pages") as bar:
        for number, mark in enumerate((mark for mark in marks if mark.name in targets), 1):
            pages.save(targets[mark.name], TITLE + mark.name, *_parts(mark, rules, zero))
            bar.update(number)


def _parts(mark: Mark, rules: str, zero: str) -> list[str]:
    """`zero` says what a rating of 0 means."""
    parts = [pages.paragraph(f"Rules: {rules}."), bot_sections.origin(mark)]
    if mark.reason is None:
        parts.append(pages.section("Results", *_results(mark, zero)))
    if faults := bot_sections.faults(mark):
        parts.append(pages.section("Faults", faults))
    if worst := bot_sections.worst_mistakes(mark):
        parts.append(pages.section("Typical mistakes", *_typical(worst)))
    if mark.matches:
        results = mark.against_levels.values() or mark.matches
        evenest = min(results, key=lambda result: abs(result._best_estimate[0] - 0.5))
        opponent = evenest.names[1] if mark.against_levels else CLASSMATE
        if replay := bot_sections.replay(evenest, lambda _: opponent):
            parts.append(pages.section(f"A game against {opponent}", replay))
    if mark.reason is not None or mark.faults:
        advice = f'Before you hand it in again, try it with: senet check YOUR_BOT --rules "{rules}"'
        parts.append(pages.paragraph(advice))
    return [*parts, bot_sections.output(mark)]


def _results(mark: Mark, zero: str) -> list[str]:
    row = [escape(f"{mark.games:,}"), *bot_sections.cells(mark)]
    parts = [
        pages.wide(pages.table(("Games", *bot_sections.COLUMNS), [row])),
        pages.paragraph(
            f"A bot that is rated 100 Elo above another wins about 64% of their games. {zero} The"
            " score is the share of its games that your bot can expect to win. Regret is how far it"
            " falls short of the judge, a very strong player, so less is better. A point is 1% of a"
            " win."
        ),
        bot_sections.regret(mark),
        *map(pages.paragraph, capped_words(mark.capped or 0, mark.games or 0)),
    ]
    estimates = {name: result._best_estimate for name, result in mark.against_levels.items()}
    rows = [
        [escape(name), f"{rate:.1%}", f"{low:.1%} to {high:.1%}"]
        for name, (rate, low, high) in sorted(estimates.items(), key=lambda each: -each[1][0])
    ]
    return parts + [pages.table(("Against", "Score", "95% interval"), rows)] * bool(rows)


def _typical(worst: Sequence[Mistake]) -> list[str]:
    """The kinds that come most often among its costliest mistakes."""
    kinds: dict[str, list[Mistake]] = {}
    for mistake in worst:
        kinds.setdefault(mistake.kind, []).append(mistake)
    parts = [
        pages.paragraph(
            "On each board, the arrow is the best move. The two labels are the chances of winning"
            " after that move and after the one that your bot played."
        )
    ]
    for kind in sorted(kinds, key=lambda kind: -len(kinds[kind]))[:KINDS_SHOWN]:
        count = pages.paragraph(f"{len(kinds[kind])} of its {len(worst)} costliest mistakes.")
        boards = mistakes.gallery(kinds[kind][:BOARDS_OF_A_KIND], with_kinds=False)
        parts.append(pages.section(kind, count, boards, level=3))
    return parts
