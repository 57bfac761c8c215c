"""A task on an executor's worker: how it is stopped, and how a bot's failure comes back."""

import contextlib
import os
import pickle
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from senet._base.errors import BotError
from senet._networks import cache

T = TypeVar("T")


class Cancelled(BaseException):
    """Ends a task once the caller has stopped waiting for it."""


class Failure(NamedTuple):
    """Pickling drops an exception's cause and traceback, so they go back beside a BotError."""

    error: BotError
    cause: bytes


@contextlib.contextmanager
def new_lifeline() -> Iterator[str]:
    """A file that exists while the caller waits: no executor can stop a task that has begun.

    Its name is new each time, so Dask never answers from its cache.
    """
    import tempfile

    with tempfile.NamedTemporaryFile(prefix=f"senet-{os.urandom(8).hex()}-") as file:
        yield file.name


def work_remotely(
    work: Callable[[range, Callable[[float], object]], T],
    share: range,
    lifeline: str,
    watched: bool,
    parcels: cache.Parcels,
) -> T | Failure | cache.Missing | type[Cancelled]:
    """Rules that the expert has yet to learn are left to the caller, who learns them once."""

    def poll(count: float) -> None:
        if watched and not os.path.exists(lifeline):
            raise Cancelled

    try:
        poll(0)
        with cache.in_task(lambda: poll(0), parcels):
            return work(share, poll)
    except cache.Missing as missing:
        return missing
    except Cancelled:
        return Cancelled
    except BotError as error:
        import traceback

        error.add_note("In the worker:\n" + "".join(traceback.format_exception(error.__cause__)))
        try:
            pickle.loads(cause := pickle.dumps(error.__cause__))
        except Exception:
            raise error from error.__cause__
        return Failure(error, cause)
