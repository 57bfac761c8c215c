// A game in words. The sentences that Python says too are in csrc/engine/text/narration.c.

import { askText } from "./engine.js";

/**
 * @import { Game } from "./game.js"
 * @import { Ply } from "./position.js"
 * @typedef {readonly string[]} Names light's and dark's
 */

export const YOU = "You";
export const SIDE_NAMES = ["Light", "Dark"];

/** @param {string} words */
export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/**
 * A half goes to the even side, as in Python.
 * @param {number} share
 */
export function percent(share) {
  const up = Math.round(100 * share);
  return `${up - Number(up - 100 * share === 0.5 && up % 2 === 1)}%`;
}

/** @param {number} share */
export const tenths = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * `1, 2 and 3`.
 * @param {readonly (string | number)[]} things
 */
export function listed(things, lastWord = "and") {
  return things.length > 1 ? `${things.slice(0, -1).join(", ")} ${lastWord} ${things.at(-1)}` : things.join("");
}

/** @param {Ply} ply */
export const describeMove = ({ before, roll, source }) =>
  askText("describe_move", before.rules.fields, before.text, roll, source);

/**
 * @param {Ply} ply
 * @param {Names} names
 */
export const describePly = ({ before, roll, source, side }, names) =>
  askText("describe_ply", before.rules.fields, before.text, roll, source, names[side]);

/**
 * How the opening contest went; empty if there was none.
 * @param {Game} game
 * @param {Names} names
 */
export const describeOpening = (game, names) => askText("describe_opening", game.address, ...names);

/**
 * Empty while the game goes on.
 * @param {Game} game
 * @param {Names} names
 */
export const describeResult = (game, names) => askText("describe_result", game.address, ...names);

/** @param {string} name */
export const toThrow = (name) => (name === YOU ? "Your throw." : `${name} to throw.`);

/**
 * What led to the board after `played` plies.
 * @param {Game} game
 * @param {number} played
 * @param {Names} names
 */
export function caption(game, played, names) {
  const result = played === game.plies.length ? describeResult(game, names) : "";
  if (played) return `${describePly(game.plies[played - 1], names)} ${result}`.trim();
  const first = names[game.start.turn];
  return result || describeOpening(game, names) || `${first} ${first === YOU ? "throw" : "throws"} first.`;
}
