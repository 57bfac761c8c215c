"""A board to play on in a notebook."""

from senet._base.errors import missing_extra as _missing_extra

try:
    import anywidget as _anywidget  # noqa: F401
except ImportError as _error:
    raise _missing_extra(_error, "senet.widget", "widget") from _error

from senet.widget._board import Board

__all__ = ["Board"]
