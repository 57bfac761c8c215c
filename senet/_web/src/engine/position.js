// Positions and their moves: what the engine says of them, remembered. Both are immutable.

import { ask, askText } from "./engine.js";
import { Rules } from "./rules.js";

export const [LIGHT, DARK] = [0, 1];
export const SIDES = ["light", "dark"];
export const [WATER, OFF] = [27, 31];

/**
 * One side's pieces.
 * @typedef {object} Pieces
 * @property {number[]} houses
 * @property {number} home how many are borne off
 * @property {number} lost how many were captured
 * @property {boolean} isFrozen whether one in the water keeps the others from moving
 * @property {number[]} protected
 * @property {number[]} walls
 */

/**
 * @typedef {{text: string, turn: number, isOver: boolean, isDrawn: boolean, sides: Pieces[]}} PositionFacts
 *
 * @typedef {object} MoveFacts
 * @property {string} text
 * @property {number} source
 * @property {number} target
 * @property {number[]} stops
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
    /** The houses that it touches after its origin. A fall goes by way of the water. */
    this.stops = facts.stops;
    this.isHit = facts.isHit;
    this.isBackward = facts.isBackward;
    this.isWater = facts.isWater;
    this.isPass = facts.source === 0;
    this.isOff = facts.target === OFF;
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
}
