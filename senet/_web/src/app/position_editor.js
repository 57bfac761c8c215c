// The mode in which a position is set up, by dragging, by clicking, or as text.

import { OTHER_WELL } from "../board/board.js";
import { element } from "../board/dom.js";
import { Refusal } from "../engine/engine.js";
import { Game } from "../engine/game.js";
import { DARK, LIGHT, OFF, Position, SIDES } from "../engine/position.js";
import { capital, SIDE_NAMES } from "../engine/words.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Place, View } from "./state.js"
 * @typedef {{houses: number[], home: number, lost: number}} Pieces one side's
 */

const GUIDE =
  "Drag pieces between the houses and the wells below the board. " +
  "Or click a house to change it from empty to light to dark, as long as the wells have pieces to spare.";

export class PositionEditor {
  /**
   * @param {Shell} shell
   * @param {Position} position
   * @param {(position: Position) => void} onDone
   */
  constructor(shell, position, onDone) {
    this.shell = shell;
    this.position = position;
    this.onDone = onDone;
    this.field = element("input", { type: "text", spellcheck: false, autocapitalize: "none" });
    this.field.onchange = () => this.#change(() => Position.parse(this.position.rules, this.field.value));
    this.label = element("label", { className: "notation" }, "As text", this.field);
    this.#change(() => position);
  }

  /**
   * Takes the position that `make` gives. If the engine refuses it, the last one stays.
   * @param {() => Position} make
   */
  #change(make) {
    try {
      this.position = make();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return this.shell.tell({ kind: "barred", title: "No such position", words: `${capital(error.message)}.` });
    }
    this.field.value = this.position.text;
    this.shell.show(this, { news: null });
  }

  /** @returns {View} */
  view() {
    const { position } = this;
    const { turn, rules, isOver } = position;
    /** @type {Pieces[]} */
    const sides = position.sides;
    return {
      tab: "analysis",
      phase: "edit",
      scene: { position, names: SIDE_NAMES },
      rollInHand: 0,
      status: isOver ? "A side has no piece on the board." : `${SIDE_NAMES[turn]} to throw.`,
      notice: { title: "Set up a position", words: GUIDE },
      primary: "Done",
      actions: {
        primary: () => this.onDone(position),
        turn: !isOver && (() => this.#change(() => this.#positionOf(sides, 1 - turn))),
        start: () => this.#change(() => new Game(rules, {}).start),
      },
      edit: { click: (place) => this.#click(place), drop: (from, to) => this.#drop(from, to) },
      extras: [this.label],
    };
  }

  /**
   * The side that has a piece on a house, or -1; for a well, its owner.
   * @param {Place} place
   * @returns {number}
   */
  #sideAt(place) {
    const { turn, sides } = this.position;
    if (place === OFF || place === OTHER_WELL) return place === OFF ? turn : 1 - turn;
    return sides.findIndex((/** @type {Pieces} */ { houses }) => houses.includes(Number(place)));
  }

  /** @param {Place} house */
  #click(house) {
    if (house === "sticks" || house >= OFF) return;
    const was = this.#sideAt(house);
    const hasSpare = (/** @type {number} */ side) =>
      this.position.sides[side].home + this.position.sides[side].lost > 0;
    const next = [LIGHT, DARK].find((side) => side > was && hasSpare(side));
    if (was < 0 && next === undefined) {
      return this.shell.tell({ kind: "barred", words: "Every piece is on the board already: drag one here." });
    }
    this.#shift([was, house, OFF], [next ?? -1, OFF, house]);
  }

  /**
   * A piece that is dropped on another changes places with it.
   * @param {Place} from
   * @param {Place} to
   */
  #drop(from, to) {
    if (from === "sticks" || to === "sticks" || Math.min(from, to) >= OFF) return;
    const [side, other] = [this.#sideAt(from), to < OFF ? this.#sideAt(to) : -1];
    if (side !== other) this.#shift([side, from, to], [other, to, from]);
  }

  /** @param {number[][]} shifts each a side (or -1 for nothing), and the house or the well that it leaves and reaches */
  #shift(...shifts) {
    /** @type {Pieces[]} */
    const sides = structuredClone(this.position.sides);
    for (const [side, from, to] of shifts.filter(([side]) => side >= 0)) {
      const own = sides[side];
      if (from >= OFF && !own.home) own.lost -= 1;
      own.houses = [...own.houses.filter((house) => house !== from), ...(to < OFF ? [to] : [])];
    }
    this.#change(() => this.#positionOf(sides, this.position.turn));
  }

  /**
   * @param {Pieces[]} sides
   * @param {number} turn
   */
  #positionOf(sides, turn) {
    const { rules, text } = this.position;
    let house = 0;
    const letter = () => {
      house += 1;
      return SIDES[sides.findIndex(({ houses }) => houses.includes(house))]?.[0] ?? ".";
    };
    const [rows, , pieces] = text.split(" ");
    const losses = sides.some(({ lost }) => lost) ? sides.map(({ lost }) => lost) : [];
    return Position.parse(rules, [rows.replace(/[^/]/g, letter), SIDES[turn], pieces, ...losses].join(" "));
  }
}
