"""Damaged lines from a program, requests to a Python bot's process, and tournament folders."""

import json
import shutil

import numpy as np
import pytest
from support import DATA, front_bot
from support.fuzzing import counts, fuzz, mutations

import senet
from senet import Position, _core
from senet._contestants.sessions import PythonSession
from senet._matches.faults import KINDS, RemoteError
from senet._play import plies
from senet._records.rules_text import read_rules, rules_text
from senet._tournaments import store

RULES = senet.Rules("bell", dice="sticks6", water="choice", safe=[26], must_leave=[15])
POSITION = Position([*range(2, 20, 2), 26], [3, 27], rules=RULES, captured=(0, 4))
FOLDER = DATA / "tournament-v1"
[GAMES] = FOLDER.glob("games/*.json")


def kinds_for(replies, position, roll):
    """What docs/protocol.md makes of a program that writes this much, and exits."""
    *lines, _ = replies.split(b"\n")
    texts = (line.decode("utf-8-sig", "replace").strip() for line in lines)
    answers = [text for text in texts if text and not text.startswith("#")]
    if not answers or answers[0].lower() != "ready":
        return ["load"]
    if len(answers) != 2:
        return ["illegal" if answers[2:] else "exit"]
    try:
        position.move(roll, answers[1])
    except senet.IllegalMoveError:
        return ["illegal"]
    return []


@pytest.mark.posix
@counts(16, 200)
def test_whatever_a_program_writes_is_a_move_or_the_right_fault(count, tmp_path):
    start = Position([12], [1])
    bot = senet.Contestant(["cat", tmp_path / "replies"], move_time=30)
    terms = {"games": 1, "seed": 1, "position": start, "max_plies": 1, "threads": 1}
    [move] = senet.match(front_bot, "easy", **terms).game(0).history
    seen = set()
    for replies in mutations(f"# hi\r\n\nReady\n {move} \n".encode(), count):
        (tmp_path / "replies").write_bytes(replies)
        result = senet.match(bot, "easy", on_fault="forfeit", **terms)
        kinds = [fault.kind for fault in result.faults[result.names[0]]]
        assert kinds == kinds_for(replies, start, move.roll), replies
        seen.add(tuple(kinds))
    assert seen >= {(), ("load",), ("illegal",)}


def read_rules_of_a_request(data):
    rules = read_rules(data.decode(errors="surrogateescape"))
    assert read_rules(rules_text(rules)) == rules


def read_row_of_a_request(data):
    actions = bytearray([plies.NO_ACTION])
    _core.answer(front_bot, (RULES, 1, bytearray(data)), actions, 0, True, None)
    [row] = np.frombuffer(data, plies.ROW)
    assert actions[0] == int(front_bot(plies.position_of(row, RULES), row["roll"]))


REQUESTS = {
    read_rules_of_a_request: rules_text(RULES).encode(),
    read_row_of_a_request: plies.row_of(POSITION, 6),
}


@pytest.mark.parametrize("read", REQUESTS)
@counts(200, 20_000)
def test_a_request_to_a_python_bot_is_sound_or_a_value_error(read, count):
    fuzz(read, REQUESTS[read], count)


@counts(100, 20_000)
def test_a_python_bots_damaged_reply_is_a_fault_of_a_known_kind(count):
    for reply in [b"5", b"{}", b"[" * 9999, *mutations(b'["error", "no", "x"]', count)]:
        with pytest.raises(RemoteError) as caught:
            PythonSession._check(reply.decode(errors="replace"))
        assert caught.value.args[0] in KINDS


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


@pytest.mark.parametrize("name", ["half_points", "luck", "logs", "faults", "output"])
@counts(15, 400)
def test_games_that_were_changed_and_sealed_again_are_sound_or_named(name, count, tmp_path):
    fields, path = json.loads(GAMES.read_bytes()), tmp_path / "games.json"
    del fields["sha256"]
    fields["faults"] = [[0, ["time", "", "", "", 0]]]

    def read(data):
        changed = fields | {name: json.loads(data)}
        path.write_text(json.dumps(changed | {"sha256": store._digest(changed)}))
        played = store.read_games(path)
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
