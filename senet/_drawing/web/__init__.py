"""The scripts and style sheets of the replay and the widget."""

from importlib.resources import files

from senet._drawing import palette
from senet._drawing.lettering import SERIF


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def script(*names: str) -> str:
    """These scripts as one, after the part that all share."""
    return "\n".join(_read(f"{name}.js") for name in ("stage", *names))


def style_sheet(name: str) -> str:
    shared = f"{palette.style_sheet()}.senet{{font-family:{SERIF}}}{_read('stage.css')}"
    return shared + _read(f"{name}.css")


def page_style() -> str:
    return f"{palette.style_sheet()}.senet{{font-family:{SERIF}}}{_read('page.css')}"


def markup(name: str) -> str:
    return _read(f"{name}.html")
