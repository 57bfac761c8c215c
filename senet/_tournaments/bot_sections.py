"""The parts of a page that tell of one bot, for the class's page and for its author's own."""

from collections.abc import Callable, Sequence

from senet._core import Agent
from senet._drawing import pages
from senet._drawing.result import counted
from senet._judging.mistakes import Mistake
from senet._judging.tally import Tally, tally_games
from senet._matches.faults import KINDS, Fault, call_for
from senet._matches.result import MatchResult
from senet._tournaments.marks import Mark

JUDGED_GAMES = 1000  # of a bot's, spread over its opponents, if it has not played the judge
FAULTS_SHOWN, OUTPUT_SHOWN = 3, 2000
COLUMNS = "Elo", "95% margin", "Score", "Regret", "95% interval", "Faults", "Time for a move"


def cells(mark: Mark) -> list[str]:
    """A rated bot's figures, under COLUMNS."""
    assert mark.elo is not None
    assert mark.elo_ci95 is not None
    return [
        f"{mark.elo:+z.0f}",
        f"±{mark.elo_ci95[1] - mark.elo:.0f}",
        "" if mark.score is None else f"{mark.score:.1%}",
        "" if mark.regret is None else f"{100 * mark.regret.per_game:z.1f}",
        "" if mark.regret is None else " to ".join(f"{100 * x:z.1f}" for x in mark.regret.ci95),
        f"{len(mark.faults):,}" * bool(mark.faults),
        "" if mark.seconds_per_move is None else _duration(mark.seconds_per_move),
    ]


def _duration(seconds: float) -> str:
    return "<1 ms" if seconds < 0.001 else f"{1000 * seconds:,.0f} ms"


def sentence(words: str) -> str:
    if words.partition(" ")[0].isalpha():  # and so no file's name
        words = words[:1].upper() + words[1:]
    return words + "." * (not words.endswith((".", "?", "!")))


def origin(mark: Mark) -> str:
    """Which file was taken, and why it is unrated if it is."""
    taken = pages.paragraph(f"The file taken for the bot is {mark.file}.") if mark.file else ""
    if mark.reason is None:
        return taken
    return pages.paragraph(f"Unrated. {sentence(mark.reason)}", is_warning=True) + taken


def faults(mark: Mark) -> str:
    """The commonest few that differ."""
    alike: dict[tuple[str, str], list[Fault]] = {}
    for fault in mark.faults:
        alike.setdefault((fault.kind, fault.traceback.rpartition("\n")[0]), []).append(fault)
    parts = []
    for group in sorted(alike.values(), key=len, reverse=True)[:FAULTS_SHOWN]:
        fault = group[0]
        if fault.kind != "load":
            one, several = KINDS[fault.kind]
            cause = several if group[1:] else f"one {one}"
            words = f"It lost {counted(len(group), 'game')} by {cause}: {fault.message}"
            parts.append(pages.paragraph(words, is_warning=mark.reason is None))
        if fault.traceback:
            parts.append(pages.verbatim(fault.traceback))
        if fault.kind != "load":
            again = pages.verbatim(f"{call_for(fault)}\n\n{fault.record}")
            parts.append(pages.folded("The position, and the game up to the fault", again))
    return "".join(parts)


def regret(mark: Mark) -> str:
    if mark.regret is None:
        return ""
    warnings = (pages.paragraph(words, is_warning=True) for words in mark.regret._remarks())
    return pages.paragraph(f"{mark.regret._lines()[0]} against the judge.") + "".join(warnings)


def worst_mistakes(mark: Mark) -> Sequence[Mistake]:
    """Its costliest mistakes, worst first."""
    if mark.regret or not mark.matches:
        return mark.regret.worst if mark.regret else ()
    judge = Agent("expert", depth=0, learn=False)
    tally, most = Tally(), -(-JUDGED_GAMES // len(mark.matches))
    for result in mark.matches:
        games = range(min(most, result._played_games))
        logs, seat = result._logs_of(games), int(result._is_turned)
        tally.extend([tally_games(judge, result._setup, games, logs, seat, lambda _: None)])
    return tally.mistakes(judge, tally.worst)


def replay(result: MatchResult, name_of: Callable[[str], str] = str) -> str:
    """The match's first game with no fault, or else its first."""
    faulty = {fault.game for _, fault in result._faults}
    game = result.game(number := next((n for n in range(result.games) if n not in faulty), 0))
    if not game.history:
        return ""
    names = [result.names[0], name_of(result.names[1])]
    names = names[::-1] if (number + result._is_turned) % 2 else names
    return str(game.replay(names=names, theme="light")._repr_html_())


def output(mark: Mark) -> str:
    printed = pages.verbatim(mark.output[-OUTPUT_SHOWN:])
    return pages.folded("What it printed last", printed) if mark.output.strip() else ""
