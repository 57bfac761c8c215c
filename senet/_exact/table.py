"""A solved rule set."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from senet import _core
from senet._base.files import StrPath
from senet._base.pickling import check_saved, public, subclass_state
from senet._base.progress import Progress, ProgressArgument
from senet._core import Rules
from senet._exact import layers
from senet._exact.folder import Folder, to_path
from senet._exact.layers import Image, Layer

PICKLE_VERSION = 1


@public
class Table(_core.Lookup):
    """The value of every position of one rule set, from `senet.solve` or `Table.load`.

    `Agent(evaluator=table)` plays perfectly, also with fewer pieces than the table's. A table is
    immutable, and threads may share it. One on disk pickles as its path.
    """

    _images: Mapping[Layer, Image]
    _residuals: dict[Layer, float]
    _path: Path | None

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        raise TypeError("a Table comes from senet.solve(rules) or Table.load(path)")

    @classmethod
    def _of(
        cls,
        rules: Rules,
        images: Mapping[Layer, Image],
        residuals: dict[Layer, float],
        path: Path | None = None,
    ) -> Self:
        name = "the table" if path is None else f"the table in {path}"
        self = super().__new__(cls, rules, layers.key_of(rules), images, name)
        self._images, self._residuals, self._path = images, residuals, path
        return self

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a table's folder at once, memory-mapped.

        This checks the header and the sizes. Each block of 4 KiB is checked when it is first used,
        so any later call may raise the ValueError that says that the table is damaged.
        """
        folder = Folder.read(to_path(path))
        if missing := folder.missing():
            raise ValueError(
                f"{folder.name} is unfinished: {len(missing)} of its {folder.rules.pieces**2}"
                f" layers {'is' if len(missing) == 1 else 'are'} missing. Solving"
                f" {folder.rules!r} into the same folder goes on from there"
            )
        images = {layer: folder.map(layer) for layer in folder.residuals}
        for image in images.values():
            layers.advise(image, "RANDOM")  # or each look-up would read ahead by megabytes
        return cls._of(folder.rules, images, folder.residuals, folder.path)

    @property
    def residual(self) -> float:
        """No value differs by more than this from the mean, over the rolls, of its best move."""
        return max(self._residuals.values())

    @property
    def path(self) -> Path | None:
        """The folder that the table is mapped from; None for a table in memory."""
        return self._path

    def save(self, path: StrPath, *, progress: ProgressArgument = None) -> None:
        """Write the table to a folder: new, empty, or with a table of the same rules."""
        folder = Folder.for_rules(to_path(path), self.rules)
        bar = Progress(progress, sum(map(len, self._images.values())), "bytes")
        with contextlib.suppress(FileNotFoundError):
            if self._path and self._path.samefile(folder.path):
                return
        folder.check_room(layers.byte_count(self.rules, *folder.missing()))
        done = 0
        with bar, folder.writing():
            for layer in layers.all_layers(self.rules.pieces):
                image = self._images[layer]
                if not layers.is_intact(image, self.rules, layer):
                    raise Folder(self._path or Path("memory"), self.rules, {}).damaged(layer)
                folder.add({layer: image}, self._residuals[layer])
                bar.update(done := done + len(image))

    def __repr__(self) -> str:
        if self._path:
            return f"Table.load({str(self._path)!r})"
        return f"<Table of {self.rules!r}, in memory>"

    def __reduce__(self) -> tuple[Any, ...]:
        source: object = str(self._path)
        if not self._path:
            source = {layer: image[:] for layer, image in self._images.items()}, self._residuals
        saved = PICKLE_VERSION, self.rules, source
        return type(self)._restore, saved, subclass_state(self, Table)

    @classmethod
    def _restore(cls, *saved: Any) -> Self:
        check_saved(saved, "Table", PICKLE_VERSION)
        _, rules, source = saved
        if not isinstance(source, str):
            return cls._of(rules, *source)
        table = cls.load(source)
        if table.rules != rules:
            raise ValueError(
                f"the table in {source} is now for {table.rules!r}, and the pickle is of {rules!r}"
            )
        return table
