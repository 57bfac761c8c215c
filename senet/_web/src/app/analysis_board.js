// The mode in which any position is studied: the chance to win, the best move for every roll, and a line of play.

import { button, element } from "../board/dom.js";
import { hintFor, rollOut } from "../engine/analysis.js";
import { rank } from "../engine/coach.js";
import { freshSeed, Game } from "../engine/game.js";
import { Session } from "../engine/session.js";
import { capital, describeMove, describePly, percent, SIDE_NAMES, tenths } from "../engine/words.js";
import { PositionEditor } from "./position_editor.js";

/**
 * @import { Rollout } from "../engine/analysis.js"
 * @import { Ranking } from "../engine/coach.js"
 * @import { Shell } from "./shell.js"
 * @import { Change, Notice, Ply, Position, Rules, View } from "./state.js"
 */

/** @type {(rules: Rules, roll: number) => number} */
const chanceOf = ({ rollOfFaces }, roll) => rollOfFaces.filter((each) => each === roll).length / rollOfFaces.length;

/** @param {Rollout | undefined} rollout */
function rolloutTable(rollout) {
  if (!rollout) return [];
  /** @type {(tag: "th" | "td", words: string[]) => HTMLElement} */
  const line = (tag, [first, ...cells]) =>
    element("tr", {}, element("th", {}, first), ...cells.map((words) => element(tag, {}, words)));
  const rows = rollout.rows.map(({ ply, value, low, high }) =>
    line("td", [
      ply ? capital(describeMove(ply)) : "Any roll",
      tenths(value),
      `${(100 * low).toFixed(1)}–${tenths(high)}`,
    ]),
  );
  const heading = line("th", [`${rollout.games} games`, "Wins", "95% interval"]);
  return [element("table", { className: "totals rollout" }, heading, ...rows)];
}

export class AnalysisBoard {
  /** @type {Ply[]} The line, of which the first `played` plies are on the board. */
  #line = [];
  #played = 0;
  /** The roll whose moves are on show, or 0. */
  #roll = 0;
  /** @type {Map<string, Map<number, Ranking>>} By a position's text, the ranking for each roll. */
  #judged = new Map();
  /** @type {{hint?: string, table?: HTMLElement, isRollingOut?: boolean, rollout?: Rollout}} Of the position and roll on show. */
  #found = {};

  /**
   * @param {Shell} shell
   * @param {Position} start
   */
  constructor(shell, start) {
    this.shell = shell;
    this.start = start;
  }

  /**
   * @param {Shell} shell
   * @param {Position} position
   */
  static open(shell, position, roll = 0) {
    new AnalysisBoard(shell, position).#go(0, roll);
  }

  get #position() {
    return this.#played ? this.#line[this.#played - 1].after : this.start;
  }

  /**
   * @param {number} played
   * @param {Change} change
   */
  #go(played, roll = 0, change = {}) {
    this.#played = played;
    this.#roll = roll;
    this.#found = {};
    this.shell.show(this, { news: null, ...change });
    if (!this.#position.isOver) this.shell.attempt(() => this.#judge());
  }

  judgeAfresh() {
    this.#judged.clear();
    this.#go(this.#played, this.#roll);
  }

  /**
   * Draws what has been found. False if the board has moved on since it was asked for.
   * @param {object} found
   */
  #redrawFor(found) {
    const isWanted = found === this.#found && this.shell.state.mode === this;
    if (isWanted) this.shell.draw();
    return isWanted;
  }

  async #judge() {
    const [position, roll, found, { backend }] = [this.#position, this.#roll, this.#found, this.shell];
    const rankAll = () =>
      position.rules.rolls.map(
        async (each) => /** @type {const} */ ([each, await rank(backend.judge, position, each)]),
      );
    const rankings = this.#judged.get(position.text) ?? new Map(await Promise.all(rankAll()));
    const ranking = rankings.get(roll);
    this.#judged.set(position.text, rankings);
    found.hint = ranking && (await hintFor(backend, ranking));
    found.table = this.#rollsTable(rankings);
    this.#redrawFor(found);
  }

  async #rollOut() {
    const found = this.#found;
    found.isRollingOut = true;
    this.shell.draw();
    try {
      for await (found.rollout of rollOut(this.shell.backend, this.#position, this.#roll)) {
        if (!this.#redrawFor(found)) break;
      }
    } finally {
      found.isRollingOut = false;
      this.#redrawFor(found);
    }
  }

  /**
   * A ply that leaves the line replaces the rest of it.
   * @param {Ply} ply
   */
  #play(ply) {
    if (this.#line[this.#played] !== ply) this.#line = [...this.#line.slice(0, this.#played), ply];
    this.#go(this.#played + 1, 0, { happening: ply });
  }

  #throw() {
    const { rollOfFaces } = this.#position.rules;
    this.#go(this.#played, rollOfFaces[Math.floor(Math.random() * rollOfFaces.length)], { happening: "throw" });
  }

  /** Starts a game here, in which the person has the side to throw. */
  #playOn() {
    const [position, roll] = [this.#position, this.#roll];
    const game = new Game(position.rules, { position, seed: freshSeed(), script: roll ? [roll] : [] });
    const session = new Session(game, this.shell.opponentFor(position.rules), position.turn);
    session.isThrown = roll > 0;
    this.shell.replace(session);
  }

  /** @returns {View} */
  view() {
    const [position, roll, played, line] = [this.#position, this.#roll, this.#played, this.#line];
    const rankings = this.#judged.get(position.text);
    const ranking = rankings?.get(roll) ?? [];
    const last = line[played - 1];
    const moves = roll ? position.moves(roll) : [];
    const edit = () => new PositionEditor(this.shell, position, (made) => AnalysisBoard.open(this.shell, made));
    return {
      tab: "analysis",
      phase: position.isOver ? "over" : !this.#found.table ? "wait" : roll ? "move" : "throw",
      scene: { position, names: SIDE_NAMES, roll, moves, last: roll ? undefined : last, ranking: moves[1] && ranking },
      rollInHand: roll,
      status: this.#status(rankings),
      log: last ? [describePly(last, SIDE_NAMES)] : [],
      notice: this.#notice(),
      primary: roll ? "Play best" : "Throw",
      actions: {
        primary: roll ? ranking[0] && (() => this.#play(ranking[0].ply)) : !position.isOver && (() => this.#throw()),
        back: last && (() => this.#go(played - 1, last.roll)),
        forward: line[played] && (() => this.#play(line[played])),
        rollOut: rankings && !this.#found.isRollingOut && (() => this.#rollOut()),
        edit,
        playOn: !position.isOver && (() => this.#playOn()),
      },
      play: (ply) => this.#play(ply),
      list: { plies: line, names: SIDE_NAMES, current: played, onPick: (number) => this.#go(number) },
      extras: position.isOver
        ? []
        : [this.#found.table ?? this.#rollsTable(rankings), ...rolloutTable(this.#found.rollout)],
    };
  }

  /** @param {Map<number, Ranking> | undefined} rankings */
  #status(rankings) {
    const { turn, isOver, isDrawn, rules } = this.#position;
    const name = SIDE_NAMES[turn];
    if (isOver) return isDrawn ? "The game is drawn." : `${name} has won.`;
    const best = rankings?.get(this.#roll)?.[0];
    if (best) return `${name} threw ${this.#roll}. The chance to win is ${tenths(best.value)}.`;
    if (!rankings) return `${name} to throw.`;
    const chance = [...rankings].reduce((sum, [roll, [{ value }]]) => sum + chanceOf(rules, roll) * value, 0);
    return `${name} to throw. The chance to win is ${tenths(chance)}.`;
  }

  /** @returns {Notice} */
  #notice() {
    const { rules, isOver } = this.#position;
    const title = "Analysis";
    if (isOver) return { title, words: "Go back to try another line, or set up another position." };
    return {
      title,
      words: this.#found.hint ?? `Pick a roll or throw the ${rules.diceName}, and then move for either side.`,
    };
  }

  /** @param {Map<number, Ranking> | undefined} rankings */
  #rollsTable(rankings) {
    const { rules } = this.#position;
    /** @param {number} roll */
    const row = (roll) => {
      const best = rankings?.get(roll)?.[0];
      const isPicked = roll === this.#roll;
      const made = button("", () => this.#go(this.#played, isPicked ? 0 : roll), { ariaPressed: `${isPicked}` });
      made.dataset.roll = `${roll}`;
      const cells = [`${roll}`, percent(chanceOf(rules, roll)), best ? capital(describeMove(best.ply)) : "…"];
      made.append(...[...cells, best ? tenths(best.value) : ""].map((words) => element("span", {}, words)));
      return made;
    };
    const headings = ["Roll", "Odds", "Best move", "Wins"].map((words) => element("span", {}, words));
    return element("div", { className: "rolls" }, element("div", {}, ...headings), ...rules.rolls.map(row));
  }
}
