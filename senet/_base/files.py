"""Paths, and writing a file so that a reader, or a crash, sees the old one or all the new one."""

import contextlib
import errno
import os
from collections.abc import Iterator
from typing import BinaryIO, TypeAlias

from senet._base.errors import brief, wrong_type

StrPath: TypeAlias = str | os.PathLike[str]


def check_path(path: StrPath, what: str = "path") -> str:
    """A user's path, with `~` for the home folder."""
    if not isinstance(path, str | os.PathLike):
        raise wrong_type(what, "a str or a Path", path)
    if not (text := os.fsdecode(path)):
        raise ValueError(f"{what} is empty")
    return os.path.expanduser(text)


def check_suffix(path: StrPath, what: str, suffixes: tuple[str, ...]) -> str:
    """The path's suffix in small letters: one of `suffixes`, or none, as with a pipe."""
    suffix = os.path.splitext(check_path(path))[1].lower()
    if suffix and suffix not in suffixes:
        raise ValueError(f"{what} is saved as {' or '.join(suffixes)}, not as {brief(suffix)}")
    return suffix


def check_writable(path: StrPath, what: str = "path") -> str:
    """As `check_path`, for a file to write. A long job calls it first, to waste no work."""
    path = check_path(path, what)
    if os.path.basename(path) in ("", ".", "..") or os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, "this names a folder, not a file", path)
    if os.path.exists(path):
        # Replacing a file needs no permission to write it, and root may write any file.
        if not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "the file is write-protected", path)
        if not os.path.isfile(path):
            return path  # a pipe or a device, which is written in place
    if not os.path.isdir(folder := os.path.dirname(os.path.realpath(path))):
        raise FileNotFoundError(errno.ENOENT, "its folder is missing", path)
    if not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, "its folder is write-protected", path)
    return path


@contextlib.contextmanager
def atomic_writer(path: StrPath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` if the block ends without an exception."""
    path = check_writable(path)
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as file:  # a pipe or a device, which must not be replaced
            yield file
        return
    target = os.path.realpath(path)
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
            raise OSError(error.errno, error.strerror, path) from None
        raise


def write_atomically(path: StrPath, data: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(data)
