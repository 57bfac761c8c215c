"""Whole pages, for a file: they need no network, and take users' words as text."""

from collections.abc import Iterable
from importlib.resources import files

from senet._base.files import StrPath, check_suffix, check_writable, write_atomically
from senet._drawing import cards, palette
from senet._drawing.lettering import SERIF, escape


def head(title: str) -> str:
    """How every page begins."""
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
    )


def style_sheet() -> str:
    """The colours and the typeface that every page has."""
    return f"{palette.style_sheet()}.senet{{font-family:{SERIF}}}"


def save(path: StrPath, title: str, *parts: str) -> None:
    """`parts` are HTML."""
    layout = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    page = (
        f"{head(title)}<style>{style_sheet()}{layout}</style>"
        '<body><main class="senet" data-theme="light">'
        f"{cards.FRIEZE}<h1>{escape(title)}</h1>{''.join(parts)}</main>"
    )
    write_atomically(path, page.encode())


def check_path(path: StrPath) -> None:
    """Before the work of making the page."""
    check_suffix(check_writable(path), "a page", (".html", ".htm"))


def section(title: str, *parts: str, level: int = 2) -> str:
    return f"<section><h{level}>{escape(title)}</h{level}>{''.join(parts)}</section>"


def paragraph(words: str, is_warning: bool = False) -> str:
    return f"<p{' class=warning' * is_warning}>{escape(words)}</p>"


def verbatim(text: str) -> str:
    return "<pre>" + "\n".join(escape(line.expandtabs()) for line in text.splitlines()) + "</pre>"


def folded(summary: str, *parts: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{''.join(parts)}</details>"


def wide(part: str) -> str:
    """What may scroll sideways."""
    return f'<div class="wide" tabindex="0">{part}</div>'


def abreast(*parts: str) -> str:
    """Side by side, where there is room."""
    return f'<div class="abreast">{"".join(f"<div>{part}</div>" for part in parts)}</div>'


def gallery(pictures: Iterable[tuple[str, str]]) -> str:
    """Each is SVG with its caption."""
    figures = (
        f"<figure>{svg}<figcaption>{escape(words)}</figcaption></figure>" for svg, words in pictures
    )
    return f'<div class="gallery">{"".join(figures)}</div>'
