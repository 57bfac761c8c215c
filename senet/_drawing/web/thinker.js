// The levels and the judge, on the engine. The page runs this in a worker.

import { ask, call } from "./engine.js";
import { fromBase64, kit, piped } from "./kit.js";

const networks = new Map();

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

/** `network` is the name of one that was loaded; with any other, the expert thinks as `hard` does. */
export const thinker = {
  async load(network, packed) {
    networks.set(network, call("network_new", await weightsOf(packed)));
  },

  /** The source of the move that a level, such as `easy` or `hard:1`, makes after `draws` earlier choices. */
  choose(network, fields, position, roll, opponent, seed, draws) {
    const [level, depth = -1] = opponent.split(":");
    const player = [kit.levels.indexOf(level), Number(depth), seed, seed.length, draws];
    return ask("choose", fields, networks.get(network) ?? 0, position, roll, ...player);
  },

  values(network, fields, questions) {
    return questions.map(([position, roll]) => ask("values", fields, networks.get(network) ?? 0, position, roll));
  },
};
