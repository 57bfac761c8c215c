import itertools
import re

import pytest
from support import ROOT, random_cases

import senet
from senet import Rules
from senet._records.rules_text import FIELDS, _value_text


def test_the_sets_are_as_the_manual_tabulates_them():
    lines = (ROOT / "docs" / "rules.md").read_text().splitlines()
    rows = {
        cells[0]: cells[2:]
        for line in lines
        if len(cells := re.sub("[`*]", "", line).strip("| ").split(" | ")) == 8
    }
    assert tuple(rows["field"]) == senet.RULE_SETS
    for field in FIELDS:
        stated = [{"on": "1", "off": "0"}.get(cell, cell.replace(" ", ",")) for cell in rows[field]]
        assert stated == [_value_text(getattr(Rules(name), field)) for name in senet.RULE_SETS]


def test_fields_read_back_and_the_repr_pastes():
    for fields, _, position in random_cases(200, seed=1):
        rules = position.rules
        assert {name: getattr(rules, name) for name in fields} == fields | {
            "safe": tuple(sorted(fields["safe"]))
        }
        assert eval(repr(rules), vars(senet)) == rules


def test_rules_are_equal_when_their_fields_are():
    long = Rules(Rules(pieces=7), exit_30="any")
    assert long == Rules("long")
    assert hash(long) == hash(Rules("long"))
    assert repr(long) == "Rules('long')"
    assert len({Rules(name) for name in senet.RULE_SETS}) == 6
    assert Rules() != "standard"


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
        ({"pieces": 8}, ValueError, "from 1 to 7, not 8"),
        ({"pieces": 2**80}, ValueError, "from 1 to 7"),
        ({"pieces": True}, TypeError, "not bool"),
        ({"pieces": 3.0}, TypeError, "not float"),
        ({"blockade": 1}, ValueError, "0 .off., 2 or 3"),
        ({"blockade": False}, TypeError, "not bool"),
        ({"protection": "no"}, TypeError, "True or False"),
        ({"overshoot": "watr"}, ValueError, "did you mean 'water'"),
        ({"safe": [27]}, ValueError, "27"),
        ({"safe": [31]}, ValueError, "from 1 to 30"),
        ({"safe": 28}, TypeError, "iterable"),
        ({"safe": "28"}, TypeError, "iterable"),
        ({"safe": itertools.repeat(1)}, ValueError, "at most 30"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        Rules(**arguments)
