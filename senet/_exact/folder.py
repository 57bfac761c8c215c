"""A table on disk: a folder with a header, table.json, and a file for each layer.

A layer is finished once the header lists it, and every file is written atomically, so a job that
is stopped at any point loses only the pair of layers in hand. docs/formats/tables.md has the
format.
"""

import contextlib
import errno
import json
import mmap
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from senet._base.files import StrPath, atomic_writer, check_path, write_atomically
from senet._core import Rules
from senet._exact import layers
from senet._exact.layers import Image, Layer

FORMAT = "senet table"
VERSION = 2
CLASSIC_VERSION = 1  # it holds all that classic rules need, and every release reads it
HEADER = "table.json"
LOCK = ".lock"  # a file, because NFS does not share a folder's lock between hosts
MAX_HEADER_BYTES = 1 << 16
WRITE_BYTES = 1 << 23


def to_path(path: StrPath) -> Path:
    """Absolute, so that a table survives a change of directory."""
    return Path(check_path(path)).absolute()


def _name(layer: Layer) -> str:
    return f"{layer[0]}-{layer[1]}.layer"


class Folder:
    """`residuals` has the finished layers."""

    def __init__(self, path: Path, rules: Rules, residuals: dict[Layer, float]) -> None:
        self.path, self.rules, self.residuals = path, rules, residuals
        self.name = f"the table in {path}"

    @classmethod
    def read(cls, path: Path) -> Self:
        """Check the header, and the sizes of the layers. One whose file is gone is unfinished."""
        header = _read_header(path)
        try:
            rules = Rules(**header["rules"])
            listed = header["layers"]
            residuals = {
                layer: float(listed[_name(layer)]["residual"])
                for layer in layers.all_layers(rules.pieces)
                if _name(layer) in listed and (path / _name(layer)).exists()
            }
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"{path / HEADER} is damaged: {error!r}") from None
        self = cls(path, rules, residuals)
        for layer in residuals:
            size, expected = (path / _name(layer)).stat().st_size, layers.byte_count(rules, layer)
            if size != expected:
                fault = "cut short" if size < expected else "too long"
                raise self.damaged(layer, f"is {fault}, with {size:,} bytes of {expected:,}")
        return self

    @classmethod
    def for_rules(cls, path: Path, rules: Rules) -> Self:
        """A folder to write to: new, empty, or begun for the same rules. Changes nothing."""
        if path.is_file() or (path / HEADER).exists():
            self = cls.read(path)
            if self.rules != rules:
                raise ValueError(
                    f"{self.name} was made for other rules: {self.rules!r}, not {rules!r}."
                    " Choose another folder"
                )
            return self
        names = os.listdir(path) if path.exists() else []
        if others := [name for name in names if name[0] != "." and name != "lost+found"]:
            raise ValueError(
                f"{path} is not a table's folder: it has no {HEADER}, and holds other files"
                f" ({min(others)}). Choose a new or an empty folder"
            )
        return cls(path, rules, {})

    def missing(self) -> list[Layer]:
        return [each for each in layers.all_layers(self.rules.pieces) if each not in self.residuals]

    def damaged(self, layer: Layer, fault: str = "does not match its checksums") -> ValueError:
        return ValueError(
            f"{self.name} is damaged: {_name(layer)} {fault}."
            " Delete that file, and solving into the same folder makes it again"
        )

    def map(self, layer: Layer) -> mmap.mmap:
        with open(self.path / _name(layer), "rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def check_room(self, needed: int) -> None:
        existing = next(each for each in (self.path, *self.path.parents) if each.exists())
        leftovers = sum(file.stat().st_size for file in self._leftovers())
        if needed > (free := shutil.disk_usage(existing).free + leftovers):
            raise OSError(
                errno.ENOSPC,
                f"the table needs {layers.size_text(needed)} more of disk, and only"
                f" {layers.size_text(free)} is free",
                str(self.path),
            )

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Make the folder and keep other writers out. The lock ends with the process."""
        import filelock

        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / LOCK)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            message = "another solve is already writing to this folder"
            raise BlockingIOError(errno.EAGAIN, message, str(self.path)) from None
        try:
            # Another writer may have come and gone since the folder was read.
            self.residuals = self.for_rules(self.path, self.rules).residuals
            for file in self._leftovers():
                file.unlink()
            self._write_header()
            yield
        finally:
            lock.release()

    def add(self, images: Mapping[Layer, Image], residual: float) -> None:
        """Store finished layers, while `writing`."""
        try:
            for layer, image in images.items():
                with atomic_writer(self.path / _name(layer)) as file:
                    for start in range(0, len(image), WRITE_BYTES):
                        file.write(image[start : start + WRITE_BYTES])
                        os.fsync(file.fileno())  # one long wait at the end would hold up Ctrl-C
            self.residuals |= dict.fromkeys(images, residual)
            self._write_header()
        except OSError as error:
            message = f"{error.strerror}. The finished layers are kept, to go on from"
            raise OSError(error.errno, message, str(self.path)) from None

    def _leftovers(self) -> list[Path]:
        """What a killed writer left half written."""
        return list(self.path.glob(".senet-*.tmp"))

    def _write_header(self) -> None:
        header = {
            "format": FORMAT,
            "version": CLASSIC_VERSION if self.rules._is_classic else VERSION,
            "rules": layers.stored_fields(self.rules),
            "layers": {_name(each): {"residual": r} for each, r in sorted(self.residuals.items())},
        }
        text = json.dumps(header | {"sha256": layers.digest(header)}, indent=2)
        write_atomically(self.path / HEADER, f"{text}\n".encode())


def _read_header(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, "there is no such table", str(path))
    if not path.is_dir():
        raise ValueError(f"{path} is a file, and a table is a folder with {HEADER} in it")
    if not (path / HEADER).is_file():
        raise ValueError(f"{path} is not a table's folder: it has no {HEADER}")
    with open(path / HEADER, "rb") as file:
        data = file.read(MAX_HEADER_BYTES)
    try:
        header = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path / HEADER} is damaged, or not a table's header: {error}") from None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ValueError(f"{path} is not a table's folder: its {HEADER} is something else")
    if isinstance(version := header.get("version"), int) and version > VERSION:
        raise ValueError(
            f"the table in {path} has format version {version}, from a newer release of senet:"
            " upgrade to read it"
        )
    if header.pop("sha256", None) != layers.digest(header):
        raise ValueError(f"{path / HEADER} is damaged or was altered: its checksum does not match")
    return header
