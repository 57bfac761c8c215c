// One game with its past. The engine's own Game throws, holds the contest and says when it is over.

import { assets } from "./assets.js";
import { ask, call, Refusal } from "./engine.js";
import { Position, SIDES } from "./position.js";

const discarded = new FinalizationRegistry((address) => call("game_free", address));

export const freshSeed = () => crypto.getRandomValues(new Uint8Array(16));

export class Game {
  #address;
  /** @type {import("./position.js").Ply[]} */
  plies = [];
  /** 0 once the game is over, or when an unseeded script has run out. */
  roll = 0;
  outcome = "";
  /** @type {number | null} */
  winner = null;

  /**
   * @param {import("./rules.js").Rules} rules
   * @param {{first?: string, position?: Position, seed?: Uint8Array, script?: number[], maxPlies?: number}} options
   */
  constructor(rules, { first, position, seed = new Uint8Array(), script = [], maxPlies = assets.maxPlies }) {
    const byThrow = first === "throw";
    if (position && first && first !== SIDES[position.turn]) {
      throw new Refusal(`the position has ${SIDES[position.turn]} to throw, so first cannot be ${first}`);
    }
    if (byThrow && !seed.length && !script.includes(1)) {
      throw new Refusal("a start by throw needs a seed, or a 1 among the rolls");
    }
    this.rules = rules;
    this.seed = seed;
    this.script = [...script];
    this.maxPlies = maxPlies;
    const start = position?.text ?? rules.starts[Number(first === "dark")];
    const throws = [seed, seed.length, Uint8Array.from(script), script.length];
    this.#address = call("game_new", rules.fields, start, byThrow, maxPlies, ...throws);
    discarded.register(this, this.#address);

    const opening = ask("game_opening", this.#address);
    this.start = new Position(rules, opening.start);
    this.openingRolls = Array.from({ length: opening.throws ?? 0 }, (_, n) => ask("game_throw", this.#address, n)[0]);
    if (byThrow) this.plies.push(this.start.move(this.openingRolls.at(-1), opening.source));
    this.#change("game_state");
  }

  #change(entry, ...values) {
    const { roll, outcome, winner } = ask(entry, this.#address, ...values);
    Object.assign(this, { roll, outcome, winner: winner in SIDES ? winner : null });
  }

  get position() {
    return this.positionAt(this.plies.length);
  }

  get moves() {
    return this.roll ? this.position.moves(this.roll) : [];
  }

  positionAt(played) {
    return played ? this.plies[played - 1].after : this.start;
  }

  /** Whether the mover of the ply at this index had a say: after a contest, the first move is fixed. */
  wasChosen(index) {
    return this.plies[index].isChoice && (index > 0 || !this.openingRolls.length);
  }

  /** The sticks of the throw for the ply at this index, as four bits; null if it was scripted, or a die's. */
  faces(index) {
    const [, faces] = ask("game_throw", this.#address, index + Math.max(this.openingRolls.length - 1, 0));
    return faces < 0 ? null : faces;
  }

  /** Makes sure of a roll in hand, by chance if the script has run out. */
  throw() {
    if (this.roll || this.outcome) return;
    const roll = this.rules.rollOfFaces[freshSeed()[0] % 16];
    this.#change("game_set_roll", roll);
    this.script.push(roll);
  }

  /** Plays the move that a text or a house stands for. */
  play(spelt) {
    if (!this.roll) throw new Refusal(this.outcome ? "the game is already over" : "no throw is in hand");
    const ply = this.position.move(this.roll, spelt);
    this.#change("game_play", ply.source);
    this.plies.push(ply);
    return ply;
  }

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
