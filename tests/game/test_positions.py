import gzip
import itertools
import json
import pickle

import pytest
from support import DATA, mixed_cases, model, reason_for, state_of, texts

import senet
from senet import DARK, LIGHT, Position, Rules

START = "dldldldldl/........../.......... l 5"


def test_moves_agree_with_the_plain_model():
    for fields, state, position in mixed_cases(4000, seed=2):
        for roll in model.odds(fields):
            found = {str(m): state_of(position.after(m)) for m in position.legal_moves(roll)}
            assert list(found.items()) == list(model.moves(fields, state, roll).items())


@pytest.mark.slow
def test_refusals_agree_with_the_plain_model():
    seen = set()
    for fields, state, position in mixed_cases(1200, seed=3):
        mine, theirs = state[state[2]], state[1 - state[2]]
        for roll, house in itertools.product(model.odds(fields), mine):
            ahead = model.forward_name(fields, mine, theirs, house, roll)
            for way, target in ((model.forward, ahead), (model.backward, house - roll)):
                if target < 1:
                    continue
                reason = model.refusal(fields, state, roll, house, way)
                if f"{house}-{target}" in model.moves(fields, state, roll):
                    reason = None  # also where a fall ends just as a backward move would
                seen.add(reason)
                if reason:
                    assert reason_for(position.move, roll, f"{house}-{target}") == reason
                else:
                    assert position.move(roll, f"{house}-{target}").source == house
    assert len(seen) == 14


def test_tactics_agree_with_the_plain_model():
    for fields, state, position in mixed_cases(1500, seed=4):
        for side in (LIGHT, DARK):
            own, enemy = state[side], state[side.other]
            assert position.protected(side) == tuple(sorted(model.protected(fields, own)))
            assert position.blockades(side) == tuple(sorted(model.blockades(fields, own)))
            assert position.threats(side) == model.threats(fields, own, enemy)
            assert position.borne_off(side) == fields["pieces"] - len(own) - state[3][side]


def test_a_moves_attributes_say_what_it_does():
    for fields, state, position in mixed_cases(1500, seed=5):
        for roll in model.odds(fields):
            legal, ahead = model.destinations(fields, state[state[2]], state[1 - state[2]], roll)
            for move in position.legal_moves(roll):
                _, refuge = legal.get(move.source, (None, None))
                assert position.move(roll, int(move)) is position.move(roll, str(move)) is move
                assert pickle.loads(pickle.dumps(move)) is move
                assert (move.roll, int(move)) == (roll, move.source)
                assert move.is_hit == bool(refuge)
                assert move.is_swap == (refuge == move.source and fields["hit"] == "swap")
                assert position._aftermath(move)[1] == (None if refuge == "captured" else refuge)
                assert move.is_backward == (not ahead and not move.is_pass)
                if move.target != 27:
                    assert move.is_water == (ahead and 27 != move.source > move.target)
                assert move.is_off == (move.target == senet.OFF)
                assert move.is_pass == (move.source == move.target == 0)


@pytest.mark.pinned
@pytest.mark.parametrize(("name", "count"), [("moves", 760), ("families-moves", 960)])
def test_stored_moves(name, count):
    with gzip.open(DATA / f"{name}.jsonl.gz", "rt") as file:
        cases = [json.loads(line) for line in file]
    assert len(cases) == count
    for case in cases:
        rules = Rules(**case["rules"]) if isinstance(case["rules"], dict) else case["rules"]
        position = Position.parse(case["position"], rules)
        found = [(str(m), str(position.after(m))) for m in position.legal_moves(case["roll"])]
        assert found == list(case["after"].items())


@pytest.mark.parametrize(
    "case",
    [case for path in sorted(DATA.glob("*perft.json")) for case in json.loads(path.read_text())],
)
def test_perft(case):
    position = Position.parse(case["position"], case["rules"])
    counts = [1, *case["perft"]]
    assert [senet.perft(position, depth) for depth in range(len(counts))] == counts


def test_a_deep_perft_reports_its_progress_and_counts_the_same():
    position, reports = Position([26], [24, 30]), []  # some lines end at once
    lines = senet.perft(position, 8, progress=lambda *report: reports.append(report))
    assert lines == senet._core.perft(position, 8)
    assert reports == [(done + 1, senet.perft(position, 2)) for done in range(len(reports))]
    assert reports[-1][0] == reports[-1][1]


def test_text_and_repr_give_the_position_back():
    for _, _, position in mixed_cases(300, seed=6):
        assert Position.parse(str(position), position.rules) == position
        assert eval(repr(position), vars(senet)) == position
        assert pickle.loads(pickle.dumps(position)) == position


def test_the_start():
    start = Position.start()
    assert (str(start), start.light, start.turn) == (START, (2, 4, 6, 8, 10), LIGHT)
    assert str(Position.start("long", first=DARK)) == "dldldldldl/dldl....../.......... d 7"
    assert start != Position.start("kendall")
    assert len({start, Position.parse(START), Position.start(first="dark")}) == 2


def test_the_texts_count_replaces_the_rules():
    position = Position.parse("dl......../........../.......... d 2", "kendall")
    assert position.rules == Rules("kendall", pieces=2)


def test_a_position_reads_as_people_type_it():
    assert Position.parse("  DLDLDLDLDL / .......... / ..........\tLight 5\n") == Position.start()


def test_a_finished_position_has_the_winner_to_throw():
    for turn in (LIGHT, DARK):
        position = Position([5], [], turn)
        assert (position.is_over, position.winner, position.turn) == (True, DARK, DARK)
        assert position.legal_moves(1) == ()
        assert reason_for(position.move, 1, "5-6") == "game_over"
    assert Position.start().winner is None


def test_the_diagram_winds_like_the_board():
    assert Position([2, 12], [30], DARK).diagram().splitlines() == [
        "  1  2  3  4  5  6  7  8  9 10",
        "  .  L  .  .  .  .  .  .  .  .",
        " 20 19 18 17 16 15 14 13 12 11",
        "  .  .  .  .  .  +  .  .  L  .",
        " 21 22 23 24 25 26 27 28 29 30",
        "  .  .  .  .  .  *  ~  .  .  D",
        "dark to throw; borne off: light 3, dark 4",
    ]
    assert "~" not in Position.start("bell").diagram()


@pytest.mark.parametrize(
    ("roll", "spellings", "meant"),
    [
        (
            3,
            ["12", " 12 ", "12 15", "12>15", "12->15", "12 - 15", "12\u201315", "12 → 15"],
            "12-15",
        ),
        (3, ["12 to 15", "Move from 12 to 15.", "to 15", "12x15", "(12, 15)", "**12**"], "12-15"),
        (1, ["26-27", "26-15", "26", "26 into the water", "water", "to 27", "to 15"], "26-15"),
        (5, ["26-31", "26-OFF", "26 off", "26off", "off", "bear off 26"], "26-off"),
    ],
)
def test_spellings_of_a_move(roll, spellings, meant):
    position = Position([12, 26], [1])
    assert texts(position.move(roll, text) for text in spellings) == [meant] * len(spellings)


def test_a_move_without_its_origin_must_be_the_only_one_that_fits():
    rules = Rules(overshoot="water")
    assert reason_for(Position([24, 25], [1], rules=rules).move, 3, "water") == "bad_move"
    assert str(Position([26, 27], [1], rules=Rules(water="throw")).move(1, "water")) == "27-15"


def test_a_bot_and_a_record_spell_a_move_as_a_person_does():
    game = senet.play(lambda *_: "10 to 12", "easy", seed="demo", max_plies=1)
    assert texts(game.history) == ["10-12"]
    assert senet.Game.from_record("[senet 1]\n1. l 2: 10 to 12").history == game.history


def test_pieces_by_side_and_by_house():
    position = Position([12, 26], [1], "dark")
    assert (position.houses("light"), position.houses(senet.DARK)) == ((12, 26), (1,))
    assert [position.at(house) for house in (12, 1, 30)] == [senet.LIGHT, senet.DARK, None]
    with pytest.raises(ValueError, match="from 1 to 30"):
        position.at(31)


def test_spellings_of_a_pass():
    position = Position([30], [1])
    assert all(position.move(2, text).is_pass for text in ("-", "pass", " PASS ", "\u2014", 0))


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        *(
            (text, "bad_move")
            for text in ["", "x", "12-", "0-2", "31-33", "12-32", "1-2-3", "\ud800"]
        ),
        *((text, "bad_move") for text in ["-12", "12 to", "to 15", "off", "water", "not 12", "31"]),
        *((action, "bad_move") for action in [-1, 31, 10**30]),
        ("12\0", "bad_move"),
        ("pass", "must_move"),
        ("13-15", "no_piece"),
        (27, "no_piece"),
        ("1-3", "not_your_piece"),
        ("12-15", "wrong_distance"),
        ("12-off", "wrong_distance"),
        ("12-10", "forward_first"),
    ],
)
def test_moves_that_name_nothing_legal(move, reason):
    assert reason_for(Position([12], [1]).move, 2, move) == reason


def test_a_bare_origin_goes_backward_only_if_the_side_must():
    assert str(Position([25], [1]).move(3, 25)) == "25-22"
    assert reason_for(Position([10, 25], [1]).move, 3, 25) == "must_land_26"


def test_a_refusal_explains_and_lists_the_moves():
    with pytest.raises(senet.IllegalMoveError) as caught:
        Position.start().move(2, "8-10")
    assert str(caught.value) == "8-10 lands on light's own piece. With a 2, light may play 10-12."


@pytest.mark.parametrize("rules", senet.RULE_SETS)
def test_a_move_is_taken_wherever_it_is_legal_and_nowhere_else(rules):
    game = senet.play("random", "random", seed=1, rules=rules, max_plies=200)
    moves, position = dict.fromkeys(game.history), game.start
    for ply, played in enumerate(game.history):
        for move in moves if ply % 40 == 0 else ():
            here = senet.Game(position=position, rolls=[played.roll])
            if move in position.legal_moves(move.roll):
                position.after(move)
            else:
                assert reason_for(position.after, move)
            if move in here.legal_moves:
                assert here.play(move) is move
            else:
                assert reason_for(here.play, move)
        position = position.after(played)


def test_after_takes_only_the_positions_own_moves():
    swap = Position([2], [3]).move(1, "2-3")
    assert reason_for(Position([2], [9]).after, swap) == "bad_move"
    assert reason_for(Position([4], [9]).after, swap) == "no_piece"
    with pytest.raises(TypeError, match="a Move"):
        Position([2], [3]).after("2-3")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Position([27], [1]), ValueError, "27"),
        (lambda: Position([3], [3]), ValueError, "one house"),
        (lambda: Position([3, 3], [4]), ValueError, "twice"),
        (lambda: Position(range(1, 7), [9]), ValueError, "more pieces"),
        (lambda: Position([], []), ValueError, "empty"),
        (lambda: Position([1], [2], turn=2), ValueError, "senet.LIGHT"),
        (lambda: Position([1], [2], turn=True), TypeError, "senet.LIGHT"),
        (lambda: Position.parse(START[:-2]), ValueError, "number of pieces"),
        (lambda: Position.parse(START[1:]), ValueError, "three groups of ten"),
        (lambda: Position.parse(START.replace(" l ", " x ")), ValueError, "side to throw"),
        (lambda: Position.parse(START.replace("5", "4")), ValueError, "more pieces"),
        (lambda: Position.parse("d........./........../......l... l 5"), ValueError, "27"),
        (lambda: Position.parse(START.encode()), TypeError, "a str"),
        (lambda: Position.start().legal_moves(0), ValueError, "a throw of 0"),
        (lambda: Position.start().legal_moves(True), TypeError, "not bool"),
        (lambda: Position.start().legal_moves(), TypeError, "needs the argument 'roll'"),
        (lambda: Position.start().move(1, 2.0), TypeError, "a Move, an action"),
        (lambda: Position.start().move(1, True), TypeError, "not bool"),
        (lambda: senet.perft(Position.start(), 17), ValueError, "from 0 to 16"),
        (lambda: senet.perft(START, 1), TypeError, "Position.parse"),
        (lambda: senet.Move(), TypeError, "cannot create"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
