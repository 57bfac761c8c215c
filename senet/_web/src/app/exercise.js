// The mode of one position and one roll: a lesson, a puzzle, or a mistake to try again.

import { hintFor, nameOf, whyBetter } from "../engine/analysis.js";
import { errorOf, gradeOf, points } from "../engine/coach.js";
import { capital, describePly, YOU } from "../engine/words.js";

/**
 * @import { Ranking } from "../engine/coach.js"
 * @import { Shell } from "./shell.js"
 * @import { Action, Button, Change, Notice, Ply, Position, Tab, View } from "./state.js"
 *
 * @typedef {object} Task
 * @property {Tab} tab
 * @property {Position} position
 * @property {number} roll
 * @property {string} goal
 * @property {Notice} notice
 * @property {(ply: Ply) => Promise<{isRight: boolean, words: string}>} verdict
 * @property {Button} onward the main button, once it is done
 * @property {Ranking} [ranking] the answer, for those who give up
 * @property {boolean} [mustThrow]
 * @property {Partial<import("../board/scene.js").Scene>} [marks] for the scene
 * @property {() => HTMLElement[]} [extras]
 * @property {(isAtOnce: boolean) => void} [onDone]
 */

/**
 * The part of a Task that is to find the best move of a ranking.
 * @param {import("./state.js").Analyst} analyst
 * @param {Ranking} ranking
 */
export function findTheBest(analyst, ranking) {
  const [{ ply: best }, { ply: second }] = ranking;
  /** @param {Ply} ply */
  const verdict = async (ply) => {
    const error = errorOf(ranking, ply);
    if (ply.source === best.source)
      return { isRight: true, words: `That is the best move. ${(await whyBetter(analyst, best, second)).words}` };
    if (error !== undefined && !gradeOf(error))
      return { isRight: true, words: `That is about as good as ${nameOf(best)}.` };
    const cost = error === undefined ? "is not the best" : `gives away ${points(error)} points`;
    return { isRight: false, words: `${capital(nameOf(ply))} ${cost}.` };
  };
  const goal = `find ${["light", "dark"][best.side]}'s best move`;
  return { position: best.before, roll: best.roll, goal, ranking, verdict };
}

export class Exercise {
  /** @type {Ply | undefined} */
  played;
  tries = 0;
  isRight = false;
  isRevealed = false;

  /**
   * @param {Shell} shell
   * @param {Task} task
   */
  constructor(shell, task) {
    this.shell = shell;
    this.task = task;
    this.isThrown = !task.mustThrow;
    this.names = task.position.turn ? ["Light", YOU] : [YOU, "Dark"];
    shell.show(this, { news: null });
  }

  /** @returns {View} */
  view() {
    const { task, played, names, isThrown, isRevealed } = this;
    const { tab, position, roll, notice, ranking } = task;
    const isOpen = isThrown && !played && !isRevealed;
    const [primary, act] = this.primary();
    const scene = {
      position: played?.after ?? position,
      names,
      last: played,
      roll: isThrown ? roll : 0,
      ...task.marks,
    };
    return {
      tab,
      phase: isOpen ? "move" : isThrown ? "over" : "throw",
      scene: { ...scene, moves: isOpen ? position.moves(roll) : [], ranking: isRevealed ? ranking : [] },
      rollInHand: isThrown && !played ? roll : 0,
      status: played ? describePly(played, names) : isThrown ? `You threw ${roll}: ${task.goal}.` : "Your throw.",
      notice,
      primary,
      actions: { primary: act, hint: !this.isRight && !isRevealed && ranking && (() => this.reveal(ranking)) },
      play: (ply) => this.try(ply),
      extras: task.extras?.(),
    };
  }

  /** @returns {[string, Action?]} */
  primary() {
    const { position, roll, onward, ranking } = this.task;
    const [first] = position.moves(roll);
    if (!this.isThrown) return ["Throw", () => this.change({ isThrown: true }, { happening: "throw" })];
    if (this.isRight || this.isRevealed) return onward;
    if (this.played) return ["Try again", () => this.change({ played: undefined }, { news: null })];
    if (first.isPass) return ["Pass", () => this.try(first)];
    return ranking ? ["Show me", () => this.reveal(ranking)] : [onward[0]];
  }

  /**
   * @param {Partial<Pick<Exercise, "played" | "tries" | "isRight" | "isRevealed" | "isThrown">>} progress
   * @param {Change} shown
   */
  change(progress, shown) {
    Object.assign(this, progress);
    this.shell.show(this, shown);
  }

  /** @param {Ply} ply */
  async try(ply) {
    const { isRight, words } = await this.task.verdict(ply);
    if (this.shell.state.mode !== this || this.played || this.isRevealed) return;
    if (isRight) this.task.onDone?.(this.tries === 0);
    const news = isRight
      ? { kind: "right", title: "Well played", words }
      : { kind: "mistake", title: "Not quite", words };
    this.change({ played: ply, isRight, tries: this.tries + 1 }, { happening: ply, news });
  }

  /** @param {Ranking} ranking */
  async reveal(ranking) {
    const words = await hintFor(this.shell.backend, ranking);
    if (this.shell.state.mode !== this || this.isRight || this.isRevealed) return;
    this.task.onDone?.(false);
    const news = { kind: "hint", title: "The answer", words };
    this.change({ played: undefined, isRevealed: true }, { news });
  }
}
