// The levels and the judge, on the engine. The page runs this in a worker.

import { assets, fromBase64, piped } from "./assets.js";
import { ask, call } from "./engine.js";
import { tell } from "./generalist.js";
import { Rules } from "./rules.js";

export const ANY_RULES = "any";

/** By a set's name, its own network; by the text of other rules, the one that was told them. */
const networks = new Map();
let generalist;

function networkFor(name, rules) {
  if (name !== ANY_RULES) return networks.get(name);
  const key = `${name} ${rules.text}`;
  const { address, weights, telling } = generalist;
  if (!networks.has(key)) networks.set(key, call("network_variant", address, tell(weights, telling, rules.values)));
  return networks.get(key);
}

/** The inverse of `_pack` in senet/_play/network.py. */
async function weightsOf(packed) {
  const planes = new Uint8Array(await piped(fromBase64(packed), new DecompressionStream("deflate")).arrayBuffer());
  const weights = new Int16Array(planes.length / 2);
  for (let i = 0; i < weights.length; i++) {
    const zigzag = planes[i] | (planes[weights.length + i] << 8);
    weights[i] = (zigzag >> 1) ^ -(zigzag & 1);
  }
  return weights;
}

/** `network` is the name of one that was loaded, and `text` that of the rules. */
export const thinker = {
  async load(network, packed, telling) {
    const weights = await weightsOf(packed);
    const address = call("network_new", network === ANY_RULES, weights);
    if (network === ANY_RULES) generalist = { address, weights, telling };
    else networks.set(network, address);
  },

  /** The source of the move that a level, such as `easy` or `hard:1`, makes after `draws` earlier choices. */
  choose(network, text, position, roll, opponent, seed, draws) {
    const [rules, [level, depth = -1]] = [Rules.parse(text), opponent.split(":")];
    const player = [assets.levels.indexOf(level), Number(depth), seed, seed.length, draws];
    return ask("choose", rules.fields, level === "expert" && networkFor(network, rules), position, roll, ...player);
  },

  values(network, text, questions) {
    const rules = Rules.parse(text);
    return questions.map(([position, roll]) => ask("values", rules.fields, networkFor(network, rules), position, roll));
  },
};
