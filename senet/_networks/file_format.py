"""A network's file.

Format 1 holds a classic network, and format 2 a general one, which has more rows and reads any
rules. Both are little-endian: MAGIC; the format, the size of the description and the size of the
packed weights, in 4 bytes each; the description, as JSON; the packed weights; the SHA-256 of all
that.
"""

from __future__ import annotations

import contextlib
import struct
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from senet import _core

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAGIC = b"SENETNET"
FORMAT = 2
WEIGHTS = {1: _core.CLASSIC_WEIGHTS, 2: _core.GENERAL_WEIGHTS}  # by format
HEADER = struct.Struct("<8sIII")
CHECKSUM_BYTES = 32
MAX_BYTES = 8_000_000  # the weights unpacked and the longest seed fit
ANY_RULES = "any"  # names the generalist's file, and stands for its rules


def seal(rules: str, seed: bytes, weights: NDArray[np.int16]) -> bytes:
    """In the oldest format that can hold the weights."""
    import json

    about = json.dumps({"rules": rules, "seed": seed.hex()}).encode()
    version, packed = 1 if len(weights) == WEIGHTS[1] else 2, _pack(weights)
    body = HEADER.pack(MAGIC, version, len(about), len(packed)) + about + packed
    return body + _checksum(body)


def unseal(data: bytes, name: str) -> tuple[str, bytes, NDArray[np.int16]]:
    """What was given to seal."""
    import json

    version, about, packed = split(data, name)
    with contents_of(name):
        fields = json.loads(about)
        count = _core.GENERALIST_WEIGHTS if fields["rules"] == ANY_RULES else WEIGHTS[version]
        return fields["rules"], bytes.fromhex(fields["seed"]), _unpack(packed, count)


@contextlib.contextmanager
def contents_of(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error) as error:
        raise ValueError(f"{name} is damaged: its contents make no network ({error})") from None


def _checksum(body: bytes) -> bytes:
    import hashlib

    return hashlib.sha256(body).digest()


def split(data: bytes, name: str) -> tuple[int, bytes, bytes]:
    """The format, the description and the packed weights of a file that has passed its checks."""
    if not MAGIC.startswith(data[: len(MAGIC)]):
        raise ValueError(f"{name} is not a senet network: it does not begin with {MAGIC.decode()}")
    if len(data) < HEADER.size:
        raise ValueError(f"{name} is cut short: it has only {len(data)} bytes")
    _, version, about_size, packed_size = HEADER.unpack_from(data)
    if version > FORMAT:
        raise ValueError(
            f"{name} has format {version}, from a newer release of senet: upgrade to read it"
        )
    if len(data) > MAX_BYTES:
        raise ValueError(f"{name} is too large: a network has at most {MAX_BYTES:,} bytes")
    middle = HEADER.size + about_size
    end = middle + packed_size
    if len(data) != (size := end + CHECKSUM_BYTES):
        fault = "cut short" if len(data) < size else "too large"
        raise ValueError(f"{name} is {fault}: it has {len(data):,} bytes, and should have {size:,}")
    if version not in WEIGHTS or _checksum(data[:end]) != data[end:]:
        raise ValueError(f"{name} has been altered or damaged: its checksum does not match")
    return version, data[HEADER.size : middle], data[middle:end]


def _pack(weights: NDArray[np.int16]) -> bytes:
    """With the sign in the lowest bit, all the low bytes and then all the high ones, deflated."""
    zigzag = (weights << 1 ^ weights >> 15).astype("<u2")
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    return deflater.compress(zigzag.view(np.uint8).reshape(-1, 2).T.tobytes()) + deflater.flush()


def _unpack(packed: bytes, count: int) -> NDArray[np.int16]:
    size = 2 * count
    planes = zlib.decompressobj().decompress(packed, size + 1)
    if len(planes) != size:
        raise ValueError(f"expected {count:,} weights")
    low, high = np.frombuffer(planes, np.uint8).reshape(2, -1)
    zigzag = high.astype(np.uint16) << 8 | low
    weights: NDArray[np.int16] = (zigzag >> 1 ^ -(zigzag & 1)).view(np.int16)
    return weights
