"""Senet, the ancient Egyptian race game: an engine, bots, and arrays for training.

>>> import senet
>>> game = senet.Game(seed="demo")
>>> game.play(senet.Agent().choose(game)) in game.history
True
"""

import importlib as _importlib

import lazy_loader as _lazy_loader

from senet import _aliases  # noqa: F401 (it registers itself)

__version__ = "0.3.0"

try:
    _importlib.import_module("senet._core")
except ModuleNotFoundError as _error:
    if _error.name != "senet._core":
        raise
    raise ImportError(
        f"senet is not built: {__path__[0]} has the sources, but not the C extension. To build it,"
        " run `pip install -e .` in the folder above that. To use an installed senet, start Python"
        " in another folder."
    ) from None

# __init__.pyi lists the public names.
__getattr__, __dir__, _names = _lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("envs", "states", "svg", "text", "widget")]
