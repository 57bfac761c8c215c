"""Whole pages, for a file: they need no network, and take users' words as text."""

from collections.abc import Iterable, Sequence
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


def section(title: str, *parts: str, level: int = 2, anchor: str = "") -> str:
    """A link to "#anchor" leads to it."""
    name = f' id="{escape(anchor)}"' * bool(anchor)
    return f"<section{name}><h{level}>{escape(title)}</h{level}>{''.join(parts)}</section>"


def link(words: str, address: str) -> str:
    return f'<a href="{escape(address)}">{escape(words)}</a>'


def links(*each: str) -> str:
    """A line of them."""
    return f"<nav>{' '.join(each)}</nav>"


def table(columns: Sequence[str], rows: Iterable[Sequence[str]], is_prose: bool = False) -> str:
    """A row is its heading, as HTML, and then its cells' words: figures, unless `is_prose`."""
    lines = ["".join(f"<th>{escape(name)}</th>" for name in columns)]
    lines += [
        f"<th>{heading}</th>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
        for heading, *cells in rows
    ]
    kind = "prose" if is_prose else "figures"
    return f'<table class="{kind}">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'


def paragraph(words: str, is_warning: bool = False) -> str:
    return f"<p{' class=warning' * is_warning}>{escape(words)}</p>"


def verbatim(text: str) -> str:
    return "<pre>" + "\n".join(escape(line.expandtabs()) for line in text.splitlines()) + "</pre>"


def folded(summary: str, *parts: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{''.join(parts)}</details>"


def wide(part: str) -> str:
    """What may scroll sideways."""
    return f'<div class="wide" tabindex="0">{part}</div>'


def gallery(pictures: Iterable[tuple[str, str]]) -> str:
    """Each is SVG with its caption."""
    figures = (
        f"<figure>{svg}<figcaption>{escape(words)}</figcaption></figure>" for svg, words in pictures
    )
    return f'<div class="gallery">{"".join(figures)}</div>'
