"""A run's state in one file: NumPy's .npz, with no pickles in it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from senet._base.errors import brief
from senet._base.files import StrPath, atomic_writer, check_path

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT = 1
MAX_BYTES = 2**25


class Run(Protocol):
    def settings(self) -> dict[str, object]:
        """All that decides the result."""


class Checkpoint:
    """What the file held when the call began. With no path it is empty, and keeps nothing."""

    def __init__(self, path: StrPath | None) -> None:
        self._path = None if path is None else check_path(path, "checkpoint")
        self._settings: dict[str, Any] = {}
        self.done = 0
        self.seed: bytes | None = None
        self.arrays: dict[str, NDArray[Any]] = {}
        if self._path and os.path.exists(self._path):
            self._read(self._path)

    def _read(self, path: str) -> None:
        import json
        import zipfile

        with open(path, "rb") as file:
            try:
                with zipfile.ZipFile(file) as archive:
                    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                        raise ValueError("it is too large")
                file.seek(0)
                self.arrays = dict(np.load(file, allow_pickle=False))
                about = json.loads(self.arrays.pop("about").tobytes())
                if not (is_newer := about["format"] > FORMAT):
                    self._settings, self.done = dict(about["settings"]), int(about["done"])
                    self.seed = bytes.fromhex(self._settings["seed"])
            except Exception as error:  # zipfile and NumPy raise many kinds
                raise ValueError(
                    f"{path} is damaged, or is no training checkpoint: {error}"
                ) from None
        if is_newer:
            raise ValueError(f"{path} is from a newer release of senet: upgrade to read it")

    def began_with(self, network: object) -> bool:
        return self._settings.get("start") == repr(network)

    def check(self, plan: Run) -> None:
        """Refuse the checkpoint of another run."""
        for name, value in plan.settings().items():
            if self._settings and (saved := self._settings.get(name)) != value:
                raise ValueError(
                    f"{self._path} is the checkpoint of another run: its {name} is {brief(saved)},"
                    f" not {brief(value)}. Give the same arguments, or another file"
                )

    def save(self, plan: Run, done: int, arrays: dict[str, NDArray[Any]]) -> None:
        import json

        if self._path is None:
            return
        about = json.dumps({"format": FORMAT, "settings": plan.settings(), "done": done})
        members: dict[str, Any] = arrays | {"about": np.frombuffer(about.encode(), np.uint8)}
        with atomic_writer(self._path) as file:
            np.savez(file, **members)
