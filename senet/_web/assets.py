"""All that the front end is given besides its code, as src/engine/assets.js opens it."""

import base64
import gzip
import json
from functools import cache
from importlib.resources import files
from typing import Any

from senet import _core
from senet._records.rules_text import fields_of
from senet._web import art, form, sources


def pack(values: dict[str, Any]) -> str:
    """JSON, gzipped, in base 64: so it is safe anywhere in HTML, whatever text it holds."""
    text = json.dumps(values, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _shared() -> dict[str, Any]:
    engine = files("senet").joinpath("data", "engine.wasm").read_bytes()
    return {
        "engine": base64.b64encode(engine).decode(),
        "sets": {name: fields_of(_core.Rules(name)) for name in _core.RULE_SETS},
        "levels": _core.LEVELS,
    }


@cache
def for_replays() -> str:
    looks = {"css": sources.style_sheet("board/board"), "markup": sources.markup("hosts/replay")}
    return pack(_shared() | looks | {"art": art.fragments()})


@cache
def for_app() -> str:
    looks = {
        "css": sources.style_sheet("board/board", "app/shell", "app/panels"),
        "markup": sources.markup("app/shell"),
    }
    drawn = art.fragments() | art.fragments_of_play()
    return pack(_shared() | looks | {"art": drawn, "form": form.rule_choices()})
