"""A trained evaluator, and its file.

Format 1, little-endian: MAGIC; the format, the size of the description and the size of the packed
weights, in 4 bytes each; the description, as JSON; the packed weights; the SHA-256 of all that.
"""

from __future__ import annotations

import functools
import os
import struct
import zlib
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from senet import _core
from senet._base.files import StrPath, check_path, write_atomically
from senet._base.pickling import check_saved, public, subclass_state
from senet._base.setup import RulesLike
from senet._core import Rules
from senet._records.rules_text import read_rules, rules_text

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAGIC = b"SENETNET"
FORMAT = 1
HEADER = struct.Struct("<8sIII")
CHECKSUM_BYTES = 32
MAX_BYTES = 5_000_000  # the weights unpacked and the longest seed fit
PICKLE_VERSION = 1


@public
class Network(_core.Net):
    """A small neural network that values positions: use it as `Agent(evaluator=network)`.

    It comes from `Network.shipped`, `Network.load` or `senet.training.train`, and needs no PyTorch.
    It values positions of any classic rules, but best its own. It is immutable, and threads may
    share it.
    """

    _data: bytes
    _rules: Rules
    _seed: bytes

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
        """The network that `expert` uses for these rules: a ValueError if none can read them."""
        _core.check_network_reads(rules)
        return load_shipped(_core.expert_set(rules))

    def save(self, path: StrPath) -> None:
        """Write the network to one file, of about a megabyte."""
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
        import json

        about = json.dumps({"rules": rules_text(rules), "seed": seed.hex()}).encode()
        packed = _pack(weights)
        body = HEADER.pack(MAGIC, FORMAT, len(about), len(packed)) + about + packed
        return cls._read(body + _checksum(body), "the network")

    @classmethod
    def _read(cls, data: bytes, name: str) -> Self:
        import json

        about, packed = _split(data, name)
        try:
            fields = json.loads(about)
            rules, seed = read_rules(fields["rules"]), bytes.fromhex(fields["seed"])
            weights = _unpack(packed)
        except (ValueError, TypeError, KeyError, RecursionError, zlib.error) as error:
            raise ValueError(f"{name} is damaged: its contents make no network ({error})") from None
        self = super().__new__(cls, weights)
        self._data, self._rules, self._seed = data, rules, seed
        return self

    def _weights(self) -> NDArray[np.int16]:
        return _unpack(_split(self._data, "the network")[1])

    def _packed_weights(self) -> bytes:
        return _split(self._data, "the network")[-1]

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
    return Network.load(
        os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", f"{name}.net")
    )


def _checksum(body: bytes) -> bytes:
    import hashlib

    return hashlib.sha256(body).digest()


def _split(data: bytes, name: str) -> tuple[bytes, bytes]:
    """The description and the packed weights of a file that has passed its checks."""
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
    if version != FORMAT or _checksum(data[:end]) != data[end:]:
        raise ValueError(f"{name} has been altered or damaged: its checksum does not match")
    return data[HEADER.size : middle], data[middle:end]


def _pack(weights: NDArray[np.int16]) -> bytes:
    """With the sign in the lowest bit, all the low bytes and then all the high ones, deflated."""
    zigzag = (weights << 1 ^ weights >> 15).astype("<u2")
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    return deflater.compress(zigzag.view(np.uint8).reshape(-1, 2).T.tobytes()) + deflater.flush()


def _unpack(packed: bytes) -> NDArray[np.int16]:
    size = 2 * _core.NETWORK_WEIGHTS
    planes = zlib.decompressobj().decompress(packed, size + 1)
    if len(planes) != size:
        raise ValueError(f"expected {_core.NETWORK_WEIGHTS:,} weights")
    low, high = np.frombuffer(planes, np.uint8).reshape(2, -1)
    zigzag = high.astype(np.uint16) << 8 | low
    weights: NDArray[np.int16] = (zigzag >> 1 ^ -(zigzag & 1)).view(np.int16)
    return weights
