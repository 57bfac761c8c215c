// The mode in which the chart, the move list and the board are stepped together.

import { element } from "../board/dom.js";
import { sceneAt } from "../board/scene.js";
import { Stepper } from "../board/stepper.js";
import { FEWEST_RATED, GRADES, points, TITLES, totalsOf } from "../engine/coach.js";
import { Refusal } from "../engine/engine.js";
import { capital, caption, percent } from "../engine/words.js";
import { Chart } from "./chart.js";
import { Exercise, findTheBest } from "./exercise.js";
import { explain, nameOf } from "./reasons.js";

const SCALE =
  `A point is 1% of win chance. ${GRADES.map(({ name, least }) => `${capital(name)}: ${points(least)} or more.`).join(" ")} ` +
  `The rating goes by the points lost in a choice, over ${FEWEST_RATED} or more: ` +
  `${TITLES.slice(0, -1)
    .map(({ name, most }) => `${name} up to ${points(most, 2)}`)
    .join(", ")}, then ${TITLES.at(-1).name}.`;

function totalsTable(rows, names) {
  const line = (tag, [first, ...cells]) =>
    element("tr", {}, element("th", {}, first), ...cells.map((words) => element(tag, {}, words)));
  const figures = (name, side) => {
    const { luck, error, choices, title } = totalsOf(rows, side);
    const rating = title ? `${title.name}, ${points(error / choices, 2)}` : "too few choices";
    return line("td", [name, `${luck < 0 ? "−" : "+"}${points(Math.abs(luck))}`, points(error), rating]);
  };
  return element(
    "table",
    { className: "totals" },
    line("th", ["Points", "Luck", "Errors", "Rating"]),
    ...names.map(figures),
  );
}

export class Review {
  /** The plies whose better move has been asked for. */
  revealed = new Set();

  /** @param {import("./shell.js").Shell} shell */
  static async open(shell, played) {
    const { play } = shell;
    if (!play.game.plies.length) throw new Refusal("There is nothing to review until a move is made.");
    const analysis = await shell.waitFor("Weighing every move…", play.analysis());
    if (analysis && shell.play === play) new Review(shell, analysis).stepper.go(played ?? 0);
  }

  /** @param {import("./shell.js").Shell} shell */
  constructor(shell, analysis) {
    const { rows, chances } = analysis;
    this.shell = shell;
    this.session = shell.play.session;
    this.rows = rows;
    this.chances = chances;
    /** The numbers of the people's graded plies. */
    this.slips = rows.flatMap(({ ply, grade }, index) => (grade && this.session.isPerson(ply.side) ? [index + 1] : []));
    this.stepper = new Stepper(shell.find(".steps"), rows.length, (at, isNext) =>
      shell.show(this, { event: isNext && !this.revealed.has(at) && rows[at - 1].ply, news: null }),
    );
    this.chart = new Chart(analysis, (played) => this.stepper.go(played));
    this.totals = totalsTable(rows, this.session.names);
  }

  /** @returns {import("./shell.js").View} */
  view() {
    const { rows } = this;
    const { game, names } = this.session;
    const { at } = this.stepper;
    const scene = sceneAt(game, at, names);
    const answer = this.revealed.has(at) && {
      position: scene.last.before,
      last: undefined,
      ranking: rows[at - 1].ranking,
    };
    this.chart.pointAt(at);
    return {
      tab: "review",
      phase: "review",
      scene: { ...scene, ...answer },
      status: caption(game, at, names),
      notice: at ? this.comment(at) : this.summary(),
      list: { plies: rows.map(({ ply }) => ply), names, rows, current: at },
      extras: [this.chart.element, this.totals],
    };
  }

  /** @returns {[string, () => any][]} */
  onward(at) {
    const next = this.slips.find((number) => number > at);
    return next ? [[at ? "Next mistake" : "First mistake", () => this.stepper.go(next)]] : [];
  }

  /** @returns {import("./shell.js").Notice} */
  summary() {
    const count = this.slips.length;
    const title = count ? `${count} ${count > 1 ? "moves" : "move"} to look at` : "No mistakes";
    const words = `${SCALE} ${this.shell.backend.caveat?.(this.session.game.rules) ?? ""}`.trim();
    return { title, words, buttons: this.onward(0) };
  }

  /** @returns {import("./shell.js").Notice} */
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
    const title = `${grade.name}: ${points(error)} points`;
    const best = ranking[0].ply;
    if (this.revealed.has(at)) {
      return { kind: grade.name, title, words: `Best was ${nameOf(best)}. ${explain(best, ply)}`, buttons };
    }
    const reveal = () => {
      this.revealed.add(at);
      this.stepper.go(at);
    };
    const words = `There was better than ${nameOf(ply)}. ${chance}`;
    return {
      kind: grade.name,
      title,
      words,
      buttons: [["Try again", () => this.retry(at)], ["Show best", reveal], ...buttons],
    };
  }

  retry(at) {
    const { ply, ranking } = this.rows[at - 1];
    const back = () => this.stepper.go(at);
    new Exercise(this.shell, {
      ...findTheBest(ranking),
      tab: "review",
      notice: {
        title: "Try again",
        words: `The game went ${nameOf(ply)}. Find a better move.`,
        buttons: [["Back to the review", back]],
      },
      onward: ["Back", back],
      extras: () => [this.chart.element, this.totals],
    });
  }
}
