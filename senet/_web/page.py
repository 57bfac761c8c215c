"""The game, or the review of one, as a single HTML file that needs no network and no server."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from senet._core import Rules
from senet._drawing import box, pages
from senet._records.rules_text import rules_text
from senet._web import assets, networks, sources

MAX_BYTES = 4_000_000
_SLACK = 2_000  # for the networks' tags


def game_page(rules: Rules) -> str:
    """A first visit plays by `rules`, and the page is sure to have their network."""
    facts: dict[str, Any] = {"source": sources.bundle("worker"), "rules": rules_text(rules)}
    carried = networks.carried(rules, MAX_BYTES - _SLACK - len(_page("Senet", facts).encode()))
    tags = "".join(_data(f"network-{name}", packed) for name, packed in carried.items())
    return _page("Senet", facts, tags)


def review_page(record: str, answers: list[list[float | None]], warnings: Sequence[str]) -> str:
    """`answers` has the start's value, and then for each ply its moves' values where known."""
    facts = {"record": record, "answers": answers, "warnings": " ".join(warnings)}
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
