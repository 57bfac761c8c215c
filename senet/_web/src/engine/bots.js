// The levels and the judge, on the engine. The page runs this in a worker.

import { findReasons, playGames } from "./analysis.js";
import { assets, deflate, fromBase64, piped } from "./assets.js";
import { ask, call, readBytes } from "./engine.js";
import { Rules } from "./rules.js";

/** The name of the weights that give a rough network for any rules at once. */
export const GENERALIST = "any";

/**
 * Names the network that was learned for the rules with this text.
 * @param {string} text
 */
export const learnedName = (text) => `learned ${text}`;

const LEARNING_MILLISECONDS = 100;

/** @type {Map<string, number>} By name, their addresses in the engine. */
const networks = new Map();
/** The text of the rules that are being learned. */
let learning = "";

/**
 * The engine answers 0 when it cannot make something.
 * @param {number} answer
 */
function made(answer) {
  if (!answer) throw new Error("the expert's network is missing or damaged, or memory ran out");
  return answer;
}

/**
 * @param {string} name
 * @param {Rules} rules
 */
function networkFor(name, rules) {
  const key = name === GENERALIST ? `${name} ${rules.text}` : name;
  if (name === GENERALIST && !networks.has(key)) networks.set(key, made(call("generalist_network", rules.fields)));
  return made(networks.get(key) ?? 0);
}

/**
 * The inverse of `_pack` in senet/_networks/file_format.py.
 * @param {string} packed
 */
async function unpackWeights(packed) {
  const planes = new Uint8Array(await piped(fromBase64(packed), new DecompressionStream("deflate")).arrayBuffer());
  const weights = new Int16Array(planes.length / 2);
  for (let i = 0; i < weights.length; i++) {
    const zigzag = planes[i] | (planes[weights.length + i] << 8);
    weights[i] = (zigzag >> 1) ^ -(zigzag & 1);
  }
  return weights;
}

/** @param {Int16Array} weights */
async function packWeights(weights) {
  const planes = new Uint8Array(2 * weights.length);
  weights.forEach((weight, i) => {
    const zigzag = (weight << 1) ^ (weight >> 15);
    planes[i] = zigzag;
    planes[weights.length + i] = zigzag >> 8;
  });
  return deflate(planes);
}

function learnedWeights() {
  const address = made(call("learned_weights"));
  const weights = new Int16Array(readBytes(address, 2 * call("learned_count")).buffer);
  call("release", address);
  return weights;
}

/** `network` is the name of one that was loaded, and `text` that of the rules. */
export const bots = {
  /**
   * @param {string} network GENERALIST, or any other name for it
   * @param {string} packed
   */
  async load(network, packed) {
    if (networks.has(network)) return;
    const weights = await unpackWeights(packed);
    if (network === GENERALIST) made(call("generalist_load", weights));
    else networks.set(network, made(call("network_new", weights, weights.length)));
  },

  /**
   * Learns the rules for a moment, as Python's expert does; GENERALIST must be loaded. Call it until it gives
   * `packed`, which `load` takes. The network is then loaded too, under its `learnedName`.
   * @param {string} text
   * @param {number} [positions] to learn from; by default, as many as Python's expert does
   * @returns {Promise<{done: number, packed?: string}>} `done` is from 0 to 1
   */
  async learn(text, positions) {
    if (learning !== text) {
      bots.stopLearning();
      const { fields } = Rules.parse(text);
      made(call("learning_start", fields, positions ?? call("first_use_positions", fields)));
      learning = text;
    }
    let done = 0;
    for (const end = performance.now() + LEARNING_MILLISECONDS; done < 1 && performance.now() < end; ) {
      done = call("learning_step");
      if (done < 0) bots.stopLearning();
      made(Number(done >= 0));
    }
    if (done < 1) return { done };
    const weights = learnedWeights();
    bots.stopLearning();
    networks.set(learnedName(text), made(call("network_new", weights, weights.length)));
    return { done, packed: await packWeights(weights) };
  },

  /**
   * Whether no game ends under these rules, so that there is nothing to learn.
   * @param {string} text
   */
  isEndless: (text) => ask("is_endless", Rules.parse(text).fields) === true,

  stopLearning() {
    call("learning_stop");
    learning = "";
  },

  /**
   * The source of the move that a level, such as `easy` or `hard:1`, makes after `draws` earlier choices.
   * @param {string} network
   * @param {string} text
   * @param {string} position
   * @param {number} roll
   * @param {string} opponent
   * @param {Uint8Array} seed
   * @param {number} draws
   * @returns {number}
   */
  choose(network, text, position, roll, opponent, seed, draws) {
    const [rules, [level, depth = -1]] = [Rules.parse(text), opponent.split(":")];
    const player = [assets.levels.indexOf(level), Number(depth), seed, seed.length, draws];
    const address = level === "expert" ? networkFor(network, rules) : 0;
    return /** @type {number} */ (ask("choose", rules.fields, address, position, roll, ...player));
  },

  /**
   * For each position and roll, the expert's value of each legal move; with a roll of 0, of the position.
   * @param {string} network
   * @param {string} text
   * @param {[string, number][]} questions
   * @returns {number[][]}
   */
  values(network, text, questions) {
    const rules = Rules.parse(text);
    const address = networkFor(network, rules);
    return questions.map((question) => /** @type {number[]} */ (ask("values", rules.fields, address, ...question)));
  },

  /**
   * As an `Analyst` gives them.
   * @param {string} network
   * @param {string} text
   * @param {[position: string, roll: number, better: number, worse: number]} question
   */
  reasons(network, text, ...question) {
    const rules = Rules.parse(text);
    return findReasons(networkFor(network, rules), rules, ...question);
  },

  /**
   * As an `Analyst` does.
   * @param {string} network
   * @param {string} text
   * @param {[starts: string[], side: number, seed: Uint8Array, first: number, count: number]} games
   */
  playOut(network, text, ...games) {
    const rules = Rules.parse(text);
    return playGames(networkFor(network, rules), rules, ...games);
  },
};
