// A position and what is marked on it. The engine says which fragments it has, and Python has drawn them all.

import { assets } from "../engine/assets.js";
import { ask, askText } from "../engine/engine.js";
import { OFF } from "../engine/position.js";
import { tenths } from "../engine/words.js";

/**
 * @import { Ply, Position } from "../engine/position.js"
 * @import { Rules } from "../engine/rules.js"
 * @typedef {[number, number]} Point in the picture's own units
 *
 * @typedef {object} Scene
 * @property {Position} position
 * @property {string[]} names
 * @property {number} [roll]
 * @property {number | null} [faces] how the sticks fell, if that is known
 * @property {Ply} [last]
 * @property {Ply[]} [moves] those on offer: every legal one, or none
 * @property {number[]} [threats] the sides to mark, as with the next two
 * @property {number[]} [protected]
 * @property {number[]} [walls]
 * @property {{ply: Ply, value: number}[]} [ranking] best first
 */

const SLOTS_IN_A_WELL = 10;

/** @param {string} words */
const escaped = (words) => words.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @type {(template: string, texts: Record<string, string>) => string} */
const filled = (template, texts) => template.replace(/\{(\w+)\}/g, (_, hole) => texts[hole]);

/**
 * The picture's fragments from the bottom up, and its text alternative.
 * @param {Scene} scene
 */
export function composed(scene) {
  const { position, names, roll = 0, faces, last, moves = [], ranking = [] } = scene;
  const { rules } = position;
  /** @param {number} side */
  const marks = (side) =>
    [scene.threats, scene.protected, scene.walls].reduce(
      (bits, sides, i) => bits | (sides?.includes(side) ? 1 << i : 0),
      0,
    );
  const { layers, description } = /** @type {{layers: string, description: string}} */ (
    ask(
      "scene",
      ...[rules.fields, position.text, Int16Array.from(assets.layouts[rules.values.pieces]), ...names],
      ...[roll, faces ?? -1, marks(0), marks(1)],
      ...(last ? [last.before.text, last.roll, last.source] : ["", 0, 0]),
      moves.length > 0,
      ranking.map(({ ply, value }) => `${ply.source} ${tenths(value)}`).join(" "),
    )
  );
  const [light, dark] = names.map((name) => escaped(askText("shorten", name)));
  const lines = layers
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  return {
    layers: lines.map(([key, first, second]) => filled(assets.fragments[key], { 0: first, 1: second, light, dark })),
    description,
  };
}

/** @param {Scene} scene */
export function svgOf(scene) {
  const { layers, description } = composed(scene);
  return `${filled(assets.openingTag, { 0: escaped(description) })}${layers.join("")}</svg>`;
}

/**
 * A marked house as a small picture of its own.
 * @type {(house: number, rules: Rules) => string}
 */
export const iconOf = (house, rules) => assets.fragments[`icon ${house} ${Number(rules.values.water !== "none")}`];

/**
 * The place of one slot of a well, as csrc/engine/picture/routes.h numbers it.
 * @type {(side: number, slot: number) => number}
 */
export const slotInWell = (side, slot) => OFF + side * SLOTS_IN_A_WELL + slot;

/**
 * The middle of a piece on a house, or in a slot of a well.
 * @param {number} place
 * @param {Rules} rules
 * @returns {Point}
 */
export function middle(place, rules) {
  const layout = assets.layouts[rules.values.pieces];
  return [layout[2 * place] / 10, layout[2 * place + 1] / 10];
}

/**
 * How a ply's pieces came, house by house: a group for those of the move, and one for those that it sent away.
 * @param {Ply} ply
 */
export function motions({ before: { rules, text }, roll, source }) {
  const groups = /** @type {number[][][]} */ (ask("motions", rules.fields, text, roll, source));
  return groups.map((routes) => routes.map((places) => places.map((place) => middle(place, rules))));
}

/**
 * The scene after `played` plies of a game.
 * @param {import("../engine/game.js").Game} game
 * @param {number} played
 * @param {string[]} names
 * @returns {Scene}
 */
export function sceneAt(game, played, names) {
  const last = game.plies[played - 1];
  return { position: game.positionAt(played), names, last, roll: last?.roll, faces: last && game.faces(played - 1) };
}
