"""The `progress=` argument of long calls."""

import contextvars
import sys
import time
from collections.abc import Callable
from typing import Any, Self, TypeAlias

from senet._base.errors import wrong_type

ProgressArgument: TypeAlias = bool | Callable[[int, int], object] | None

PATIENCE_SECONDS = 1.0
_is_hushed = contextvars.ContextVar("is_hushed", default=False)


class Progress:
    """Shows how much of `total` is done. Use it in a `with` block, from one thread.

    `progress` is None for a bar on a terminal or in a notebook, after a second; True for a bar at
    once, wherever stderr goes; False for none; or a callable that gets (done, total). False
    also hides the bars of whatever the block sets off, such as the expert's learning.
    """

    def __init__(self, progress: ProgressArgument, total: int, unit: str) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise wrong_type("progress", "None, True, False or a callable", progress)
        self._callback = progress if callable(progress) else None
        self.total, self._unit = total, unit
        self.note = ""  # shown after the bar
        self.seconds_left: float | None = None  # a better estimate than the rate so far gives
        self._bar: Any = None
        self._hushes = progress is False
        self._shows_at = float("inf")
        if progress is True:
            self._shows_at = 0.0
        elif progress is None and not _is_hushed.get() and _has_audience():
            self._shows_at = time.monotonic() + PATIENCE_SECONDS

    @property
    def is_visible(self) -> bool:
        """Whether a bar is shown if the job takes long enough."""
        return self._shows_at < float("inf")

    def update(self, done: float) -> None:
        """A fraction counts toward the estimate of the time left."""
        if self._callback:
            self._callback(int(done), self.total)
        elif self._bar is not None:
            self._bar.bar_format = self._format()
            self._bar.set_postfix_str(self.note, refresh=False)
            self._bar.update(done - self._bar.n)
        elif time.monotonic() >= self._shows_at:
            # Imported late, so that quick calls never pay for it.
            from tqdm import tqdm

            self._bar = tqdm(
                total=self.total,
                initial=done,
                unit=f" {self._unit}",
                unit_scale=self.total >= 100_000,
                postfix=self.note or None,
                leave=False,
                miniters=0,
                smoothing=0,
                bar_format=self._format(),
                file=sys.stdout if _in_notebook() else None,  # there, stderr is shown in red
            )

    def _format(self) -> str:
        from tqdm import tqdm

        left = "{remaining}"
        if self.seconds_left is not None:
            left = tqdm.format_interval(self.seconds_left)
        done = "{n_fmt}" if self.total >= 100_000 else "{n:.0f}"
        return (
            f"{{l_bar}}{{bar}}| {done}/{{total_fmt}} [{{elapsed}}<{left}, {{rate_fmt}}{{postfix}}]"
        )

    def __enter__(self) -> Self:
        self._token = _is_hushed.set(self._hushes or _is_hushed.get())
        return self

    def __exit__(self, *exception: object) -> None:
        _is_hushed.reset(self._token)
        if self._bar is not None:
            self._bar.close()


def preparing(progress: ProgressArgument) -> Progress:
    """For the work before a call's own bar, in which the expert may learn: False hides that."""
    return Progress(progress, 0, "")


def _in_notebook() -> bool:
    return type(sys.stdout).__module__.startswith("ipykernel")


def _has_audience() -> bool:
    return _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
