// One game with its past, and its record. The engine throws, holds the contest and says when it is over.

import { ask, askText, call, Refusal } from "./engine.js";
import { Position, SIDES } from "./position.js";
import { Rules } from "./rules.js";

/**
 * @typedef {{first?: string, position?: Position, seed?: Uint8Array, script?: number[], maxPlies?: number}} Setup
 *
 * @typedef {object} GameFacts
 * @property {number} address
 * @property {string} rules
 * @property {string} start
 * @property {number[]} openingRolls
 * @property {number[]} seed
 * @property {[number, number][]} plies the roll and the source of each
 */

/** @type {FinalizationRegistry<number>} */
const discarded = new FinalizationRegistry((address) => call("game_free", address));

export const freshSeed = () => crypto.getRandomValues(new Uint8Array(16));

/**
 * @param {Rules} rules
 * @param {Setup} setup
 */
function begin(rules, { first = "", position, seed = new Uint8Array(), script = [], maxPlies = 0 }) {
  const start = [position?.text ?? "", [...SIDES, "throw"].indexOf(first), maxPlies];
  const throws = [seed, seed.length, Uint8Array.from(script), script.length];
  return /** @type {GameFacts} */ (ask("game_new", rules.fields, ...start, ...throws));
}

/**
 * Replays a record, and checks every line against the rules and the throws.
 * @param {string} text
 */
export function readRecord(text) {
  const facts = /** @type {GameFacts} */ (ask("game_read", text));
  return new Game(Rules.parse(facts.rules), facts);
}

/** @param {Game} game */
export const writeRecord = (game) => askText("game_record", game.address);

export class Game {
  /** @type {import("./position.js").Ply[]} */
  plies = [];
  /** 0 once the game is over, or when an unseeded script has run out. */
  roll = 0;
  outcome = "";
  /** @type {number | null} */
  winner = null;

  /**
   * @param {Rules} rules
   * @param {Setup | GameFacts} given how a new game starts, or one that the engine has read
   */
  constructor(rules, given) {
    const facts = "address" in given ? given : begin(rules, given);
    this.rules = rules;
    /** Of the engine's own game, which lasts as long as this one. */
    this.address = facts.address;
    discarded.register(this, facts.address);
    this.seed = Uint8Array.from(facts.seed);
    this.start = new Position(rules, facts.start);
    this.openingRolls = facts.openingRolls;
    for (const [roll, source] of facts.plies) this.plies.push(this.position.move(roll, source));
    this.#change("game_state");
  }

  /**
   * @param {string} entry
   * @param {number[]} values
   */
  #change(entry, ...values) {
    const state = /** @type {{roll: number, outcome: string, winner: number}} */ (ask(entry, this.address, ...values));
    Object.assign(this, state, { winner: state.winner in SIDES ? state.winner : null });
  }

  get position() {
    return this.positionAt(this.plies.length);
  }

  get moves() {
    return this.roll ? this.position.moves(this.roll) : [];
  }

  /** @param {number} played */
  positionAt(played) {
    return played ? this.plies[played - 1].after : this.start;
  }

  /**
   * Whether the mover of a ply had a say: after a contest, the first move is fixed.
   * @param {number} index
   */
  wasChosen(index) {
    return Boolean(call("game_was_chosen", this.address, index));
  }

  /**
   * The sticks of the throw for a ply, as four bits; null if it was scripted, or a die's.
   * @param {number} index
   */
  faces(index) {
    const faces = call("game_faces", this.address, index);
    return faces < 0 ? null : faces;
  }

  /** Makes sure of a roll in hand, by chance if the script has run out. */
  throw() {
    if (this.roll || this.outcome) return;
    this.#change("game_set_roll", this.rules.rollOfFaces[freshSeed()[0] % 16]);
  }

  /**
   * Plays the move that a text or a house stands for.
   * @param {string | number} spelt
   */
  play(spelt) {
    if (!this.roll) throw new Refusal(this.outcome ? "the game is already over" : "no throw is in hand");
    const ply = this.position.move(this.roll, spelt);
    this.#change("game_play", ply.source);
    this.plies.push(ply);
    return ply;
  }

  /** @param {number} side */
  resign(side) {
    if (!this.outcome) this.#change("game_resign", side);
  }

  /** Takes back a resignation, or else the last ply, which was not a contest's. */
  undo() {
    const wasResigned = this.outcome === "resign";
    this.#change("game_undo");
    if (!wasResigned) this.plies.pop();
  }
}
