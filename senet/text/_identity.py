"""Telling one `ask` function from another, for a cache whose player was given no name."""

import contextlib
import functools
import hashlib
import json
import re
from collections.abc import Callable
from types import CodeType, FunctionType, MethodType, ModuleType

from senet._play.bots import name_of

LEVELS_FOLLOWED = 4


def cache_name(ask: Callable[[str], str]) -> str:
    """A name that the same program gives `ask` in every run, such as "ask-1a2b3c4d5e6f"."""
    digest = hashlib.sha256(json.dumps(_traits(ask, LEVELS_FOLLOWED)).encode())
    return f"{name_of(ask)}-{digest.hexdigest()[:12]}"


def is_cache_name(name: str) -> bool:
    return bool(re.search(r"-[0-9a-f]{12}$", name))


def _traits(thing: object, levels: int) -> object:
    """The code that it runs, and the text that it refers to, such as a model's name.

    Numbers count only where they cannot change as it runs, since others are often counters.
    """

    def variables(*values: object) -> list[object]:
        return [_traits(value, levels - 1) for value in values]

    def constants(*values: object) -> list[object]:
        return [each if isinstance(each, int | float) else variables(each) for each in values]

    match thing:
        case str():
            return thing
        case _ if not levels or isinstance(thing, ModuleType):
            return None
        case tuple():
            return constants(*thing)
        case functools.partial():
            return constants(thing.func, *thing.args, *thing.keywords, *thing.keywords.values())
        case MethodType():
            return variables(thing.__func__, thing.__self__)
        case CodeType():
            return [thing.co_qualname, thing.co_names, *constants(*thing.co_consts)]
        case FunctionType():
            used = [thing.__globals__.get(name) for name in thing.__code__.co_names]
            for cell in thing.__closure__ or ():
                with contextlib.suppress(ValueError):  # it has no value yet
                    used.append(cell.cell_contents)
            defaults = *(thing.__defaults__ or ()), *(thing.__kwdefaults__ or {}).values()
            return [_traits(thing.__code__, levels), *constants(*defaults), *variables(*used)]
    attributes = getattr(thing, "__dict__", {}).items()
    texts = {name: text for name, text in attributes if isinstance(text, str)}
    return [type(thing).__qualname__, texts] if texts or callable(thing) else None
