"""A folder that keeps a tournament's games as they come. docs/class.md has the format."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import re
import zlib
from pathlib import Path
from typing import Any

from senet._base.files import check_path, write_atomically
from senet._matches.faults import Fault
from senet._matches.fixture import Fixture, Played
from senet._records.rules_text import rules_text
from senet._tournaments.fingerprint import fingerprint

FORMAT = 1
HEADER = "tournament.json"


class Store:
    """A share of a match is found by all that decides its games, so none is stale."""

    def __init__(self, path: str) -> None:
        self._folder = Path(check_path(path, "--out")).absolute()
        self._fingerprints: dict[int, str] = {}
        self.seed: str | None = None
        self.reused = 0  # games
        if (self._folder / HEADER).exists():
            self.seed = str(_read(self._folder / HEADER, "seed")["seed"])
        elif self._folder.exists() and not _can_be_used(self._folder):
            raise ValueError(f"{path} holds other files: give --out a new or an empty folder")

    def begin(self, seed: str) -> None:
        (self._folder / "games").mkdir(parents=True, exist_ok=True)
        _write(self._folder / HEADER, {"seed": seed})

    def find(self, fixture: Fixture, share: range) -> Played | None:
        if not (path := self._path(fixture, share)).exists():
            return None
        played = read_games(path)
        self.reused += len(played.half_points)
        return played

    def keep(self, fixture: Fixture, share: range, played: Played) -> None:
        if any(fault.kind == "load" for _, fault in played.faults):
            return  # the cure may be none of the bot's files, but a library or a Java to install
        logs = zlib.compress(b"\0".join(played.logs))  # no throw is logged as 0
        binary = {"half_points": played.half_points, "luck": played.luck, "logs": logs}
        fields = {name: base64.b64encode(bytes(data)).decode() for name, data in binary.items()}
        more = {"names": fixture.names, "faults": played.faults, "output": played.output}
        _write(self._path(fixture, share), fields | more)

    def _path(self, fixture: Fixture, share: range) -> Path:
        start, by_throw, max_plies = fixture.setup
        bots = [self._fingerprint(bot) for bot in (fixture.a, fixture.b, fixture.judge)]
        game = rules_text(start.rules), str(start), by_throw, max_plies, fixture.seed.hex()
        key = json.dumps([bots, game, fixture.forfeits, fixture.keep_logs, share.start, share.stop])
        return self._folder / "games" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"

    def _fingerprint(self, bot: object) -> str:
        if id(bot) not in self._fingerprints:
            self._fingerprints[id(bot)] = fingerprint(bot, self._folder)
        return self._fingerprints[id(bot)]


def _can_be_used(folder: Path) -> bool:
    """Whether a folder with no header is empty, or a tournament's whose header was deleted."""
    names = [name for name in os.listdir(folder) if name[0] != "."]
    games = folder / "games"
    if "games" in names and games.is_dir():
        return all(re.fullmatch(r"\..*|[0-9a-f]{32}\.json", name) for name in os.listdir(games))
    return not names


def read_games(path: Path) -> Played:
    binary = "half_points", "luck", "logs"
    saved = _read(path, *binary, "faults", "output")
    try:
        half_points, luck, logs = (base64.b64decode(saved[name]) for name in binary)
        joined = zlib.decompress(logs)
        faults = [(index, Fault(*fault)) for index, fault in saved["faults"]]
        a, b = map(str, saved["output"])
        if (
            max(half_points) > 2
            or len(luck) not in (0, 8 * len(half_points))
            or any(index not in (0, 1) or not isinstance(f.game, int) for index, f in faults)
        ):
            raise ValueError("its parts do not fit")
    except (ValueError, TypeError, zlib.error) as error:
        raise _damaged(path, error) from None
    kept = joined.split(b"\0") if joined else []
    return Played(bytearray(half_points), kept, bytearray(luck), faults, (a, b))


def _damaged(path: Path, why: object) -> ValueError:
    return ValueError(f"{path} is damaged ({why}): delete it, and it is made again")


def _digest(fields: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


def _write(path: Path, fields: dict[str, Any]) -> None:
    fields = {"format": FORMAT} | fields
    write_atomically(path, json.dumps(fields | {"sha256": _digest(fields)}).encode())


def _read(path: Path, *names: str) -> dict[str, Any]:
    try:
        fields = dict(json.loads(path.read_bytes()))
        if fields["format"] <= FORMAT:
            if fields.pop("sha256") != _digest(fields) or not fields.keys() >= set(names):
                raise ValueError("its checksum does not match")
            return fields
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise _damaged(path, error) from None
    raise ValueError(f"{path} is from a newer release of senet: upgrade to read it")
