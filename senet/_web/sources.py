"""The front end of the page, the widget and replays: its modules, style sheets and markup."""

import re
from functools import cache
from importlib.resources import files

from senet._drawing import furniture, pages

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+|\[[^]]*\]))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(?://.*|/\*\*(?s:.*?)\*/)\n", re.MULTILINE)


def _read(name: str) -> str:
    return files(__package__).joinpath("src", name).read_text(encoding="utf-8")


@cache
def script(entry: str) -> str:
    """A module and all that it imports as one script, which needs no server.

    The modules keep to named imports and exports, and make no ring.
    """
    bodies: dict[str, str] = {}

    def gather(name: str) -> None:
        if name not in bodies:
            source = _COMMENT.sub("", _read(f"{name}.js"))
            for _, other in _IMPORT.findall(source):
                gather(other)
            bodies[name] = _IMPORT.sub(r"const \1 = $\2;\n", source)

    gather(entry)
    *imported, (_, last) = bodies.items()
    return "".join(_in_own_scope(name, body) for name, body in imported) + last


def _in_own_scope(name: str, body: str) -> str:
    exports = ", ".join(names.strip("[]") for _, names in _EXPORT.findall(body))
    plain = _EXPORT.sub(r"\1", body)
    return f"const ${name} = (() => {{\n{plain}return {{ {exports} }};\n}})();\n"


def style_sheet(*names: str) -> str:
    return pages.style_sheet() + "".join(_read(f"{name}.css") for name in names)


def markup(name: str) -> str:
    whole = _read(f"{name}.html").replace("<!-- steps -->", _read("steps.html"))
    return whole.replace("<!-- emblem -->", furniture.EMBLEM)
