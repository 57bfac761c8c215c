// The ways that pieces go, as points in the picture: for arrows, rings and animation.

import { assets } from "../engine/assets.js";
import { WATER } from "../engine/position.js";

/** @typedef {import("../engine/position.js").Ply} Ply */

export const middle = (house) => assets.art.middles[house];
export const slotInWell = (rules, side, index) => assets.art.wells[side][rules.values.pieces][index].at;
const inWell = (ply, side, index) => slotInWell(ply.before.rules, side, index);

/**
 * The mover's start, and each of its stops.
 * @param {Ply} ply
 */
export function routeOf(ply) {
  if (ply.isOff) return [middle(ply.source), inWell(ply, ply.side, ply.before.sides[ply.side].home)];
  return [ply.source, ...ply.stops].map(middle);
}

/**
 * The pieces that a ply sends away: one that is hit but not swapped, and those that return.
 * @param {Ply} ply
 */
export function routesOfOthers(ply) {
  const returns = ply.returns.map((houses) => houses.map(middle));
  if (!ply.isHit || ply.isSwap) return returns;
  const enemy = 1 - ply.side;
  const ends = ply.refuge
    ? [...new Set([...(ply.victimFalls ? [WATER] : []), ply.refuge])].map(middle)
    : [inWell(ply, enemy, ply.before.rules.values.pieces - ply.after.sides[enemy].lost)];
  return [[middle(ply.target), ...ends], ...returns];
}

/** @param {Ply} ply */
function onFoot(ply) {
  if (ply.isRescue) return routeOf(ply);
  const length = Math.abs(Math.min(ply.aim, 30) - ply.source) + 1;
  const steps = Array.from({ length }, (_, step) => middle(ply.source + (ply.isBackward ? -step : step)));
  return [...steps, ...routeOf(ply).slice(ply.isOff ? 1 : 2)];
}

/**
 * How a ply's pieces came, house by house: those of the move, then those that it sent away.
 * @param {Ply} ply
 */
export function motions(ply) {
  const steps = ply.isPass ? [] : [onFoot(ply)];
  const swapped = ply.isSwap ? [[middle(ply.target), middle(ply.source)]] : [];
  return [[...swapped, ...steps], routesOfOthers(ply)].filter((group) => group.length);
}
