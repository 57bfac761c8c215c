import itertools
import re

import pytest
from support import CLASSIC_SETS, ROOT, mixed_cases

import senet
from senet import Rules
from senet._records.rules_text import FIELDS, read_field


def test_the_sets_are_as_the_manual_tabulates_them():
    lines = (ROOT / "docs" / "rule-sets.md").read_text().splitlines()
    stated = {name: {} for name in senet.RULE_SETS}
    for line in lines:
        cells = re.sub("[`*]", "", line).strip("| ").split(" | ")
        if cells[0] == "field":
            heads = cells
        elif cells[0] in FIELDS:
            for name, cell in zip(heads, cells, strict=True):
                if name in stated:
                    stated[name][cells[0]] = {"on": "1", "off": "0"}.get(
                        cell, cell.replace(" ", ",")
                    )
    for name, fields in stated.items():
        # The table of the classic sets leaves out the fields in which none of them differs.
        assert len(fields) == (12 if name in CLASSIC_SETS else len(FIELDS))
        for field, text in fields.items():
            assert read_field(field, text) == getattr(Rules(name), field)
        assert Rules(**{field: getattr(Rules(name), field) for field in fields}) == Rules(name)


def test_fields_read_back_and_the_repr_pastes():
    for fields, _, position in mixed_cases(200, seed=1):
        rules = position.rules
        assert {name: getattr(rules, name) for name in fields} == fields | {
            name: tuple(sorted(fields[name])) for name in ("safe", "again", "must_leave")
        }
        assert eval(repr(rules), vars(senet)) == rules


def test_rules_are_equal_when_their_fields_are():
    long = Rules(Rules(pieces=7), exit_30="any")
    assert long == Rules("long")
    assert hash(long) == hash(Rules("long"))
    assert repr(long) == "Rules('long')"
    assert len({Rules(name) for name in senet.RULE_SETS}) == 12
    assert Rules() != "standard"


def test_again_names_the_blank_throw_by_the_dice():
    assert Rules(again=[6, 2]).again == (2, 5)
    assert Rules(dice="sticks6").again == (1, 4, 6)
    assert Rules(dice="d4") == Rules(dice="d4", again=[1, 4])
    assert Rules("shop").rolls[-1] == (6, 1 / 16)
    assert Rules("bell").rolls == tuple((roll, 1 / 4) for roll in range(1, 5))


def test_classic_rules_are_named_by_a_classic_set():
    assert repr(Rules("course", again=[1, 4, 5], end_houses="wait")).startswith("Rules('long', ")


def test_rules_are_immutable():
    with pytest.raises(AttributeError):
        Rules().pieces = 3


def test_sides():
    assert (senet.LIGHT, senet.DARK) == (0, 1)
    assert f"{senet.LIGHT} {senet.LIGHT.other:>5} {senet.DARK:d}" == "light  dark 1"
    assert senet.LIGHT


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"base": "standrad"}, ValueError, "did you mean 'standard'"),
        ({"base": "Kendall_Open"}, ValueError, "did you mean 'kendall-open'"),
        ({"base": 5}, TypeError, "a rule set's name"),
        ({"peices": 3}, TypeError, "did you mean 'pieces'"),
        ({"pieces": 11}, ValueError, "from 1 to 10, not 11"),
        ({"pieces": 2**80}, ValueError, "from 1 to 10"),
        ({"pieces": True}, TypeError, "not bool"),
        ({"pieces": 3.0}, TypeError, "not float"),
        ({"blockade": 1}, ValueError, "0 .off., 2 or 3"),
        ({"blockade": False}, TypeError, "not bool"),
        ({"protection": "no"}, TypeError, "True or False"),
        ({"overshoot": "watr"}, ValueError, "did you mean 'water'"),
        ({"safe": [27]}, ValueError, "27"),
        ({"must_leave": [27], "water": "throw"}, ValueError, "27 only with water='none'"),
        ({"base": "bell", "water": "start"}, ValueError, "27 only with water='none'"),
        ({"again": [7]}, ValueError, "from 1 to 6"),
        ({"again": [1, 1]}, ValueError, "roll 1 twice"),
        ({"safe": [31]}, ValueError, "from 1 to 30"),
        ({"safe": 28}, TypeError, "iterable"),
        ({"safe": "28"}, TypeError, "iterable"),
        ({"safe": itertools.repeat(1)}, ValueError, "at most 30"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        Rules(**arguments)
