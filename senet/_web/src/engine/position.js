// Positions and their moves: what the engine says of them, remembered. Both are immutable.

import { ask, askText } from "./engine.js";
import { Rules } from "./rules.js";

export const [LIGHT, DARK] = [0, 1];
export const SIDES = ["light", "dark"];
export const [BEAUTY, WATER, OFF] = [26, 27, 31];

/**
 * One side's pieces.
 * @typedef {object} Pieces
 * @property {number[]} houses
 * @property {number} home how many are borne off
 * @property {number} lost how many were captured
 * @property {boolean} isFrozen whether one in the water keeps the others from moving
 * @property {number[]} guarded
 * @property {number[]} walls
 * @property {[number, number][]} threats a house, and the sixteenths of the enemy's throws that hit it
 */

/**
 * @typedef {{text: string, turn: number, isOver: boolean, isDrawn: boolean, sides: Pieces[]}} PositionFacts
 *
 * @typedef {object} MoveFacts
 * @property {string} text
 * @property {number} source
 * @property {number} target
 * @property {number} aim
 * @property {number} refuge
 * @property {[number, number][]} returns
 * @property {boolean} isHit
 * @property {boolean} isBackward
 * @property {boolean} isWater
 * @property {string} leadsTo
 */

export class Position {
  /** @type {Ply[][]} */
  #moves = [];

  /**
   * @param {Rules} rules
   * @param {string} text
   */
  constructor(rules, text) {
    const facts = /** @type {PositionFacts} */ (ask("position_facts", rules.fields, text));
    this.rules = rules;
    this.text = facts.text;
    this.turn = facts.turn;
    this.isOver = facts.isOver;
    this.isDrawn = facts.isDrawn;
    this.sides = facts.sides;
  }

  /**
   * From anyone's text, whose number of pieces replaces that of `rules`.
   * @param {Rules} rules
   * @param {string} text
   */
  static parse(rules, text) {
    return new Position(Rules.parse(askText("rules_of_position", rules.fields, text)), text);
  }

  /**
   * @param {Rules} rules
   * @param {number[]} light
   * @param {number[]} dark
   */
  static of(rules, light, dark, turn = LIGHT) {
    /** @param {number} house */
    const letter = (house) => (light.includes(house) ? "l" : dark.includes(house) ? "d" : ".");
    const rows = [1, 11, 21].map((first) => Array.from({ length: 10 }, (_, i) => letter(first + i)).join(""));
    return new Position(rules, `${rows.join("/")} ${SIDES[turn]} ${rules.values.pieces}`);
  }

  /**
   * The same pieces with `side` to throw.
   * @param {number} side
   * @returns {Position}
   */
  withTurn(side) {
    return side === this.turn ? this : new Position(this.rules, this.text.replace(/ [ld] /, ` ${SIDES[side]} `));
  }

  /**
   * The legal moves from the rear to the front, after any pass. The game is not over.
   * @param {number} roll
   */
  moves(roll) {
    const facts = () => /** @type {MoveFacts[]} */ (ask("moves", this.rules.fields, this.text, roll));
    this.#moves[roll] ??= facts().map((each) => new Ply(this, roll, each));
    return this.#moves[roll];
  }

  /**
   * The move that a text or a house stands for; a Refusal names the rule that bars it.
   * @param {number} roll
   * @param {string | number} spelt
   */
  move(roll, spelt) {
    const source = ask("referee", this.rules.fields, this.text, roll, `${spelt || "pass"}`);
    return /** @type {Ply} */ (this.moves(roll).find((ply) => ply.source === source));
  }
}

/** A legal move, with the position that it is made in. */
export class Ply {
  /** @type {Position | undefined} */
  #after;

  /**
   * @param {Position} before
   * @param {number} roll
   * @param {MoveFacts} facts
   */
  constructor(before, roll, facts) {
    this.before = before;
    this.side = before.turn;
    this.roll = roll;
    this.text = facts.text;
    this.source = facts.source;
    this.target = facts.target;
    /** Where the roll takes the piece, before any fall. */
    this.aim = facts.aim;
    /** Where a piece that is hit ends; 0 if it is captured, or none is hit. */
    this.refuge = facts.refuge;
    /** From and to, for each piece that has outstayed the last houses. */
    this.returns = facts.returns;
    this.isHit = facts.isHit;
    this.isBackward = facts.isBackward;
    this.isWater = facts.isWater;
    this.isPass = facts.source === 0;
    this.isOff = facts.target === OFF;
    this.isRescue = facts.source === WATER && facts.target < WATER;
    this.leadsTo = facts.leadsTo;
  }

  /** @returns {Position} */
  get after() {
    this.#after ??= new Position(this.before.rules, this.leadsTo);
    return this.#after;
  }

  get isChoice() {
    return this.before.moves(this.roll).length > 1;
  }

  get earnsThrow() {
    return this.after.turn === this.side && !this.after.isOver;
  }

  get victimFalls() {
    return this.isHit && this.target > WATER && this.before.rules.values.end_hit === "victim";
  }

  get splashes() {
    return (this.isWater || this.victimFalls) && this.before.rules.values.water !== "none";
  }

  /** The houses that it touches after its origin. A fall goes by `aim` and the water. */
  get stops() {
    return this.isWater ? [...new Set([this.aim, WATER, this.target])] : [this.target];
  }
}
