// Why one move beats another, and rollouts. csrc/wasm/analysis.c is the other half.

import { ask } from "./engine.js";
import { freshSeed } from "./game.js";
import { capital, tenths } from "./words.js";

/**
 * @import { Ranking } from "./coach.js"
 * @import { Ply, Position } from "./position.js"
 * @import { Rules } from "./rules.js"
 *
 * @typedef {object} Why
 * @property {string} words the reasons, or a sentence to say that none is known
 * @property {{kind: string, words: string}[]} reasons the main one first
 *
 * @typedef {object} Analyst what a back end must do with its judge. Positions are text, and moves their sources
 * @property {(rules: Rules, position: string, roll: number, better: number, worse: number) => Promise<Why>} reasons
 * @property {(rules: Rules, starts: string[], side: number, seed: Uint8Array, first: number, count: number) =>
 *   Promise<number[][]>} playOut from each start, the side's score in each of these games of a rollout
 *
 * @typedef {{value: number, low: number, high: number}} Estimate with the ends of its 95% interval
 * @typedef {{games: number, rows: (Estimate & {ply?: Ply})[]}} Rollout best first
 */

const AS_GOOD = 0.001;
const GAMES_AT_ONCE = 16;

/**
 * `Analyst.reasons`, where the network is loaded.
 * @param {number} network its address
 * @param {Rules} rules
 * @param {string} position
 * @param {number} roll
 * @param {number} better
 * @param {number} worse
 */
export const findReasons = (network, rules, position, roll, better, worse) =>
  /** @type {Why} */ (ask("reasons", rules.fields, network, position, roll, better, worse));

/**
 * `Analyst.playOut`, where the network is loaded.
 * @param {number} network its address
 * @param {Rules} rules
 * @param {string[]} starts
 * @param {number} side
 * @param {Uint8Array} seed
 * @param {number} first
 * @param {number} count
 */
export const playGames = (network, rules, starts, side, seed, first, count) =>
  starts.map(
    (start) =>
      /** @type {number[]} */ (ask("roll_out", rules.fields, network, start, side, seed, seed.length, first, count)),
  );

/**
 * A move as the reasons name it.
 * @param {Ply} ply
 */
export const nameOf = (ply) => (ply.isPass ? "passing" : `${ply.source}-${ply.isOff ? "off" : ply.target}`);

/**
 * @param {Analyst} analyst
 * @param {Ply} better
 * @param {Ply} worse
 */
export const whyBetter = (analyst, { before, roll, source }, worse) =>
  analyst.reasons(before.rules, before.text, roll, source, worse.source);

/**
 * A hint: the best move, and why it beats the first that is clearly worse. A sentence that begins with a move starts
 * a new line, or its numbers would run into those before it.
 * @param {Analyst} analyst
 * @param {Ranking} ranking
 */
export async function hintFor(analyst, [{ ply, value }, ...others]) {
  const draws = ply.before.rules.values.hit === "remove" ? ", with a draw counted as half a win" : "";
  const best = `Best is ${nameOf(ply)}. The chance to win is then ${tenths(value)}${draws}.`;
  if (!others.length) return `${best} There is no other move.`;
  const worse = others.find((other) => value - other.value >= AS_GOOD);
  const tie = worse === others[0] ? "" : `${capital(nameOf(others[0].ply))} is about as good.`;
  return [best, tie, worse && (await whyBetter(analyst, ply, worse.ply)).words].filter(Boolean).join("\n");
}

/**
 * Rolls out each move, or with a roll of 0 the position itself, and yields the figures as they firm up.
 * @param {Analyst} analyst
 * @param {Position} position not a finished game
 * @param {number} roll
 * @param {{games?: number, seed?: Uint8Array}} [settings]
 * @returns {AsyncGenerator<Rollout>}
 */
export async function* rollOut(analyst, position, roll, { games = 256, seed = freshSeed() } = {}) {
  const plies = roll ? position.moves(roll) : [undefined];
  const starts = plies.map((ply) => (ply?.after ?? position).text);
  const scores = plies.map(() => new Float64Array(games));
  for (let done = 0; done < games; ) {
    const count = Math.min(GAMES_AT_ONCE, games - done);
    const latest = await analyst.playOut(position.rules, starts, position.turn, seed, done, count);
    for (const [index, row] of latest.entries()) scores[index].set(row, done);
    done += count;
    const rows = plies.map((ply, index) => ({
      ply,
      .../** @type {Estimate} */ (ask("estimate", scores[index], done)),
    }));
    yield { games: done, rows: rows.sort((a, b) => b.value - a.value) };
  }
}
