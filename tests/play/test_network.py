"""Loading, saving and asking a Network."""

import hashlib
import pickle
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from support import CLASSIC_SETS, DATA, copies

import senet
from senet import _core

SAMPLE = DATA / "network-v1.net"
OTHER_SETS = [name for name in senet.RULE_SETS if name not in CLASSIC_SETS]
PACKAGE = Path(senet.__file__).parent


def positions(rules, games=1):
    for seed in range(games):
        game = senet.play("normal", "random", seed=seed, rules=rules)
        position = game.start
        for move in game.history:
            yield position
            position = position.after(move)


def side_rows(position, side, links=3547):
    """The rows of one side's inputs, as format 1 numbers them."""
    own, enemy = (position.light, position.dark)[:: 1 if side == senet.LIGHT else -1]
    for rank, house in enumerate(sorted(own)):
        chasers = sum(other < house for other in enemy)
        yield 1 + 30 * (house - 1) + 6 * min(rank, 4) + min(chasers, 5)
        digits = [(house + step in own) + 2 * (house + step in enemy) for step in (-1, 1, 2, 3)]
        yield 901 + 81 * (house - 1) + np.dot(digits, [1, 3, 9, 27])
        for other in sorted(other for other in own + enemy if other > house)[:2]:
            yield links + (other - 1) * (other - 2) + 2 * (house - 1) + (other in enemy)
    view = senet.Position(position.light, position.dark, turn=side, rules=position.rules)
    for roll in (1, 2, 3):
        sources = [move.source for move in view.legal_moves(roll) if not move.is_pass]
        back = not sources or view.legal_moves(roll)[0].is_backward
        paired = sum(house - 1 in own or house + 1 in own for house in sources)
        meets = not back and any(house + roll in enemy for house in sources)
        code = [back, min(len(sources) - paired, 2), min(paired, 2), meets, 26 in sources]
        yield 3331 + 72 * (roll - 1) + np.dot(code, [36, 12, 4, 2, 1])


def general_rows(position, side):
    """The same for format 2, under rules in which every move goes as far as its roll."""
    rules = position.rules
    yield from side_rows(position, side, 3547 + 870 * ["swap", "start", "remove"].index(rules.hit))
    own = (position.light, position.dark)[side]
    moves = {
        (turn, roll): senet.Position(
            position.light, position.dark, turn=turn, rules=rules
        ).legal_moves(roll)
        for turn in (side, side.other)
        for roll in (1, 2, 3)
    }
    for house in own:
        free = [
            any(m.source == house and not m.is_backward for m in moves[side, roll])
            for roll in (1, 2, 3)
        ]
        aimed_at = [
            any(
                m.source and m.source + (-roll if m.is_backward else roll) == house
                for m in moves[side.other, roll]
            )
            for roll in (1, 2, 3)
        ]
        yield 6157 + 64 * (house - 1) + np.dot(free + aimed_at, [1, 2, 4, 8, 16, 32])
        protected = rules.protection and (house - 1 in own or house + 1 in own)
        yield 8188 + 2 * (house - 1) + (not protected and house not in rules.safe)
    if rules.hit == "remove":
        lead = position.captured(side.other) - position.captured(side)
        yield 8077 + 10 * (np.clip(lead, -5, 5) + 5) + len(own) - 1


def plain_value(weights, position, general=False):
    sizes = np.cumsum([(8248 if general else 4417) * 256, 128 * 32, 32, 32 * 32, 32, 64])
    rows, w1, b1, w2, b2, w3, b3 = np.split(weights, sizes)
    rows = 16 * rows.reshape(-1, 2, 128)
    rows_of = general_rows if general else side_rows
    own, enemy = (list(rows_of(position, side)) for side in (position.turn, position.turn.other))
    sums = rows[[0, 8187] if general else [0]].sum(0) + rows[own].sum(0) + rows[enemy].sum(0)[::-1]
    first = (sums[:, :64].clip(0) * sums[:, 64:]).ravel() @ w1.reshape(-1, 32) + b1
    second = (first.clip(0) @ w2.reshape(-1, 32) + b2).clip(0)
    return 1 / (1 + np.exp(-(np.concatenate([first, second]) @ w3 + b3[0])))


@pytest.mark.parametrize("rules", CLASSIC_SETS)
def test_values_are_those_of_a_plain_model(rules):
    network = senet.Network.shipped(rules)
    assert network.rules == senet.Rules(rules)
    weights = network._weights() / 4096
    for position in list(positions(rules))[::3]:
        assert network.evaluate(position) == pytest.approx(plain_value(weights, position), abs=5e-5)


@pytest.mark.parametrize(
    "rules", ["course", "jequier", "bell", senet.Rules(protection=False)], ids=str
)
def test_values_under_any_rules_are_those_of_a_plain_model(rules):
    network = senet.Network.shipped(rules)
    assert network.rules == senet.Rules(rules)
    weights, seen = network._weights() / 4096, list(positions(rules))
    for position in seen[:: len(seen) // 15]:
        plain = plain_value(weights, position, general=True)
        assert network.evaluate(position) == pytest.approx(plain, abs=5e-5)


@pytest.mark.pinned
def test_the_generalists_blends_are_those_of_its_first_release():
    """The digest is from release 0.2.0, which blended in NumPy."""
    mixes = [senet.Rules(name, pieces=10, safe=[3, 26], again=[2]) for name in senet.RULE_SETS]
    blends = b"".join(senet.Network.shipped(mix)._weights()[-21_000:].tobytes() for mix in mixes)
    assert hashlib.sha256(blends).hexdigest()[:16] == "bb0e0743f594cde2"


def test_a_blend_is_saved_and_copied_like_any_other(tmp_path):
    rules = senet.Rules("bell", protection=True)
    network, start = senet.Network.shipped(rules), senet.Position.start(rules)
    network.save(tmp_path / "a.net")
    for copy in (*copies(network), senet.Network.load(tmp_path / "a.net")):
        assert (copy, copy.evaluate(start)) == (network, network.evaluate(start))


def test_a_finished_game_is_worth_its_score():
    network = senet.Network.shipped("bell")
    games = (
        senet.play("random", "random", rules=senet.Rules("bell", pieces=2), seed=n)
        for n in range(40)
    )
    ends = {(game.winner is None, network.evaluate(game.position)) for game in games}
    assert ends == {(True, 0.5), (False, 1)}


@pytest.mark.parametrize(
    ("rules", "count"), [("long", _core.CLASSIC_WEIGHTS), ("bell", _core.GENERAL_WEIGHTS)]
)
def test_every_kernel_gives_the_same_bits(each_kernel, rules, count):
    wild = np.random.default_rng(0).integers(-(2**15), 2**15, count, np.int16)
    boards = list(positions(rules))[::3]
    for network in senet.Network.shipped(rules), _core.Net(wild, rules == "bell"):
        agent = senet.Agent(evaluator=network, depth=1)
        _core.use_kernel(each_kernel)
        values = [agent.evaluate(position) for position in boards]
        _core.use_kernel("portable")
        assert values == [agent.evaluate(position) for position in boards]
        assert all(0 <= value <= 1 for value in values)


def test_an_agent_searches_with_it():
    network = senet.Network.shipped()
    position = senet.Position.start()
    assert senet.Agent(evaluator=network).evaluate(position) == network.evaluate(position)
    assert network.evaluate(senet.Position([], [3])) == 1
    with pytest.raises(TypeError, match="Position"):
        network.evaluate(str(position))


def test_the_shipped_networks_fit_in_16_mb():
    files = list((PACKAGE / "data").glob("*.net"))
    assert sorted(file.stem for file in files) == sorted([*senet.RULE_SETS, "any"])
    assert sum(file.stat().st_size for file in files) <= 16_000_000


def test_saving_and_copying_keep_it(tmp_path):
    network = senet.Network.load(SAMPLE)
    network.save(tmp_path / "a.net")
    assert (tmp_path / "a.net").read_bytes() == SAMPLE.read_bytes()
    assert {*copies(network), senet.Network.load(tmp_path / "a.net")} == {network}
    assert network != senet.Network.shipped()


@pytest.mark.pinned
def test_format_1_still_reads(each_kernel):
    pickled = pickle.loads((DATA / "pickles" / "Network-v1.pickle").read_bytes())
    for network in senet.Network.load(SAMPLE), pickled:
        assert (network.rules, network.seed) == (senet.Rules(pieces=3, safe=[26]), b"sample")
        assert sum(map(network.evaluate, positions("long"))) == pytest.approx(
            124.210621715, abs=1e-8
        )


@pytest.mark.pinned
def test_format_2_still_reads(each_kernel):
    network = senet.Network.load(DATA / "network-v2.net")
    assert (network.rules, network.seed) == (senet.Rules("bell", pieces=4), b"sample")
    total = sum(sum(map(network.evaluate, positions(name))) for name in OTHER_SETS)
    assert total == pytest.approx(520.658984810, abs=1e-8)


def sealed(about, packed, version=1):
    body = struct.pack("<8sIII", b"SENETNET", version, len(about), len(packed)) + about + packed
    return body + hashlib.sha256(body).digest()


GOOD = SAMPLE.read_bytes()
ABOUT = b'{"rules": "standard", "seed": "31"}'
BAD_FILES = {
    "empty": (b"", "cut short"),
    "half a header": (GOOD[:12], "cut short"),
    "a byte less": (GOOD[:-1], "cut short"),
    "a byte more": (GOOD + b"\n", "too large"),
    "huge": (GOOD + bytes(8_000_000), "too large"),
    "a weight changed": (GOOD[:999] + bytes([GOOD[999] ^ 1]) + GOOD[1000:], "altered"),
    "its rules changed": (GOOD.replace(b"pieces=3", b"pieces=4"), "altered"),
    "newer": (sealed(ABOUT, b"", version=3), "newer release"),
    "a pickle": (pickle.dumps([1]), "not a senet network"),
    "too few weights": (sealed(ABOUT, zlib.compress(bytes(100))), "weights"),
    "too many weights": (sealed(ABOUT, zlib.compress(bytes(2**22))), "weights"),
    "format 1 as 2": (sealed(ABOUT, zlib.compress(bytes(2 * _core.CLASSIC_WEIGHTS)), 2), "weights"),
    "no description": (sealed(b"[]", b""), "damaged"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, fault):
    data, cause = BAD_FILES[fault]
    (tmp_path / "bad.net").write_bytes(data)
    with pytest.raises(ValueError, match=rf"bad\.net .*{cause}"):
        senet.Network.load(tmp_path / "bad.net")


def test_wrong_calls_say_what_would_be_right(tmp_path):
    with pytest.raises(TypeError, match=r"Network\.load"):
        senet.Network()
    with pytest.raises(TypeError, match="a str or a Path"):
        senet.Network.load(0)
    with pytest.raises(ValueError, match=r"needs rules: use Network\.shipped"):
        senet.Network.load(PACKAGE / "data" / "any.net")
    with pytest.raises(FileNotFoundError):
        senet.Network.load(tmp_path / "none.net")


def test_a_network_is_loaded_when_first_used():
    script = """
import senet._networks.network
loads = senet._networks.network.load_shipped.cache_info
agent = senet.Agent()
assert loads().currsize == 0
agent(senet.Position.start(), 1)
assert loads().currsize == 1
"""
    subprocess.run([sys.executable, "-c", script], check=True)
