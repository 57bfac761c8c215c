// A position and what is marked on it, put together from the fragments that Python drew.

import { assets } from "../engine/assets.js";
import { WATER } from "../engine/position.js";
import { markedHouses } from "../engine/rulebook.js";
import { describeMove, describePosition, percent, swims } from "../engine/words.js";
import { middle, routeOf, routesOfOthers } from "./routes.js";

/**
 * @typedef {import("../engine/position.js").Ply} Ply
 * @typedef {any} Art
 * @typedef {number[]} Point
 * @typedef {object} Scene
 * @property {import("../engine/position.js").Position} position
 * @property {string[]} names
 * @property {number} [roll]
 * @property {number | null} [faces] how the sticks fell, if that is known
 * @property {Ply} [last]
 * @property {Ply[]} [moves] those on offer
 * @property {number[]} [threats] the sides to mark, as with the next two
 * @property {number[]} [guarded]
 * @property {number[]} [walls]
 * @property {{ply: Ply, value: number}[]} [ranking] best first
 */

const THREATENED = { swap: "Can be swapped", hit: "Can be hit", capture: "Can be captured" };

const escaped = (words) => words.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const marked = (scene, mark) => (scene[mark] ?? []).flatMap((side) => scene.position.sides[side][mark]);

/** The fragments that depend on which houses bear a sign. */
const markingOf = (rules) => assets.art.markings[`${markedHouses(rules)} ${rules.values.water !== "none"}`];

export const iconOf = (house, rules) => markingOf(rules).icons[house];

function toward(start, end, distance) {
  const [x, y, toX, toY] = [...start, ...end];
  const share = distance / Math.hypot(toX - x, toY - y);
  return [x + (toX - x) * share, y + (toY - y) * share];
}

/** The paths of a bowed arrow's shaft and head, which stop short of the pieces. */
function arc(start, end) {
  const length = Math.hypot(end[0] - start[0], end[1] - start[1]);
  const [across, down] = [(end[0] - start[0]) / length, (end[1] - start[1]) / length];
  const isFall = end === middle(WATER) && across < 0; // from the last houses, under the move that led there
  const bow = Math.min(18 + length / 16, 34) * Math.sign(across || down) * (isFall ? -1.5 : 1);
  const bend = [(start[0] + end[0]) / 2 + down * bow, (start[1] + end[1]) / 2 - across * bow];
  const [tail, tip] = [toward(start, bend, 17), toward(end, bend, 17)];
  const [x, y] = toward(tip, bend, 10);
  const [dx, dy] = [(tip[1] - y) / 2, (x - tip[0]) / 2];
  const at = (point) => point.map((part) => part.toFixed(1)).join(" ");
  return [`M${at(tail)}Q${at(bend)} ${at([x, y])}`, `M${at(tip)}L${at([x + dx, y + dy])}L${at([x - dx, y - dy])}z`];
}

function arrow(route, kind) {
  const arcs = route.slice(1).map((end, index) => arc(route[index], end));
  const [shafts, heads] = [0, 1].map((part) => arcs.map((paths) => paths[part]).join(""));
  return fill(assets.art.arrows[kind], { shafts, heads });
}

function arrowOf(ply, kind) {
  if (!ply.isPass) return arrow(routeOf(ply), kind);
  return ply.isChoice ? assets.art.loops[kind] : "";
}

function ring(source, [x, y], signs) {
  const onSign = signs.some((house) => `${middle(house)}` === `${[x, y]}`);
  return fill(assets.art.rings[y > assets.art.boxHeight ? "well" : onSign ? "sign" : "tile"], { source, x, y });
}

/** @param {Scene} scene */
function dice({ position: { rules }, roll, faces }) {
  if (rules.hasDie) return assets.art.die[roll || 0];
  return assets.art.sticks[roll ? `${faces ?? rules.rollOfFaces.indexOf(roll)} ${roll}` : ""];
}

function pieces({ position, names }, side) {
  const { art } = assets;
  const { houses, home, lost, isFrozen } = position.sides[side];
  const well = art.wells[side][position.rules.values.pieces];
  const name = [...names[side]].length > 18 ? `${[...names[side]].slice(0, 17).join("")}…` : names[side];
  return [
    name ? fill(art.names[side], { name: escaped(name) }) : art.ornaments[side],
    ...well.slice(home, well.length - lost).map((place) => place.empty),
    ...well.slice(0, home).map((place) => place.home),
    ...well.slice(well.length - lost).map((place) => place.lost),
    ...houses.map((house) =>
      house === WATER && swims(position, side) ? art.swimmers[side] : art.pieces[side][Number(isFrozen)][house],
    ),
  ];
}

const label = (house, kind, drawn) => fill(assets.art.labels[house], { kind, drawn });

/** Each value under its piece; for one that may stay in the water, under where it ends. */
function values(ranking) {
  const mayStay = ranking.some(({ ply }) => ply.isPass);
  return ranking.map(({ ply, value }, place) => {
    const { ground, ink } = assets.art.valueColours[Number(place === 0)];
    const drawn = fill(assets.art.values[Math.round(1000 * value)], { ground, ink });
    return label(mayStay ? ply.target || WATER : ply.source, "value", drawn);
  });
}

/**
 * The picture's fragments, from the bottom up.
 * @param {Scene} scene
 */
export function layers(scene) {
  const { art } = assets;
  const { position, last, moves = [], ranking = [] } = scene;
  const [signs, marking] = [markedHouses(position.rules), markingOf(position.rules)];
  const occupied = position.sides.flatMap(({ houses }) => houses);
  const movable = moves.filter((ply) => !ply.isPass);
  return [
    marking.box,
    ...(last ? [last.source, last.target].map((house) => art.tints[house] ?? "") : []),
    ...signs.map((house) => marking.signs[house][Number(occupied.includes(house))]),
    ...marked(scene, "walls").map((house) => art.walls[house]),
    ...movable.map((ply) => art.glows[ply.source]),
    ...movable.flatMap((ply) =>
      routeOf(ply)
        .slice(1)
        .map((stop) => ring(ply.source, stop, signs)),
    ),
    marking.numbers,
    ...(position.isDrawn ? [0, 1] : [position.turn]).map((side) => art.turns[side][Number(position.isOver)]),
    dice(scene),
    ...pieces(scene, 0),
    ...pieces(scene, 1),
    ...(last ? [...routesOfOthers(last).map((route) => arrow(route, "sent")), arrowOf(last, "last")] : []),
    ...ranking.slice(0, 1).map(({ ply }) => arrowOf(ply, "best")),
    ...marked(scene, "guarded").map((house) => art.shields[house]),
    ...marked(scene, "threats").map(([house, odds]) => label(house, "threat", art.threats[odds])),
    ...values(ranking),
  ];
}

/**
 * The text alternative.
 * @param {Scene} scene
 */
function describeScene(scene) {
  const { position, roll, last, moves = [], ranking = [] } = scene;
  const lists = {
    "Last move": last ? [describeMove(last)] : [],
    "Legal moves": moves.map((ply) => ply.text),
    [THREATENED[position.rules.hitName]]: marked(scene, "threats").map(([at, odds]) => `${at} (${percent(odds / 16)})`),
    Protected: marked(scene, "guarded"),
    "In a wall": marked(scene, "walls"),
    "Best first": ranking.map(({ ply, value }) => `${ply.text} (${(100 * value).toFixed(1)}%)`),
  };
  return [
    describePosition(position, scene.names),
    ...(roll ? [`The ${position.rules.hasDie ? "die shows" : "sticks show"} ${roll}.`] : []),
    ...Object.entries(lists).flatMap(([title, items]) => (items.length ? [`${title}: ${items.join(", ")}.`] : [])),
  ].join(" ");
}

/** @param {Scene} scene */
export const svgOf = (scene) =>
  `${fill(assets.art.tag, { label: escaped(describeScene(scene)) })}${layers(scene).join("")}</svg>`;

/**
 * The scene after `played` plies of a game.
 * @returns {Scene}
 */
export function sceneAt(game, played, names) {
  const last = game.plies[played - 1];
  return { position: game.positionAt(played), names, last, roll: last?.roll, faces: last && game.faces(played - 1) };
}
