"""Damaged lines from a program, and damaged requests and replies of a Python bot's process."""

import numpy as np
import pytest
from support import front_bot
from support.fuzzing import counts, fuzz, mutations

import senet
from senet import Position, _core
from senet._contestants.protocols import read_reply
from senet._matches.faults import KINDS
from senet._play import plies
from senet._records.rules_text import read_rules, rules_text

RULES = senet.Rules("bell", dice="sticks6", water="choice", safe=[26], must_leave=[15])
POSITION = Position([*range(2, 20, 2), 26], [3, 27], rules=RULES, captured=(0, 4))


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
        assert read_reply(reply.decode(errors="replace"))[0] in KINDS
