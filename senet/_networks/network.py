"""A trained evaluator, and its file.

Format 1 holds a classic network, and format 2 a general one, which has more rows and reads any
rules. Both are little-endian: MAGIC; the format, the size of the description and the size of the
packed weights, in 4 bytes each; the description, as JSON; the packed weights; the SHA-256 of all
that.
"""

from __future__ import annotations

import contextlib
import functools
import os
import struct
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from senet import _core
from senet._base.files import StrPath, check_path, write_atomically
from senet._base.pickling import check_saved, public, subclass_state
from senet._base.setup import RulesLike
from senet._core import Rules
from senet._networks.generalist import WEIGHTS as GENERALIST_WEIGHTS
from senet._networks.generalist import Generalist
from senet._records.rules_text import read_rules, rules_text

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAGIC = b"SENETNET"
FORMAT = 2
WEIGHTS = {1: _core.CLASSIC_WEIGHTS, 2: _core.GENERAL_WEIGHTS}  # by format
HEADER = struct.Struct("<8sIII")
CHECKSUM_BYTES = 32
MAX_BYTES = 8_000_000  # the weights unpacked and the longest seed fit
ANY_RULES = "any"  # names the file of the network that is told the rules, and stands for its rules
PICKLE_VERSION = 1


@public
class Network(_core.Net):
    """A small neural network that values positions: use it as `Agent(evaluator=network)`.

    It comes from `Network.shipped`, `Network.load` or `senet.training.train`, and needs no PyTorch.
    It is best under its own rules. One of a classic set reads any classic rules, and one of other
    rules reads all. It is immutable, and threads may share it.
    """

    _rules: Rules
    _seed: bytes
    _saved: bytes | None  # None until a network that was told its rules needs a file
    _generalist: Generalist

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        raise TypeError(
            "a Network comes from Network.shipped(rules), Network.load(path)"
            " or senet.training.train(rules)"
        )

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a network's file. One that is damaged in any way is a ValueError that says how."""
        with open(path := check_path(path), "rb") as file:
            return cls._read(file.read(MAX_BYTES + 1), path)

    @staticmethod
    def shipped(rules: RulesLike = None) -> Network:
        """The network that `expert` uses for these rules."""
        name = _core.expert_set(rules)
        return load_shipped(name) if name else told_network(Rules(rules))

    def save(self, path: StrPath) -> None:
        """Write the network to one file, of a megabyte or two."""
        write_atomically(path, self._data)

    @property
    def rules(self) -> Rules:
        """The rules that it was trained for."""
        return self._rules

    @property
    def seed(self) -> bytes:
        """The seed that it was trained with."""
        return self._seed

    @classmethod
    def _of(cls, rules: Rules, seed: bytes, weights: NDArray[np.int16]) -> Self:
        return cls._read(_seal(rules_text(rules), seed, weights), "the network")

    @classmethod
    def _read(cls, data: bytes, name: str) -> Self:
        text, seed, weights = _open(data, name)
        if text == ANY_RULES:
            raise ValueError(f"{name} must first be told the rules: use Network.shipped(rules)")
        with _contents_of(name):
            rules = read_rules(text)
        self = super().__new__(cls, weights, len(weights) == _core.GENERAL_WEIGHTS)
        self._saved, self._rules, self._seed = data, rules, seed
        return self

    @classmethod
    def _told(cls, generalist: Generalist, rules: Rules, seed: bytes) -> Self:
        self = super().__new__(cls, generalist.tell(rules), True, generalist.lender)
        self._saved, self._rules, self._seed, self._generalist = None, rules, seed, generalist
        return self

    @property
    def _data(self) -> bytes:
        if self._saved is None:
            weights = np.concatenate([self._generalist.rows, self._generalist.tell(self._rules)])
            self._saved = _seal(rules_text(self._rules), self._seed, weights)
        return self._saved

    @property
    def _is_general(self) -> bool:
        return self._saved is None or HEADER.unpack_from(self._saved)[1] > 1

    def _weights(self) -> NDArray[np.int16]:
        return _open(self._data, "the network")[2]

    def __eq__(self, other: object) -> bool:
        return self._data == other._data if isinstance(other, Network) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._data[-CHECKSUM_BYTES:])

    def __repr__(self) -> str:
        return f"<Network {self._data[-CHECKSUM_BYTES:][:4].hex()} for {rules_text(self._rules)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._restore, (PICKLE_VERSION, self._data), subclass_state(self, Network)

    @classmethod
    def _restore(cls, *saved: Any) -> Self:
        check_saved(saved, "Network", PICKLE_VERSION)
        return cls._read(saved[1], "this pickled Network")


@functools.cache
def load_shipped(name: str) -> Network:
    return Network.load(_shipped_path(name))


@functools.lru_cache(maxsize=64)
def told_network(rules: Rules) -> Network:
    generalist, seed = _shipped_generalist()
    return Network._told(generalist, rules, seed)


@functools.cache
def _shipped_generalist() -> tuple[Generalist, bytes]:
    with open(path := _shipped_path(ANY_RULES), "rb") as file:
        _, seed, weights = _open(file.read(), path)
    return Generalist(weights), seed


def packed_weights(name: str) -> bytes:
    """Those of a shipped file."""
    with open(path := _shipped_path(name), "rb") as file:
        return _split(file.read(), path)[-1]


def save_generalist(path: StrPath, seed: bytes, weights: NDArray[np.int16]) -> None:
    write_atomically(path, _seal(ANY_RULES, seed, weights))


def _shipped_path(name: str) -> str:
    return os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", f"{name}.net")


def _seal(rules: str, seed: bytes, weights: NDArray[np.int16]) -> bytes:
    """In the oldest format that can hold the weights."""
    import json

    about = json.dumps({"rules": rules, "seed": seed.hex()}).encode()
    version, packed = 1 if len(weights) == WEIGHTS[1] else 2, _pack(weights)
    body = HEADER.pack(MAGIC, version, len(about), len(packed)) + about + packed
    return body + _checksum(body)


def _open(data: bytes, name: str) -> tuple[str, bytes, NDArray[np.int16]]:
    """What was given to _seal."""
    import json

    version, about, packed = _split(data, name)
    with _contents_of(name):
        fields = json.loads(about)
        count = GENERALIST_WEIGHTS if fields["rules"] == ANY_RULES else WEIGHTS[version]
        return fields["rules"], bytes.fromhex(fields["seed"]), _unpack(packed, count)


@contextlib.contextmanager
def _contents_of(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error) as error:
        raise ValueError(f"{name} is damaged: its contents make no network ({error})") from None


def _checksum(body: bytes) -> bytes:
    import hashlib

    return hashlib.sha256(body).digest()


def _split(data: bytes, name: str) -> tuple[int, bytes, bytes]:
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
