"""Damaged files in a tournament's folder."""

import json
import shutil

import pytest
from support import DATA
from support.fuzzing import counts, fuzz, mutations

from senet._tournaments import store

FOLDER = DATA / "tournament-v1"
[GAMES] = FOLDER.glob("games/*.json")


def read_header(folder):
    return store.Store(folder).seed


def read_games(folder):
    return store.read_games(folder / "games" / GAMES.name)


@pytest.mark.parametrize(
    ("read", "name"), [(read_header, store.HEADER), (read_games, f"games/{GAMES.name}")]
)
@counts(40, 2000)
def test_a_tournaments_file_reads_as_it_was_or_is_named(read, name, count, tmp_path):
    folder, expected = shutil.copytree(FOLDER, tmp_path / "kept"), read(FOLDER)

    def read_changed(data):
        (folder / name).write_bytes(data)
        assert read(folder) == expected

    for message in fuzz(read_changed, (FOLDER / name).read_bytes(), count):
        assert message.startswith((f"{folder / name} is damaged", f"{folder / name} is from a"))


def sample_fields():
    fields = json.loads(GAMES.read_bytes())
    del fields["sha256"]
    return fields | {"faults": [[0, ["time", "", "", "", 0]]]}


def read_sealed(path, fields):
    path.write_text(json.dumps(fields | {"sha256": store._digest(fields)}))
    return store.read_games(path)[0]


@pytest.mark.parametrize(
    "change", [{"faults": [[2, ["time", "", "", "", 0]]]}, {"faults": 5}, {"output": 5}]
)
def test_games_with_impossible_faults_or_output_are_named(change, tmp_path):
    with pytest.raises(ValueError, match=r"games\.json is damaged"):
        read_sealed(tmp_path / "games.json", sample_fields() | change)


@pytest.mark.parametrize("name", ["half_points", "luck", "logs", "faults", "output"])
@counts(15, 400)
def test_games_that_were_changed_and_sealed_again_are_sound_or_named(name, count, tmp_path):
    fields, path = sample_fields(), tmp_path / "games.json"

    def read(data):
        played = read_sealed(path, fields | {name: json.loads(data)})
        assert max(played.half_points) <= 2
        assert len(played.luck) in (0, 8 * len(played.half_points))
        assert all(index in (0, 1) for index, _ in played.faults)

    for data in mutations(json.dumps(fields[name]).encode(), count):
        try:
            read(data)
        except (json.JSONDecodeError, UnicodeError):
            continue
        except ValueError as error:
            assert str(error).startswith(f"{path} is damaged")  # noqa: PT017
