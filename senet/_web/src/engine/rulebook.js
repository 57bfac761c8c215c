// The rules in force, in a player's words. The tests hold these to senet/_records/rulebook.py.

import { assets } from "./assets.js";
import { Position, WATER } from "./position.js";
import { diceName, listed } from "./words.js";

/** The sentences that apply, as a paragraph. */
const said = (...sentences) => sentences.filter(Boolean).join(" ");

const hasRebirth = (is) => !["start", "none"].includes(is.water) || is.end_houses === "return";

/** The named houses, without those that these rules treat as any other. */
export function markedHouses({ values: is }) {
  const special = [...is.safe, ...is.must_leave, WATER, 28, 29, 30];
  if (hasRebirth(is)) special.push(15);
  if (is.overshoot !== "free" || is.throw_on_26) special.push(26);
  return Object.keys(assets.book.houses)
    .map(Number)
    .filter((house) => special.includes(house));
}

export const houseName = (house, { values }) =>
  house === WATER && values.water === "none" ? "Dry land" : assets.book.houses[house];

export const describeAim = ({ values }) =>
  values.hit === "remove" ? "The side that loses fewer pieces wins." : "The first to bear every piece off wins.";

/** The rolls that bear a lone piece off from `house`, as the engine plays them; or empty. */
function exit(house, rules) {
  const alone = Position.of(rules, [house], [1]);
  const rolls = rules.rolls.filter((roll) => alone.moves(roll).at(-1).isOff);
  if (rolls.length === rules.rolls.length) return "Any roll";
  return rolls.length ? `A ${rolls[0]}${rolls.length > 1 ? " or more" : ""}` : "";
}

function aim(is) {
  const [first, last] = [is.clear_first_row ? 1 : 11, is.clear_second_row ? 20 : 10];
  return said(
    is.hit === "remove"
      ? "Bear your pieces off the end of the S-shaped track, and capture the enemy's. The game ends when either side " +
          "has none on the board. Whoever has lost fewer wins; equal losses draw."
      : `Be the first to bear ${is.pieces === 1 ? "your piece" : "all your pieces"} off the end of the S-shaped track.`,
    first < last && `None may leave while you have a piece on ${first} to ${last}.`,
  );
}

const throws = ({ values: is, rolls, hasDie }) =>
  said(
    hasDie ? "It shows 1 to 4, each as often." : `Count the light faces; none counts as ${rolls.at(-1)}.`,
    "Move one piece forward by exactly that many houses, never onto your own.",
    is.again.length ? `After a ${listed(is.again, "or")} you throw again.` : "No roll earns another throw.",
  );

function hits(is) {
  const [, done, effect] = assets.book.hits[is.hit];
  return said(
    `Land on an enemy piece and ${effect}.`,
    is.protection && `A piece with a friend on the next house, before or behind, cannot be ${done}.`,
    is.safe.length && `A piece on ${listed(is.safe, "or")} is safe.`,
  );
}

const walls = (is) =>
  said(
    `${is.blockade} or more pieces in a row make a wall that the enemy cannot pass.`,
    !is.end_blockade && `Pieces on ${["rebirth", "start"].includes(is.water) ? 28 : 27} to 30 do not count.`,
  );

function lastHouses(is) {
  const falls = is.water === "none" ? "falls back to 27, which must be empty" : "falls in the water";
  return said(
    is.end_hit === "victim" && `A piece that is hit on 28 to 30 ${falls}.`,
    is.end_hit === "mover" && `Land on any piece on 28 to 30, even your own, and it stays: the mover ${falls}.`,
    is.end_houses === "return" &&
      "A piece on 28 to 30 gets one chance: if your next throw leaves it there, it goes back to Rebirth.",
  );
}

const stuck = (is) =>
  said(
    is.backward
      ? `With no move forward you must go backward, from any house up to ${is.backward_from_26 ? 26 : 25}` +
          `${is.backward_hits ? "" : ", onto an empty house"}. With no move either way you pass.`
      : "With no move forward you pass.",
    is.again.length && !is.throw_after_pass && "A pass always ends your turn.",
  );

/** How to play: headings and paragraphs. */
export function describeRules(rules) {
  const is = rules.values;
  const mustLeave = `If a piece of yours on ${listed(is.must_leave, "or")} can go forward, no piece elsewhere may move.`;
  return [
    ["The aim", aim(is)],
    [`The ${diceName(rules)}`, throws(rules)],
    [assets.book.hits[is.hit][0], hits(is)],
    ["Walls", is.blockade && walls(is)],
    ["Moving on", is.must_leave.length && mustLeave],
    ["The last three houses", lastHouses(is)],
    ["No way forward", stuck(is)],
  ].filter(([, words]) => words);
}

/** What sets a house apart when its own rule is not in force. */
function privileges(house, is) {
  const does = [is.safe.includes(house) && "is safe", is.must_leave.includes(house) && "must move on"].filter(Boolean);
  return does.length ? `A piece here ${listed(does)}.` : "";
}

function rebirth(is) {
  if (!hasRebirth(is)) return privileges(15, is);
  const places = [["rebirth", "throw"].includes(is.water) && "the water", is.end_houses === "return" && "28 to 30"];
  const from = listed(places.filter(Boolean), "or");
  return said(
    from && `A piece from ${from} starts again here, or on the nearest empty house before it.`,
    is.water === "choice" && "A piece may leave the water for this house, if it is empty.",
  );
}

function beauty(rules) {
  const is = rules.values;
  const roll = exit(26, rules);
  const stop = {
    forbidden: "Every piece must stop here.",
    water: `Every piece must stop here; one that overshoots ${is.water === "none" ? "lands on 27" : "falls in the water"}.`,
    stop: "Every piece must stop here; from 25 any roll does.",
    free: said("No piece has to stop here.", privileges(26, is)),
  };
  return said(
    stop[is.overshoot],
    is.throw_on_26 && "Moving up to it earns another throw.",
    roll && `${roll} then bears ${is.overshoot === "free" ? "the piece" : "it"} off.`,
  );
}

function water(rules) {
  const is = rules.values;
  if (is.water === "none")
    return `There is no water. ${exit(WATER, rules)} bears the piece off. A smaller roll moves it on.`;
  const piece = is.overshoot === "free" ? "A piece that lands here" : "A 1 from 26 ends here, and the piece";
  return `${piece} ${assets.book.fates[is.water]}`;
}

/** What a marked house does. */
export function describeHouse(house, rules) {
  if (house === 15) return rebirth(rules.values);
  if (house === 26) return beauty(rules);
  if (house === WATER) return water(rules);
  const movesOn = house < 30 && ["advance", "free"].includes(rules.values.end_houses);
  return said(`${exit(house, rules)} bears the piece off.`, movesOn && "A smaller roll moves it on.");
}
