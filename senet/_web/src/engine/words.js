// A game in words. The tests hold these to those of senet/_records/narration.py.

import { SIDES, WATER } from "./position.js";

/** @typedef {import("./position.js").Ply} Ply */

export const YOU = "You";
export const SIDE_NAMES = ["Light", "Dark"];

export const capital = (words) => words[0].toUpperCase() + words.slice(1);

/** A half goes to the even side, as in Python. */
export function percent(share) {
  const up = Math.round(100 * share);
  return `${up - Number(up - 100 * share === 0.5 && up % 2 === 1)}%`;
}

/** `1, 2 and 3`. */
export function listed(things, lastWord = "and") {
  return things.length > 1 ? `${things.slice(0, -1).join(", ")} ${lastWord} ${things.at(-1)}` : things.join("");
}

export const diceName = (rules) => (rules.hasDie ? "die" : "sticks");

/** `swap`, `capture`, or `hit` where neither covers them all. */
export function hitName({ values }) {
  return values.end_hit === "victim" ? "hit" : ({ swap: "swap", remove: "capture" }[values.hit] ?? "hit");
}

export const swims = (position, side) =>
  position.rules.values.water !== "none" && position.sides[side].houses.includes(WATER);

/** @param {import("./position.js").Position} position */
export function describePosition(position, names) {
  const sides = position.sides.map(({ houses, home, lost, isFrozen }, side) => {
    const parts = [
      houses.length && `on ${listed(houses)}`,
      swims(position, side) && `the piece on ${WATER} is in the water${isFrozen ? ", so no other may move" : ""}`,
      home && `${home} borne off`,
      lost && `${lost} lost to capture`,
    ];
    return `${SIDE_NAMES[side]}${names[side] ? ` (${names[side]})` : ""}: ${parts.filter(Boolean).join("; ")}.`;
  });
  const next = `${SIDE_NAMES[position.turn]} ${position.isOver ? "has won" : "to play"}.`;
  return `Senet board. ${sides.join(" ")} ${position.isDrawn ? "The game is drawn." : next}`;
}

function fall(ply, end, joint) {
  if (ply.before.rules.values.water === "none") return `onto ${WATER}`;
  return end === WATER ? "into the water" : `into the water${joint} back to ${end}`;
}

/** @param {Ply} ply */
function hit(ply) {
  const victim = `the ${SIDES[1 - ply.side]} piece`;
  if (!ply.isHit) return "";
  if (ply.victimFalls) return `, knocking ${victim} ${fall(ply, ply.refuge, " and")}`;
  if (ply.isSwap) return ", a swap";
  return ply.refuge ? `, sending ${victim} to ${ply.refuge}` : ", a capture";
}

/** @param {Ply} ply */
function label(ply) {
  const { source, target, aim } = ply;
  if (ply.isPass) return ply.isChoice ? "pass, and stay in the water" : "pass";
  if (ply.isOff) return `bear off from ${source}`;
  if (ply.isRescue) return `${WATER} out of the water to ${target}`;
  if (!ply.isWater) return `${source} ${ply.isBackward ? "back " : ""}to ${target}${hit(ply)}`;
  return `${source}${aim === WATER ? "" : ` to ${aim}, which is taken, and so`} ${fall(ply, target, ", and")}`;
}

/** @param {Ply} ply */
export const describeMove = (ply) =>
  label(ply) + ply.returns.map(([from, to]) => `; ${from} goes back to ${to}`).join("");

/** @param {Ply} ply */
function deed(ply) {
  const { source, target, aim } = ply;
  if (ply.isPass) return ply.isChoice ? "chose to stay in the water" : "had to pass";
  if (ply.isOff) return `bore off from ${source}`;
  if (ply.isRescue) return `left the water for ${target}`;
  if (!ply.isWater) return `moved ${label(ply)}`;
  return `${aim === WATER ? "" : `found ${aim} taken, so `}fell from ${source} ${fall(ply, target, ":")}`;
}

/** @param {Ply} ply */
export function describePly(ply, names) {
  const returns = ply.returns.map(([from, to]) => ` The piece left on ${from} went back to ${to}.`);
  return `${names[ply.side]} threw ${ply.roll} and ${deed(ply)}.${returns.join("")}`;
}

/** How the opening contest went; empty if there was none. */
export function describeOpening({ openingRolls }, names) {
  const winner = names[(openingRolls.length - 1) % 2];
  return openingRolls.length ? `The opening throws were ${listed(openingRolls)}: ${winner} threw the first 1.` : "";
}

/** @param {import("./game.js").Game} game */
export function describeResult({ outcome, winner, position, plies }, names) {
  if (outcome === "count") {
    const [fewer, more] = position.sides.map(({ lost }) => lost).sort((a, b) => a - b);
    const lost = ["no piece", "1 piece"][fewer] ?? `${fewer} pieces`;
    if (winner === null) return `Drawn: ${fewer ? `each side lost ${lost}` : "neither side lost a piece"}.`;
    return `${names[winner]} won on captures, with ${lost} lost against ${more}.`;
  }
  if (winner === null) return `Drawn after ${plies.length.toLocaleString("en")} throws.`;
  if (outcome === "resign") return `${names[1 - winner]} resigned. ${names[winner]} won.`;
  return `${names[winner]} won, with every piece borne off.`;
}

export const toThrow = (name) => (name === YOU ? "Your throw." : `${name} to throw.`);

/** What led to the board after `played` plies. */
export function caption(game, played, names) {
  const result = game.outcome && played === game.plies.length ? describeResult(game, names) : "";
  if (played) return `${describePly(game.plies[played - 1], names)} ${result}`.trim();
  return result || describeOpening(game, names) || toThrow(names[game.start.turn]);
}
