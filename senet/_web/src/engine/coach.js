// What the coach makes of the judge's values: rankings, grades, a rating, and puzzles.

import { ask } from "./engine.js";
import { freshSeed, Game, writeRecord } from "./game.js";
import { capital } from "./words.js";

/**
 * @import { Ply, Position } from "./position.js"
 * @import { Rules } from "./rules.js"
 */

/**
 * @typedef {{ply: Ply, value: number}[]} Ranking best first; of equal moves, the rear one
 * @typedef {[string, number]} Question a position's text and a roll
 * @typedef {(rules: Rules, questions: Question[]) => Promise<(number | null)[][]>} Judge for each question, the
 *   values of its moves in their order, with null for any that it leaves out; for a roll of 0, the position's own
 *
 * @typedef {"blunder" | "mistake" | "inaccuracy" | ""} Grade
 * @typedef {{ply: Ply, ranking: Ranking, luck: number, error: number, isChoice: boolean, grade: Grade}} Row
 * @typedef {{luck: number, error: number, choices: number, rating: string}} Totals one side's. `error` has what a
 *   resignation gave away, and `rating` is empty after too few choices
 *
 * @typedef {object} Analysis
 * @property {number[]} chances light's, after each number of plies
 * @property {number} endValue light's at the end, which a resignation decides
 * @property {Row[]} rows
 * @property {Totals[]} totals
 */

/** How far a puzzle's answer is ahead of every other move. */
export const CLEAR_LEAD = 0.02;
const GAMES_SEARCHED = 40;

/** @param {number} error what a move gives away, in win chance */
export const gradeOf = (error) => /** @type {Grade} */ (ask("grade", error));

/** @param {number} value */
export const points = (value, digits = 1) => (100 * value).toFixed(digits);

/** What the grades and the ratings mean. */
export function describeScale() {
  /** @typedef {{name: string, limit: number}[]} Bands */
  const scale = /** @type {{grades: Bands, ratings: Bands, fewestRated: number}} */ (ask("review_scale"));
  const grades = scale.grades.map(({ name, limit }) => `${capital(name)}: ${points(limit)} or more.`);
  const ratings = scale.ratings.map(({ name, limit }) =>
    limit ? `${name} up to ${points(limit, 2)}` : `and ${name} above that`,
  );
  return (
    `A point is 1% of the chance to win. A move is graded by the points that it gives away. ${grades.join(" ")} ` +
    `A side that made ${scale.fewestRated} choices or more is rated by the points that it lost in an average choice: ` +
    `${ratings.join(", ")}.`
  );
}

/** @type {(ply: Ply) => Question} */
const questionOf = ({ before, roll }) => [before.text, roll];

/**
 * @param {Position} position
 * @param {number} roll
 * @param {(number | null)[]} values
 * @returns {Ranking} without the moves that the judge left out
 */
function ranked(position, roll, values) {
  const moves = position.moves(roll).flatMap((ply, index) => {
    const value = values[index];
    return value === null ? [] : [{ ply, value }];
  });
  return moves.sort((a, b) => b.value - a.value);
}

/**
 * @param {Judge} judge
 * @param {Position} position
 * @param {number} roll
 */
export async function rank(judge, position, roll) {
  const [values] = await judge(position.rules, [[position.text, roll]]);
  return ranked(position, roll, values);
}

/** @type {(ranking: Ranking, ply: Ply) => number | undefined} */
const valueIn = (ranking, { source }) => ranking.find(({ ply }) => ply.source === source)?.value;

/**
 * What a move gives away; undefined if the ranking lacks it.
 * @param {Ranking} ranking
 * @param {Ply} ply
 */
export function errorOf(ranking, ply) {
  const value = valueIn(ranking, ply);
  return value === undefined ? value : ranking[0].value - value;
}

/**
 * Weighs every throw and move of the game as it now stands, by the sums of `senet.review`.
 * @param {Judge} judge
 * @param {Game} game
 * @returns {Promise<Analysis>}
 */
export async function analyse(judge, game) {
  const [plies, record] = [[...game.plies], writeRecord(game)];
  const chosen = plies.map((_, index) => game.wasChosen(index));
  const [[start], ...values] = await judge(game.rules, [[game.start.text, 0], ...plies.map(questionOf)]);
  const rankings = plies.map(({ before, roll }, index) => ranked(before, roll, values[index]));
  const verdicts = rankings.flatMap((ranking, index) => [ranking[0].value, valueIn(ranking, plies[index])]);
  /** @typedef {{luck: number, error: number, lightValue: number, grade: Grade}} ReviewedPly */
  const review = /** @type {{startValue: number, endValue: number, plies: ReviewedPly[], totals: Totals[]}} */ (
    ask("review", record, Number(start), Float64Array.from(verdicts, Number))
  );
  return {
    chances: [review.startValue, ...review.plies.map(({ lightValue }) => lightValue)],
    endValue: review.endValue,
    rows: review.plies.map((sums, i) => ({ ...sums, ply: plies[i], ranking: rankings[i], isChoice: chosen[i] })),
    totals: review.totals,
  };
}

/** @param {Ranking} ranking */
export const isClear = ([best, next]) => best.value - next.value >= CLEAR_LEAD;

/**
 * A choice from a game of random moves, in which one move is clearly best; undefined if none turns up.
 * @param {Judge} judge
 * @param {Rules} rules
 * @returns {Promise<Ranking | undefined>}
 */
export async function findPuzzle(judge, rules) {
  /** @type {<T>(things: T[]) => T} */
  const anyOf = (things) => things[Math.floor(Math.random() * things.length)];
  for (let tried = 0; tried < GAMES_SEARCHED; tried++) {
    const game = new Game(rules, { seed: freshSeed(), maxPlies: 160 });
    while (!game.outcome) game.play(anyOf(game.moves).source);
    const choices = game.plies.filter((ply) => ply.isChoice);
    const values = await judge(rules, choices.map(questionOf));
    const puzzles = choices
      .map(({ before, roll }, index) => ranked(before, roll, values[index]))
      // Keeping out of the water is no puzzle, and nor is a game that is as good as over.
      .filter((ranking) => isClear(ranking) && !ranking[1].ply.isWater && Math.abs(ranking[0].value - 0.5) < 0.4);
    const wide = puzzles.filter((ranking) => ranking.length > 2);
    if (puzzles.length) return anyOf(wide.length ? wide : puzzles);
  }
}
