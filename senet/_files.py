"""Writing a file so that a reader, or a crash, sees the old one or the whole new one."""

import contextlib
import os
from collections.abc import Iterator
from typing import BinaryIO, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


@contextlib.contextmanager
def atomic_writer(path: StrPath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` if the block ends without an exception."""
    if os.path.exists(os.fspath(path)) and not os.path.isfile(path):
        with open(path, "wb") as file:  # a pipe or a device, which must not be replaced
            yield file
        return
    target = os.path.realpath(os.fsdecode(path))
    temporary = os.path.join(os.path.dirname(target), f".senet-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            with contextlib.suppress(FileNotFoundError):
                os.chmod(temporary, os.stat(target).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        if isinstance(error, OSError) and error.filename == temporary:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def write_atomically(path: StrPath, data: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(data)
