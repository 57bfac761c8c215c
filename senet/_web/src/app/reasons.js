// Why one move beats another, in words: only what the engine shows to differ between the two.

import { BEAUTY, WATER } from "../engine/position.js";
import { describeMove, listed, percent } from "../engine/words.js";

/** @typedef {import("../engine/position.js").Ply} Ply */

const AS_GOOD = 0.001;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
/** @param {Ply} ply */
const own = (ply) => ply.after.sides[ply.side];
/** @param {Ply} ply */
const enemy = (ply) => ply.after.sides[1 - ply.side];
/** @type {(houses: number[], others: number[]) => number[]} */
const without = (houses, others) => houses.filter((house) => !others.includes(house));

/**
 * The chance that a side's next throw leaves it only moves of some kind.
 * @param {Ply} ply
 * @param {number} side
 * @param {(next: Ply) => boolean} isOfKind
 */
function forced(ply, side, isOfKind) {
  if (ply.after.isOver) return 0;
  const position = ply.after.withTurn(side);
  return position.rules.rollOfFaces.filter((roll) => position.moves(roll).every(isOfKind)).length / 16;
}

/** @param {Ply} ply */
const isRetreat = (ply) => ply.isBackward || ply.isPass;
/** @param {Ply} ply */
const drowning = (ply) => forced(ply, ply.side, (next) => next.isWater && next.splashes);
/** @param {Ply} ply */
const stalling = (ply) => forced(ply, ply.side, isRetreat);
/** @param {Ply} ply */
const blocking = (ply) => forced(ply, 1 - ply.side, isRetreat);
/** @param {Ply} ply */
const exposure = (ply) => sum(own(ply).threats.map(([, odds]) => odds));
/** @param {Ply} ply */
const setback = (ply) => (ply.isHit ? ply.target - ply.refuge : 0);

/**
 * "keeps" or "makes", and the houses of a formation that `ply` has more of than `other`.
 * @param {Ply} ply
 * @param {Ply} other
 * @param {"walls" | "guarded"} kind
 */
function formation(ply, other, kind) {
  const [houses, before] = [own(ply)[kind], ply.before.sides[ply.side][kind]];
  if (houses.length <= own(other)[kind].length) return undefined;
  const extra = without(houses, own(other)[kind]);
  /** @type {(a: number, b: number) => boolean} */
  const inRow = (a, b) => houses.filter((h) => h >= Math.min(a, b) && h <= Math.max(a, b)).length > Math.abs(a - b);
  const row = houses.filter((house) => inRow(house, extra[0]));
  return { verb: without(row, before).length ? "makes" : "keeps", row };
}

/**
 * What speaks for `ply` and not for `other`, the weightiest first.
 * @param {Ply} ply
 * @param {Ply} other
 */
function merits(ply, other) {
  const [wall, pair] = [formation(ply, other, "walls"), formation(ply, other, "guarded")];
  const { safe, overshoot } = ply.before.rules.values;
  const loosened = without(enemy(other).guarded, enemy(ply).guarded);
  const hit = ply.refuge ? `sends an enemy piece back from ${ply.target} to ${ply.refuge}` : "captures a piece";
  return [
    ply.isOff && !other.isOff && "takes a piece home",
    setback(ply) > Math.max(setback(other), 0) && hit,
    ply.isRescue && !other.isRescue && "gets a piece out of the water",
    ply.isPass && "keeps the chance to bear off from the water",
    wall && `${wall.verb} a wall on ${wall.row[0]} to ${wall.row.at(-1)}`,
    pair && !wall && `${pair.verb} a protected ${pair.row.length > 2 ? "row" : "pair"} on ${listed(pair.row)}`,
    ply.earnsThrow && !other.earnsThrow && "earns another throw",
    ply.target === BEAUTY && overshoot !== "free" && "lands on 26, where every piece must stop",
    safe.includes(ply.target) && !safe.includes(other.target) && `reaches safety on ${ply.target}`,
    enemy(ply).guarded.length < enemy(other).guarded.length && `leaves the enemy unprotected on ${listed(loosened)}`,
    blocking(ply) > blocking(other) && `leaves the enemy no way forward on ${percent(blocking(ply))} of throws`,
  ].flatMap((reason) => reason || []);
}

/**
 * What speaks against `ply` and not against `other`, the weightiest first.
 * @param {Ply} ply
 * @param {Ply} other
 */
export function faults(ply, other) {
  /** @type {(move: Ply, house: number) => number} */
  const oddsBy = (move, house) => own(move).threats.find(([at]) => at === house)?.[1] ?? 0;
  /** @param {number[]} threat */
  const added = ([house, odds]) => odds - oddsBy(other, house);
  const [open] = [...own(ply).threats].sort((a, b) => added(b) - added(a) || b[0] - a[0]);
  return [
    ply.isWater && !other.isWater && `${ply.splashes ? "goes into the water and " : ""}ends on ${ply.target}`,
    ply.returns.length > other.returns.length &&
      `lets the piece on ${ply.returns[0][0]} go back to ${ply.returns[0][1]}`,
    drowning(ply) > drowning(other) && `would force a piece into the water on ${percent(drowning(ply))} of next throws`,
    setback(ply) < Math.min(setback(other), 0) && `swaps an enemy piece forward to ${ply.refuge}`,
    exposure(ply) > exposure(other) &&
      `leaves the piece on ${open[0]} open to a ${ply.before.rules.hitName} on ${percent(open[1] / 16)} of enemy throws`,
    stalling(ply) > stalling(other) && `leaves no way forward on ${percent(stalling(ply))} of next throws`,
  ].flatMap((reason) => reason || []);
}

/** @param {Ply} ply */
export function nameOf(ply) {
  if (ply.isPass) return "passing";
  if (ply.isWater && ply.aim === WATER) return `the fall from ${ply.source}`;
  return ply.isOff ? `bearing off from ${ply.source}` : `${ply.source} to ${ply.isWater ? ply.aim : ply.target}`;
}

/**
 * A sentence on why `best` beats `other`.
 * @param {Ply} best
 * @param {Ply} other
 */
export function explain(best, other) {
  const [good, bad] = [merits(best, other).slice(0, 2), faults(other, best).slice(0, 2)];
  if (good.length && bad.length) return `It ${listed(good)}, while ${nameOf(other)} ${listed(bad)}.`;
  if (good.length) return `Unlike ${nameOf(other)}, it ${listed(good)}.`;
  if (bad.length) return `By contrast, ${nameOf(other)} ${listed(bad)}.`;
  const piece = best.source < other.source ? "further back" : "further on";
  return `No simple tactic puts it ahead of ${nameOf(other)}: the judge prefers to move the piece ${piece}.`;
}

/** @param {import("../engine/coach.js").Ranking} ranking */
export function advice([{ ply, value }, ...others]) {
  const draws = ply.before.rules.values.hit === "remove" ? ", with a draw as half" : "";
  const best = `Best is ${ply.isPass || ply.isOff ? "to " : ""}${describeMove(ply)}: a ${percent(value)} chance to win${draws}.`;
  if (!others.length) return `${best} There is no other move.`;
  const worse = others.find((other) => value - other.value >= AS_GOOD);
  const tie = worse === others[0] ? "" : `There is little to choose between it and ${nameOf(others[0].ply)}.`;
  return [best, worse && explain(ply, worse.ply), tie].filter(Boolean).join(" ");
}
