"""Layers: the positions with given numbers of pieces, and the memory that holds their values."""

import contextlib
import hashlib
import json
import math
import mmap
import sys
from collections.abc import Iterator
from typing import Any, TypeAlias

from senet import _core
from senet._core import Rules
from senet._records.rules_text import FIELDS, fields_of

# The pieces of the side to throw, and of the other.
Layer: TypeAlias = tuple[int, int]
# A layer's values and checksums, the same in memory and on disk: see csrc/engine/solve/table.h.
Image: TypeAlias = mmap.mmap | bytes
# Linux gives huge pages only to private memory, and Windows would charge for that twice.
OWN_MEMORY = mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY

DRY_HOUSES = 29
ALWAYS_STORED_FIELDS = 12
BLOCKS_PER_STEP = 1024


def all_layers(pieces: int) -> list[Layer]:
    """Smallest first, so each comes after those that it leads to."""
    counts = range(1, pieces + 1)
    layers = [(mine, theirs) for mine in counts for theirs in counts]
    return sorted(layers, key=lambda layer: (sum(layer), max(layer), -layer[0]))


def pair_of(layer: Layer) -> list[Layer]:
    """A layer and its reverse, which lead into each other and so are solved together."""
    return sorted({layer, (layer[1], layer[0])}, reverse=True)


def inputs_of(layer: Layer) -> list[Layer]:
    """The layers to which bearing off or a capture leads from the pair."""
    smaller = [(mine - 1, theirs) for mine, theirs in pair_of(layer) if mine > 1]
    return sorted({each for one in smaller for each in pair_of(one)})


def row_count(rules: Rules, layer: Layer) -> int:
    return math.comb(DRY_HOUSES + (rules.water not in ("rebirth", "start")), sum(layer))


def margin_count(rules: Rules, layer: Layer) -> int:
    """The leads in captures that a layer tells apart: see csrc/engine/solve/table_shape.h."""
    if rules.hit != "remove":
        return 1
    mine, theirs = layer
    return min(rules.pieces - mine, theirs + 1) + 1 + min(rules.pieces - theirs, mine + 1)


def position_count(rules: Rules, *layers: Layer) -> int:
    return sum(
        margin_count(rules, each) * row_count(rules, each) * math.comb(sum(each), each[0])
        for each in layers
    )


def byte_count(rules: Rules, *layers: Layer) -> int:
    return sum(_core.image_size(rules, each)[1] for each in layers)


def stored_fields(rules: Rules) -> dict[str, Any]:
    """The fields that name a table's rules.

    One that came after the format counts only where it is not at its default. So adding a field
    changes no saved table's key.
    """
    return {
        name: value
        for number, (name, value) in enumerate(fields_of(rules).items())
        if number < ALWAYS_STORED_FIELDS or value != FIELDS[name].default
    }


def digest(data: object) -> str:
    """The SHA-256 of JSON data, however it was laid out."""
    text = json.dumps(data, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def key_of(rules: Rules) -> int:
    """What ties a layer's checksums to its rules. Stored tables depend on it."""
    return int(digest(stored_fields(rules))[:16], 16)


def new_image(rules: Rules, layer: Layer) -> mmap.mmap:
    size = byte_count(rules, layer)
    try:
        image = mmap.mmap(-1, size, access=OWN_MEMORY)
    except OSError as error:
        raise MemoryError(f"no memory for a layer of {size_text(size)}") from error
    # The solver reads from many places at once, and huge pages spare it most misses of the TLB.
    advise(image, "HUGEPAGE")
    return image


def advise(image: mmap.mmap, advice: str) -> None:
    """One of madvise's hints, where the system has it."""
    with contextlib.suppress(AttributeError, OSError):
        image.madvise(getattr(mmap, f"MADV_{advice}"))


def _steps(rules: Rules, layer: Layer) -> Iterator[tuple[int, int]]:
    """(first block, count), few enough at a time that Ctrl-C is prompt."""
    blocks = _core.image_size(rules, layer)[0]
    for first in range(0, blocks, BLOCKS_PER_STEP):
        yield first, min(BLOCKS_PER_STEP, blocks - first)


def seal(image: Image, rules: Rules, layer: Layer) -> None:
    key = key_of(rules)
    for step in _steps(rules, layer):
        _core.image_checksums(image, rules, key, layer, *step, True)


def is_intact(image: Image, rules: Rules, layer: Layer) -> bool:
    key = key_of(rules)
    return all(
        _core.image_checksums(image, rules, key, layer, *step, False)
        for step in _steps(rules, layer)
    )


def size_text(size: float) -> str:
    for unit in ("KiB", "MiB", "GiB", "TiB"):
        size /= 1024
        if size < 1000 or unit == "TiB":
            break
    return f"{size:.1f} {unit}"
