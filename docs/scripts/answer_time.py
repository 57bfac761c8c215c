"""The processor time that the page's engine takes for a choice, under Node.

PYTHONPATH=tests python docs/scripts/answer_time.py
"""

import statistics

from support.node import in_node

import senet
from senet._web import networks

TIMES = """async ([name, level]) => {
  const game = new Game(Rules.parse(name), { seed: Uint8Array.of(1), maxPlies: 200 }), times = [];
  const network = game.rules.network || GENERALIST;
  await bots.load(network, shared.networks[network]);
  while (!game.outcome) {
    const { position, roll, moves, seed } = game, began = process.cpuUsage();
    game.play(bots.choose(network, name, position.text, roll, level, seed, 0));
    const { user, system } = process.cpuUsage(began);
    if (moves.length > 1) times.push((user + system) / 1000);
  }
  return times;
}"""

shared = {"networks": networks.carried(senet.Rules(), every_set=True)}
for level in ("hard", "expert"):
    games = in_node(TIMES, [(name, level) for name in senet.RULE_SETS], **shared)
    times = [time for game in games for time in game]
    middle, worst = statistics.median(times), max(times)
    print(f"{level}: median {middle:.1f} ms, worst {worst:.0f} ms of {len(times)} choices")
