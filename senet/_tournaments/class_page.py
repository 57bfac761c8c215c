"""The bots' own sections of a tournament's page."""

from senet._base.progress import Progress, ProgressArgument
from senet._core import Agent
from senet._drawing import pages
from senet._judging import mistakes
from senet._judging.match_review import tally_result
from senet._judging.mistakes import Tally
from senet._judging.regret import Regret
from senet._matches.faults import Fault
from senet._matches.result import MatchResult
from senet._play.bots import as_judge

JUDGED_GAMES = 1000  # of each bot's, spread over its opponents
FAULTS_SHOWN, MISTAKES_SHOWN, OUTPUT_SHOWN = 3, 3, 2000
MOST_REPLAYS = 40


def bots(
    matches: dict[str, list[MatchResult]], output: dict[str, str], progress: ProgressArgument
) -> str:
    """`matches` has each bot's, best bot first."""
    judge, sections = as_judge(True), []
    ranks = {name: rank for rank, name in enumerate(matches)}
    with Progress(progress, len(matches), "bots") as bar:
        for name, results in matches.items():
            rank, played = ranks[name], [each for each in results if each.unplayed < each.games]
            parts = [_faults(name, results), _regret(name, played, judge)]
            if played and rank < MOST_REPLAYS:
                parts.append(_replay(played, ranks))
            if output[name]:
                parts.append(
                    pages.folded(
                        "What it printed last", pages.verbatim(output[name][-OUTPUT_SHOWN:])
                    )
                )
            sections.append(pages.section(f"{rank + 1}. {name}", *parts))
            bar.update(rank + 1)
    return "".join(sections)


def _faults(name: str, results: list[MatchResult]) -> str:
    faults = [(each.names[1], fault) for each in results for fault in each.faults[name]]
    if not faults:
        return ""
    different: dict[tuple[str, str], tuple[str, Fault]] = {}
    for opponent, fault in faults:
        different.setdefault((fault.kind, fault.traceback), (opponent, fault))
    shown = [
        pages.paragraph(f"{fault.kind.capitalize()}: {fault.message}", is_warning=True)
        + pages.folded(
            f"Game {fault.game} against {opponent}, up to the fault",
            pages.verbatim(fault.traceback) if fault.traceback else "",
            pages.verbatim(fault.record),
        )
        for opponent, fault in list(different.values())[:FAULTS_SHOWN]
    ]
    count = f"{len(faults):,} fault{'s' * (len(faults) > 1)}."
    return pages.paragraph(count) + "".join(shown)


def _regret(name: str, played: list[MatchResult], judge: Agent) -> str:
    tally, each_at_most = Tally(), -(-JUDGED_GAMES // max(1, len(played)))
    for result in played:
        games = range(min(each_at_most, result.games - result.unplayed))
        tally.extend(tally_result(judge, result, games, [0], lambda _: None))
    if not tally.decisions:
        return pages.paragraph("It made no choice that could be judged.")
    regret = Regret._of(name, played[0].rules, played[0].seed, tally, judge)
    cut_short = " Games that a fault cut short count only as far as they went."
    return "".join(
        [
            pages.paragraph(
                f"{regret._lines()[0]}.{cut_short * any(each._faults for each in played)}"
            ),
            *(pages.paragraph(words, is_warning=True) for words in regret.warnings),
            mistakes.gallery(regret._lessons[:MISTAKES_SHOWN]),
        ]
    )


def _replay(played: list[MatchResult], ranks: dict[str, int]) -> str:
    """A game against the nearest rival, if possible one with no fault between them."""

    def distance(result: MatchResult) -> tuple[bool, int]:
        return bool(result._faults), abs(ranks[result.names[0]] - ranks[result.names[1]])

    result = min(played, key=distance)
    names = result.names[::-1] if result._is_turned else result.names
    game = result.game(0)
    if not game.history:
        return ""
    replay = game.replay(names=names, theme="light")._repr_html_()
    return pages.folded(f"A game against {result.names[1]}", replay)
