// The mode in which the chart, the move list and the board are stepped together.

import { element, find } from "../board/dom.js";
import { sceneAt } from "../board/scene.js";
import { Stepper } from "../board/stepper.js";
import { nameOf, whyBetter } from "../engine/analysis.js";
import { describeScale, points } from "../engine/coach.js";
import { Refusal } from "../engine/engine.js";
import { HUMAN } from "../engine/session.js";
import { capital, caption, percent } from "../engine/words.js";
import { Chart } from "./chart.js";
import { Exercise, findTheBest } from "./exercise.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Button, Notice, Session, View } from "./state.js"
 * @import { Analysis } from "../engine/coach.js"
 */

function gradingNote() {
  const summary = element("summary", {}, "How moves are graded");
  return element("details", { className: "grading" }, summary, element("p", {}, describeScale()));
}

/**
 * A side's rating and the points that it lost in a choice; empty if it made too few.
 * @param {Analysis} analysis
 * @param {number} side
 */
function ratingOf(analysis, side) {
  const { error, choices, rating } = analysis.totals[side];
  return rating && `${rating}, ${points(error / choices, 2)}`;
}

/**
 * The rating of the person, or of both people.
 * @param {Analysis} analysis
 * @param {Session} session
 */
export function ratingsOf(analysis, session) {
  if (session.opponent !== HUMAN) return ratingOf(analysis, session.side);
  const ratings = session.names.map((name, side) => [name, ratingOf(analysis, side)]);
  return ratings.flatMap(([name, rating]) => (rating ? `${name}, ${rating}` : [])).join("; ");
}

/**
 * @param {Analysis} analysis
 * @param {string[]} names
 */
function totalsTable(analysis, names) {
  /** @type {(tag: "th" | "td", words: string[]) => HTMLElement} */
  const line = (tag, [first, ...cells]) =>
    element("tr", {}, element("th", {}, first), ...cells.map((words) => element(tag, {}, words)));
  const figures = names.map((name, side) => {
    const { luck, error } = analysis.totals[side];
    const rating = ratingOf(analysis, side) || "too few choices";
    return line("td", [name, `${luck < 0 ? "−" : "+"}${points(Math.abs(luck))}`, points(error), rating]);
  });
  return element("table", { className: "totals" }, line("th", ["Points", "Luck", "Errors", "Rating"]), ...figures);
}

export class Review {
  /** @type {Map<number, string>} By a ply's number, why the best move was better, once that has been asked for. */
  revealed = new Map();

  /**
   * @param {Shell} shell
   * @param {number} played
   */
  static async open(shell, played) {
    const { play } = shell.state;
    if (!play.game.plies.length) throw new Refusal("There is nothing to review until a move is made.");
    const analysis = await shell.waitFor("Weighing every move…", play.analysis());
    if (analysis && shell.state.play === play) new Review(shell, analysis).stepper.go(played);
  }

  /**
   * @param {Shell} shell
   * @param {Analysis} analysis
   */
  constructor(shell, analysis) {
    const { rows, chances } = analysis;
    const { session } = shell;
    this.shell = shell;
    this.session = session;
    this.rows = rows;
    this.chances = chances;
    /** What a resignation gave away. */
    this.resigned = Math.abs(analysis.endValue - chances[rows.length]);
    this.grades = rows.map(({ grade }) => grade);
    /** The numbers of the people's graded plies. */
    this.mistakes = rows.flatMap(({ ply, grade }, index) => (grade && session.isPerson(ply.side) ? [index + 1] : []));
    /** @type {Stepper} */
    this.stepper = new Stepper(find(shell.root, ".steps"), rows.length, (at, isNext) =>
      shell.show(this, { happening: isNext && !this.revealed.has(at) ? rows[at - 1].ply : undefined, news: null }),
    );
    this.chart = new Chart(chances, this.grades, (played) => this.stepper.go(played));
    /** As it was when the game was weighed. */
    this.caveat = shell.backend.caveat(session.game.rules);
    this.extras = [this.chart.element, totalsTable(analysis, session.names), gradingNote()];
  }

  judgeAfresh() {
    return Review.open(this.shell, this.stepper.at);
  }

  /** @returns {View} */
  view() {
    const { rows } = this;
    const { game, names } = this.session;
    const { at } = this.stepper;
    const scene = sceneAt(game, at, names);
    const row = this.revealed.has(at) ? rows[at - 1] : undefined;
    this.chart.pointAt(at);
    return {
      tab: "review",
      phase: "review",
      scene: row ? { ...scene, position: row.ply.before, last: undefined, ranking: row.ranking } : scene,
      rollInHand: row?.ply.roll ?? 0,
      status: caption(game, at, names),
      notice: at ? this.comment(at) : this.summary(),
      list: {
        plies: rows.map(({ ply }) => ply),
        names,
        grades: this.grades,
        current: at,
        onPick: (number) => this.stepper.go(number),
      },
      extras: this.extras,
    };
  }

  /**
   * @param {number} at
   * @returns {Button[]}
   */
  onward(at) {
    const next = this.mistakes.find((number) => number > at);
    return next ? [[at ? "Next mistake" : "First mistake", () => this.stepper.go(next)]] : [];
  }

  /** @returns {Notice} */
  summary() {
    const { rows, mistakes, session } = this;
    const resigned = this.resigned ? `Resigning gave away ${points(this.resigned)} points.` : "";
    const remarks = `${resigned} ${this.caveat}`.trim();
    if (!mistakes.length) return { title: "No mistakes", words: `No move gave away much. ${remarks}`.trim() };
    const errorAt = (/** @type {number} */ number) => rows[number - 1].error;
    const worst = mistakes.reduce((a, b) => (errorAt(b) > errorAt(a) ? b : a));
    const total = points(mistakes.reduce((sum, number) => sum + errorAt(number), 0));
    const { ply } = rows[worst - 1];
    const move = `${session.opponent === HUMAN ? `${session.names[ply.side]}'s ` : ""}move ${worst} (${nameOf(ply)})`;
    if (mistakes.length === 1) {
      const words = `${capital(move)} gave away ${total} points of win chance. ${remarks}`.trim();
      return { title: "1 move to look at", words, buttons: [["Go to it", () => this.stepper.go(worst)]] };
    }
    const words = `Together they gave away ${total} points of win chance. The worst was ${move}, which cost ${points(errorAt(worst))}.`;
    return {
      title: `${mistakes.length} moves to look at`,
      words: `${words} ${remarks}`.trim(),
      buttons: [["Worst mistake", () => this.stepper.go(worst)], ...this.onward(0)],
    };
  }

  /**
   * @param {number} at
   * @returns {Notice}
   */
  comment(at) {
    const { ply, ranking, luck, error, grade, isChoice } = this.rows[at - 1];
    const chance = `Light's chance to win is now ${percent(this.chances[at])}.`;
    const buttons = this.onward(at);
    if (!grade) {
      const title = !isChoice ? "No choice" : error ? "A good move" : "The best move";
      return {
        title,
        words: `The throw ${luck < 0 ? "cost" : "gained"} ${points(Math.abs(luck))} points. ${chance}`,
        buttons,
      };
    }
    const title = `${grade}: ${points(error)} points`;
    const best = ranking[0].ply;
    if (this.revealed.has(at)) {
      return { kind: grade, title, words: `Best was ${nameOf(best)}.\n${this.revealed.get(at)}`, buttons };
    }
    const reveal = async () => {
      this.revealed.set(at, (await whyBetter(this.shell.backend, best, ply)).words);
      if (this.shell.state.mode === this && this.stepper.at === at) this.stepper.go(at);
    };
    const words = `There was a better move than ${nameOf(ply)}. ${chance}`;
    return {
      kind: grade,
      title,
      words,
      buttons: [["Try again", () => this.retry(at)], ["Show best", reveal], ...buttons],
    };
  }

  /** @param {number} at */
  retry(at) {
    const { ply, ranking } = this.rows[at - 1];
    const back = () => this.stepper.go(at);
    new Exercise(this.shell, {
      ...findTheBest(this.shell.backend, ranking),
      tab: "review",
      notice: {
        title: "Try again",
        words: `The move in the game was ${nameOf(ply)}. Find a better one.`,
        buttons: [["Back to the review", back]],
      },
      onward: ["Back", back],
      extras: () => this.extras,
    });
  }
}
