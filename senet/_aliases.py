"""Stands in for the private modules that version 1 pickles name, as in `senet._match.match`."""

import sys

_MODULES = {
    "_arrays": ("action_mask", "features", "observe"),
    "_bots": ("play",),
    "_exact.regret": ("regret",),
    "_match": ("match",),
    "_match_result": ("NoSuchGameError",),
    "_perft": ("perft",),
    "_review": ("review",),
    "_tournament": ("tournament",),
}

sys.modules.update({f"senet.{module}": sys.modules[__name__] for module in _MODULES})


def __getattr__(name: str) -> object:
    if not any(name in names for names in _MODULES.values()):
        raise AttributeError(f"no pickle names {name!r} in a private module")
    return getattr(sys.modules["senet"], name)
