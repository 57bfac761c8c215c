"""A trained evaluator, and where one comes from: a file, the package, or learning."""

from __future__ import annotations

import functools
import os
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from senet import _core
from senet._base.files import StrPath, check_path, write_atomically
from senet._base.machine import thread_count
from senet._base.pickling import check_saved, public, subclass_state
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike
from senet._core import Position, Rules
from senet._networks import cache, file_format, trainer
from senet._networks.file_format import ANY_RULES, CHECKSUM_BYTES, MAX_BYTES
from senet._play.endless import is_endless
from senet._records.rules_text import read_rules, rules_text

if TYPE_CHECKING:
    from numpy.typing import NDArray

PICKLE_VERSION = 1


@public
class Network(_core.Net):
    """A small neural network that values positions: use it as `Agent(evaluator=network)`.

    It comes from `Network.learned`, `Network.shipped`, `Network.load` or `senet.training.train`.
    It is best under its own rules. One of a classic set reads any classic rules, and one of other
    rules reads all. It is immutable, and threads may share it.
    """

    _rules: Rules
    _seed: bytes
    _saved: bytes | None  # None until a blend of the generalist needs a file

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        raise TypeError(
            "a Network comes from Network.learned(rules), Network.shipped(rules),"
            " Network.load(path) or senet.training.train(rules)"
        )

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a network's file. One that is damaged in any way is a ValueError that says how."""
        with open(path := check_path(path), "rb") as file:
            return cls._read(file.read(MAX_BYTES + 1), path)

    @staticmethod
    def shipped(rules: RulesLike = None) -> Network:
        """The package's own network for these rules, at once.

        That is the set's for a published set, with its pieces or fewer. For house rules it is a
        rough one, which is where learning starts.
        """
        name = _core.expert_set(rules)
        return load_shipped(name) if name else generalist_network(Rules(rules))

    @staticmethod
    def learned(rules: RulesLike = None, progress: ProgressArgument = None) -> Network:
        """The network that `expert` plays with: a published set's, or one learned for house rules.

        Learning takes about half a minute on two cores, and gives the same network everywhere. It
        is kept in the user's cache folder, or in SENET_CACHE_DIR, so it happens once.
        """
        rules = Rules(rules)
        if progress is not None:
            Progress(progress, 0, "positions")  # which checks it
        if not is_worth_learning(rules):
            return Network.shipped(rules)
        return cache.obtain(cache.Recipe(rules, ".net", _learn, _read_learned), progress)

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
        return cls._read(file_format.seal(rules_text(rules), seed, weights), "the network")

    @classmethod
    def _read(cls, data: bytes, name: str) -> Self:
        text, seed, weights = file_format.unseal(data, name)
        if text == ANY_RULES:
            raise ValueError(
                f"{name} is the generalist, which needs rules: use Network.shipped(rules)"
            )
        with file_format.contents_of(name):
            rules = read_rules(text)
        self = super().__new__(cls, weights, len(weights) == _core.GENERAL_WEIGHTS)
        self._saved, self._rules, self._seed = data, rules, seed
        return self

    @classmethod
    def _blended(cls, rules: Rules) -> Self:
        _, seed, lender = _generalist()
        self = super().__new__(cls, _blend(rules), True, lender)
        self._saved, self._rules, self._seed = None, rules, seed
        return self

    @property
    def _data(self) -> bytes:
        if self._saved is None:
            self._saved = file_format.seal(rules_text(self._rules), self._seed, self._weights())
        return self._saved

    def _weights(self) -> NDArray[np.int16]:
        if self._saved is None:
            common = _generalist()[0][: _core.GENERAL_WEIGHTS - _core.RULE_WEIGHTS]
            return np.concatenate([common, _blend(self._rules)])
        return file_format.unseal(self._saved, "the network")[2]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Network):
            return NotImplemented
        return self is other or (self._seed == other._seed and self._data == other._data)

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
    return Network.load(shipped_path(name))


@functools.lru_cache(maxsize=64)
def generalist_network(rules: Rules) -> Network:
    return Network._blended(rules)


@functools.cache
def _generalist() -> tuple[NDArray[np.int16], bytes, _core.Net]:
    """Its weights, its seed, and a Net that lends its common rows to every blend."""
    with open(path := shipped_path(ANY_RULES), "rb") as file:
        _, seed, weights = file_format.unseal(file.read(), path)
    return weights, seed, _core.Net(weights[: _core.GENERAL_WEIGHTS], True)


def _blend(rules: Rules) -> NDArray[np.int16]:
    return np.frombuffer(_core.generalist_blend(_generalist()[0], rules), np.int16)


def shipped_path(name: str) -> str:
    return os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", f"{name}.net")


@functools.lru_cache(maxsize=256)
def is_worth_learning(rules: Rules) -> bool:
    """Not if a shipped network knows the rules, nor if their games never end."""
    return not (_core.expert_set(rules) or is_endless((Position.start(rules), False, 1)))


def _learn(rules: Rules, progress: ProgressArgument) -> bytes:
    positions, rate, seed = _core.first_use_plan(rules)
    first = Network.shipped(rules)._weights()
    run = _core.Trainer(rules, first, True, positions, rate, seed, 0, False)
    with Progress(progress, positions, "positions") as bar:
        cache.explain_wait(bar, rules, "learning")
        trainer.run(run, thread_count(None), lambda _, done: cache.report(bar, done))
    return file_format.seal(rules_text(rules), seed, np.frombuffer(run.weights(), np.int16))


def _read_learned(rules: Rules, data: bytes) -> Network:
    if (network := Network._read(data, "the learned network")).rules != rules:
        raise ValueError("the learned network is for other rules")
    return network
