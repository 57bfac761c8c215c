"""The game, or the review of one, as a single HTML file that needs no network and no server."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

from senet._core import LEARNER_VERSION, Position, Rules
from senet._drawing import box, pages
from senet._exact.expert import MOST_PIECES
from senet._networks.network import Network
from senet._records.rules_text import rules_text
from senet._web import assets, networks, sources


def game_page(
    rules: Rules, guest: tuple[str, Network] | None = None, every_set: bool = False
) -> str:
    """A first visit plays by `rules`, and the page has the expert's network for them.

    `guest` is the name and the network of one more opponent. With `every_set`, the page has the
    network of each published set too. With neither, it is under 5 MB for a published set, and
    about 5 MB for house rules.
    """
    facts = {
        "source": sources.bundle("worker"),
        "rules": rules_text(rules),
        "learnerVersion": LEARNER_VERSION,
        "mostSolvedPieces": MOST_PIECES,
        "guest": guest[0] if guest else "",
    }
    carried = networks.carried(rules, every_set)
    if guest:
        carried["guest"] = networks.packed(guest[1])
    tags = "".join(_data(f"network-{name}", packed) for name, packed in carried.items())
    return _page("Senet", facts, tags)


def review_page(
    record: str,
    answers: list[list[float | None]],
    warnings: Sequence[str],
    reasons: Iterable[tuple[Position, int, str]] = (),
) -> str:
    """`answers` has the start's value, and then for each ply its moves' values where known.

    `reasons` has each mistake's position and roll, and why the best move was better.
    """
    facts: dict[str, Any] = {"record": record, "answers": answers, "warnings": " ".join(warnings)}
    facts["reasons"] = {f"{position} {roll}": words for position, roll, words in reasons}
    return _page("Senet: a review", facts)


def _data(name: str, packed: str) -> str:
    return f'<script type="text/plain" id="{name}">{packed}</script>\n'


def _page(title: str, facts: dict[str, Any], more_data: str = "") -> str:
    return (
        f'{pages.head(title)}<meta name="color-scheme" content="light dark">\n'
        f'<link rel="icon" href="data:image/svg+xml,{quote(box.EMBLEM)}">\n'
        '<body style="margin:0"><main data-host="page">'
        "<noscript>Senet needs JavaScript.</noscript></main>\n"
        f"{_data('assets', assets.for_app())}{_data('page', assets.pack(facts))}{more_data}"
        f'<script type="module">\n{sources.bundle("page")}</script>\n'
    )
