// What the coach makes of the judge's values: rankings, grades, a rating, and puzzles.

import { freshSeed, Game } from "./game.js";
import { LIGHT } from "./position.js";

/**
 * @typedef {import("./position.js").Ply} Ply
 * @typedef {{ply: Ply, value: number}[]} Ranking best first; of equal moves, the rear one
 * @typedef {(rules: any, questions: [string, number][]) => Promise<number[][]>} Judge for each position and roll,
 *   the values of its moves in their order; for a roll of 0, the position's own
 */

/** The least that a move of each grade gives away, in win chance. */
export const GRADES = [
  { name: "blunder", least: 0.03 },
  { name: "mistake", least: 0.015 },
  { name: "inaccuracy", least: 0.005 },
];

/** The most that a player of each title gives away in a choice, on average. */
export const TITLES = [
  { name: "Pharaoh", most: 0.0004 },
  { name: "Vizier", most: 0.0012 },
  { name: "Scribe", most: 0.0022 },
  { name: "Apprentice", most: 0.0032 },
  { name: "Novice", most: Number.POSITIVE_INFINITY },
];
export const FEWEST_RATED = 10;

/** How far a puzzle's answer is ahead of every other move. */
export const CLEAR_LEAD = 0.02;
const GAMES_SEARCHED = 40;

export const gradeOf = (error) => GRADES.find(({ least }) => error >= least);
export const points = (value, digits = 1) => (100 * value).toFixed(digits);

/** @returns {Ranking} Without the moves that the judge left out. */
function ranked(position, roll, values) {
  const moves = position.moves(roll).map((ply, index) => ({ ply, value: values[index] }));
  return moves.filter(({ value }) => value !== null).sort((a, b) => b.value - a.value);
}

/** @param {Judge} judge */
export async function rank(judge, position, roll) {
  const [values] = await judge(position.rules, [[position.text, roll]]);
  return ranked(position, roll, values);
}

/**
 * What a move gives away; undefined if the ranking lacks it.
 * @param {Ranking} ranking
 */
export function errorOf(ranking, { source }) {
  const found = ranking.find(({ ply }) => ply.source === source);
  return found && ranking[0].value - found.value;
}

/**
 * Weighs every throw and move, as `senet.review` does. `chances[n]` is light's after n plies.
 * @param {Judge} judge
 * @param {Game} game
 */
export async function analyse(judge, game) {
  const plies = [...game.plies];
  const chosen = plies.map((_, index) => game.wasChosen(index));
  const forLight = (side, value) => (side === LIGHT ? value : 1 - value);
  const [[start], ...values] = await judge(game.rules, [
    [game.start.text, 0],
    ...plies.map(({ before, roll }) => /** @type {[string, number]} */ ([before.text, roll])),
  ]);
  const chances = [forLight(game.start.turn, start)];
  const rows = plies.map((ply, index) => {
    const ranking = ranked(ply.before, ply.roll, values[index]);
    const [best, lost] = [ranking[0].value, errorOf(ranking, ply)];
    const luck = best - forLight(ply.side, chances[index]);
    chances.push(forLight(ply.side, best - lost));
    const error = chosen[index] ? lost : 0;
    return { ply, ranking, luck, error, isChoice: chosen[index], grade: gradeOf(error) };
  });
  return { chances, rows };
}

/** One side's sums, and its title if it made enough choices to earn one. */
export function totalsOf(rows, side) {
  const own = rows.filter(({ ply }) => ply.side === side);
  const sum = (name) => own.reduce((total, row) => total + row[name], 0);
  const [luck, error, choices] = ["luck", "error", "isChoice"].map(sum);
  const title = choices >= FEWEST_RATED ? TITLES.find(({ most }) => error / choices <= most) : undefined;
  return { luck, error, choices, title };
}

/** @param {Ranking} ranking */
export const isClear = ([best, next]) => best.value - next.value >= CLEAR_LEAD;

/**
 * A choice from a game of chance moves, in which one move is clearly best; undefined if none turns up.
 * @param {Judge} judge
 * @returns {Promise<Ranking | undefined>}
 */
export async function findPuzzle(judge, rules) {
  const anyOf = (things) => things[Math.floor(Math.random() * things.length)];
  for (let tried = 0; tried < GAMES_SEARCHED; tried++) {
    const game = new Game(rules, { seed: freshSeed(), maxPlies: 160 });
    while (!game.outcome) game.play(anyOf(game.moves).source);
    const choices = game.plies.filter((ply) => ply.isChoice);
    const values = await judge(
      rules,
      choices.map(({ before, roll }) => [before.text, roll]),
    );
    const puzzles = choices
      .map(({ before, roll }, index) => ranked(before, roll, values[index]))
      // Keeping out of the water is no puzzle, and nor is a game that is as good as over.
      .filter((ranking) => isClear(ranking) && !ranking[1].ply.isWater && Math.abs(ranking[0].value - 0.5) < 0.4);
    const wide = puzzles.filter((ranking) => ranking.length > 2);
    if (puzzles.length) return anyOf(wide.length ? wide : puzzles);
  }
}
