"""The front end's files: the built bundles of JavaScript, the style sheets and the markup."""

from importlib.resources import files

from senet._drawing import box, pages


def _read(path: str) -> str:
    return files(__package__).joinpath(path).read_text(encoding="utf-8")


def bundle(host: str) -> str:
    """A module of src/hosts/ with all that it imports, as src/build.sh has built it."""
    return _read(f"bundles/{host}.js")


def style_sheet(*names: str) -> str:
    return pages.style_sheet() + "".join(_read(f"src/{name}.css") for name in names)


def markup(name: str) -> str:
    whole = _read(f"src/{name}.html").replace("<!-- steps -->", _read("src/board/stepper.html"))
    return whole.replace("<!-- emblem -->", box.EMBLEM)
