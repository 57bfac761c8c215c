"""A run's state in one file: NumPy's .npz, with no pickles in it.

Format 2 has the parts of the engine's trainer. Format 1, from a learner that used PyTorch, has
each dense layer apart. A run goes on from its weights, and the dense layers' optimiser starts anew.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import numpy as np

from senet import _core
from senet._base.errors import brief
from senet._base.files import StrPath, atomic_writer, check_path

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT = 2
MAX_BYTES = 2**25
# In the order of Trainer.state: see csrc/engine/train/trainer.h.
PARTS = {
    "rows": "<f4",
    "dense": "<f4",
    "moments": "<f4",
    "soap": "<f4",
    "actors": "<u4",
    "done": "<u8",
}
FORMAT_1_DENSE = ("first", "first_bias", "second", "second_bias", "output", "output_bias")


class Checkpoint:
    """What the file held when the call began. With no path it is empty, and keeps nothing."""

    def __init__(self, path: StrPath | None) -> None:
        self._path = None if path is None else check_path(path, "checkpoint")
        self._arrays: dict[str, NDArray[Any]] = {}
        self._format = FORMAT
        #: All that decides the run's result.
        self.settings: dict[str, Any] = {}
        self.seed: bytes | None = None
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
                self._arrays = dict(np.load(file, allow_pickle=False))
                about = json.loads(self._arrays.pop("about").tobytes())
                self._format = int(about["format"])
                if self._format <= FORMAT:
                    self.settings = dict(about["settings"])
                    self.seed = bytes.fromhex(self.settings["seed"])
                if self._format == 1:
                    dense = [self._arrays[name].ravel() for name in FORMAT_1_DENSE]
                    self._arrays["dense"] = np.concatenate(dense)
                    self._arrays["done"] = np.array([about["done"], 0], np.uint64)
            except Exception as error:  # zipfile and NumPy raise many kinds
                raise ValueError(
                    f"{path} is damaged, or is no training checkpoint: {error}"
                ) from None
        if self._format > FORMAT:
            raise ValueError(f"{path} is from a newer release of senet: upgrade to read it")

    @property
    def is_general(self) -> bool | None:
        """Which kind of network it holds, if any."""
        rows = self._arrays.get("rows")
        return None if rows is None else rows.size > _core.CLASSIC_ROWS * _core.NETWORK_WIDTH

    def check(self, settings: dict[str, object]) -> None:
        """Refuse the checkpoint of another run."""
        for name, value in settings.items():
            if self.settings and (saved := self.settings.get(name)) != value:
                raise ValueError(
                    f"{self._path} is the checkpoint of another run: its {name} is {brief(saved)},"
                    f" not {brief(value)}. Give the same arguments, or another file"
                )

    def restore(self, trainer: _core.Trainer) -> None:
        if not self.settings:
            return
        state = []
        for (name, dtype), fresh in zip(PARTS.items(), trainer.state(), strict=True):
            saved = self._arrays.get(name)
            if saved is None and self._format == 1 and name in ("soap", "actors"):
                saved = np.frombuffer(fresh, dtype)
            if saved is None or saved.dtype != np.dtype(dtype) or saved.nbytes != len(fresh):
                raise ValueError(f"{self._path} is damaged: it has no fitting {name!r}")
            if not np.isfinite(saved).all():
                raise ValueError(f"{self._path} is damaged: its {name!r} is not finite")
            state.append(saved.tobytes())
        trainer.restore(tuple(state))

    def save(self, settings: dict[str, object], trainer: _core.Trainer) -> None:
        import json

        if self._path is None:
            return
        about = json.dumps({"format": FORMAT, "settings": settings})
        members: dict[str, Any] = {"about": np.frombuffer(about.encode(), np.uint8)}
        for (name, dtype), part in zip(PARTS.items(), trainer.state(), strict=True):
            members[name] = np.frombuffer(part, dtype)
        with atomic_writer(self._path) as file:
            np.savez(file, **members)
