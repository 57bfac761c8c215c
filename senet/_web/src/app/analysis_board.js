// The mode in which any position is studied: the chance to win, the best move for every roll, and a line of play.

import { button, element } from "../board/dom.js";
import { rank } from "../engine/coach.js";
import { freshSeed, Game } from "../engine/game.js";
import { Session } from "../engine/session.js";
import { capital, describeMove, describePly, percent, SIDE_NAMES } from "../engine/words.js";
import { PositionEditor } from "./position_editor.js";
import { advice } from "./reasons.js";

/**
 * @import { Ranking } from "../engine/coach.js"
 * @import { Shell } from "./shell.js"
 * @import { Change, Notice, Ply, Position, Rules, View } from "./state.js"
 */

/** @type {(rules: Rules, roll: number) => number} */
const chanceOf = ({ rollOfFaces }, roll) => rollOfFaces.filter((each) => each === roll).length / rollOfFaces.length;

/** @param {number} value */
const tenths = (value) => `${(100 * value).toFixed(1)}%`;

export class AnalysisBoard {
  /** @type {Ply[]} The line, of which the first `played` plies are on the board. */
  #line = [];
  #played = 0;
  /** The roll whose moves are on show, or 0. */
  #roll = 0;
  /** @type {Map<string, Map<number, Ranking>>} By a position's text, the ranking for each roll. */
  #judged = new Map();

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
    this.shell.show(this, { news: null, ...change });
    const position = this.#position;
    if (!position.isOver && !this.#judged.has(position.text)) this.shell.attempt(() => this.#judge(position));
  }

  /** @param {Position} position */
  async #judge(position) {
    const { rolls } = position.rules;
    const rankings = await Promise.all(rolls.map((roll) => rank(this.shell.backend.judge, position, roll)));
    this.#judged.set(position.text, new Map(rolls.map((roll, index) => [roll, rankings[index]])));
    if (this.shell.state.mode === this) this.shell.draw();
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
    const session = new Session(game, this.shell.session.opponent, position.turn);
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
      phase: position.isOver ? "over" : !rankings ? "wait" : roll ? "move" : "throw",
      scene: { position, names: SIDE_NAMES, roll, moves, last: roll ? undefined : last, ranking: moves[1] && ranking },
      rollInHand: roll,
      status: this.#status(rankings),
      log: last ? [describePly(last, SIDE_NAMES)] : [],
      notice: this.#notice(ranking),
      primary: roll ? "Play best" : "Throw",
      actions: {
        primary: roll ? ranking[0] && (() => this.#play(ranking[0].ply)) : !position.isOver && (() => this.#throw()),
        back: last && (() => this.#go(played - 1, last.roll)),
        forward: line[played] && (() => this.#play(line[played])),
        edit,
        playOn: !position.isOver && (() => this.#playOn()),
      },
      play: (ply) => this.#play(ply),
      list: { plies: line, names: SIDE_NAMES, current: played, onPick: (number) => this.#go(number) },
      extras: position.isOver ? [] : [this.#rollsTable(rankings)],
    };
  }

  /** @param {Map<number, Ranking> | undefined} rankings */
  #status(rankings) {
    const { turn, isOver, isDrawn, rules } = this.#position;
    const name = SIDE_NAMES[turn];
    if (isOver) return isDrawn ? "The game is drawn." : `${name} has won.`;
    const best = rankings?.get(this.#roll)?.[0];
    if (best) return `${name} threw ${this.#roll}: a ${tenths(best.value)} chance to win.`;
    if (!rankings) return `${name} to throw.`;
    const chance = [...rankings].reduce((sum, [roll, [{ value }]]) => sum + chanceOf(rules, roll) * value, 0);
    return `${name} to throw: a ${tenths(chance)} chance to win.`;
  }

  /**
   * @param {Ranking} ranking
   * @returns {Notice}
   */
  #notice(ranking) {
    const { rules, isOver } = this.#position;
    if (isOver) return { title: "Analysis", words: "Go back to try another line, or set up another position." };
    const invitation = `Pick a roll or throw the ${rules.diceName}, and then move for either side.`;
    const words = `${ranking.length ? advice(ranking) : invitation} ${this.shell.backend.caveat(rules)}`.trim();
    return { kind: ranking.length ? "hint" : "", title: "Analysis", words };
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
