// Puzzles: from the engine, and from the person's own mistakes.

import { button, element } from "../board/dom.js";
import { CLEAR_LEAD, findPuzzle, points, rank } from "../engine/coach.js";
import { Refusal } from "../engine/engine.js";
import { Position } from "../engine/position.js";
import { Rules } from "../engine/rules.js";
import { Exercise, findTheBest } from "./exercise.js";

/** @import { Action, Notice } from "./state.js" */

const MOST_KEPT = 1000;

export class Puzzles {
  solved = 0;
  tried = 0;

  /** @param {import("./shell.js").Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.backend = shell.backend;
  }

  /**
   * Each is `rules|position|roll`, the oldest first.
   * @param {string[]} mistakes
   */
  set mistakes(mistakes) {
    this.backend.mistakes = [...new Set(mistakes)].slice(-MOST_KEPT);
  }

  get mistakes() {
    return this.backend.mistakes;
  }

  /**
   * Keeps the mistakes and blunders among the rows of an analysis.
   * @param {import("../engine/coach.js").Row[]} rows
   */
  remember(rows) {
    const plies = rows.filter(({ grade }) => grade === "mistake" || grade === "blunder").map(({ ply }) => ply);
    this.mistakes = [
      ...this.mistakes,
      ...plies.map(({ before, roll }) => `${before.rules.text}|${before.text}|${roll}`),
    ];
  }

  async next() {
    const { rules } = this.shell.session.game;
    const search = findPuzzle(this.backend.judge, rules).then((ranking) => ranking ?? null);
    const ranking = await this.shell.waitFor("Looking for a puzzle…", search);
    if (ranking === null) throw new Refusal("No clear puzzle turned up under these rules.");
    const words = `One move is at least ${points(CLEAR_LEAD, 0)} points of win chance better than any other. Which?`;
    if (ranking) this.pose(ranking, { title: "A puzzle", words }, () => this.next());
  }

  /** The oldest mistake. It is forgotten once it is put right at the first try, and otherwise comes round again. */
  async nextOwn() {
    const [mistake, ...others] = this.mistakes;
    if (!mistake) {
      const words = "You have no mistakes to try again. They are collected when you finish or review a game.";
      return this.shell.tell({ title: "Your mistakes", words, buttons: [["A fresh puzzle", () => this.next()]] });
    }
    this.mistakes = others;
    const [rules, text, roll] = mistake.split("|");
    const position = Position.parse(Rules.parse(rules), text ?? "");
    if (position.isOver || !position.rules.rolls.includes(+roll) || position.moves(+roll).length < 2) {
      throw new Refusal("A stored puzzle was damaged, and is left out.");
    }
    this.mistakes = [...others, mistake];
    const ranking = await this.shell.waitFor("Setting it up…", rank(this.backend.judge, position, +roll));
    const notice = {
      title: "From your own game",
      words: `You went wrong here, under the rules ${rules}. What is best?`,
    };
    if (ranking) this.pose(ranking, notice, () => this.nextOwn(), mistake);
  }

  /**
   * @param {import("../engine/coach.js").Ranking} ranking
   * @param {Notice} notice
   * @param {Action} next
   */
  pose(ranking, notice, next, mistake = "") {
    /** @param {boolean} isAtOnce */
    const onDone = (isAtOnce) => {
      this.tried += 1;
      this.solved += Number(isAtOnce);
      if (isAtOnce) this.mistakes = this.mistakes.filter((kept) => kept !== mistake);
    };
    const extras = () => this.extras();
    new Exercise(this.shell, {
      ...findTheBest(this.backend, ranking),
      tab: "puzzles",
      notice,
      onward: ["Next", next],
      onDone,
      extras,
    });
  }

  extras() {
    /** @type {(words: string, act: Action) => HTMLElement} */
    const choice = (words, act) => button(words, () => this.shell.attempt(act));
    return [
      element(
        "p",
        { className: "score" },
        element("b", {}, `${this.solved} of ${this.tried}`),
        " solved at the first try",
      ),
      element(
        "div",
        { className: "buttons" },
        choice("A fresh puzzle", () => this.next()),
        choice(`My mistakes (${this.mistakes.length})`, () => this.nextOwn()),
      ),
    ];
  }
}
