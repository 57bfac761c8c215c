"""The page's reasons and rollouts are Python's."""

import pytest
from support.node import in_node, needs_node

import senet
from senet._web import networks

pytestmark = [needs_node, pytest.mark.slow]

ANALYST = """
  await bots.load("standard", shared.network);
  const analyst = {
    reasons: async (rules, ...question) => bots.reasons("standard", rules.text, ...question),
    playOut: async (rules, ...games) => bots.playOut("standard", rules.text, ...games),
  };
  const position = Position.parse(Rules.parse("standard"), text);
"""
POSITION = senet.Position([22, 25, 26, 29], [23, 24, 30])


def ask(body, roll):
    function = f"async ([text, roll]) => {{ {ANALYST} {body} }}"
    network = networks.shipped("standard")
    return in_node(function, [(str(POSITION), roll)], network=network)[0]


def test_a_hint_gives_the_same_reasons():
    hint = ask(
        """const judge = async (rules, asked) => bots.values("standard", rules.text, asked);
        return hintFor(analyst, await rank(judge, position, roll));""",
        2,
    )
    why = senet.explain(POSITION, "26-28", roll=2)
    assert why.reasons
    assert hint.startswith("Best is 29-off. The chance to win is then ")
    assert hint.endswith(" ".join(why.reasons))


def test_a_rollout_gives_the_same_figures():
    first, last = ask(
        """const steps = [], seed = new TextEncoder().encode("a");
        for await (const { games, rows } of rollOut(analyst, position, roll, { games: 20, seed }))
          steps.push([games, rows.map((row) => [row.ply.source, row.value, row.low, row.high])]);
        return steps;""",
        2,
    )
    rolled = senet.rollout(POSITION, 2, senet.Agent("expert", depth=0), games=20, seed="a")
    assert (first[0], last[0]) == (16, 20)
    assert [row[0] for row in last[1]] == [move.source for move in rolled.values]
    for row, move in zip(last[1], rolled.values, strict=True):
        assert row[1:] == pytest.approx([rolled.values[move], *rolled.ci95[move]], abs=1e-6)
