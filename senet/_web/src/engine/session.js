// A game and who plays it. Saved, it is a record under the line that the terminal writes too.

import { ask, askText, Refusal } from "./engine.js";
import { readRecord } from "./game.js";
import { LIGHT } from "./position.js";
import { capital, SIDE_NAMES, YOU } from "./words.js";

export const HUMAN = "human";
export const MOST_CHARACTERS = 4_000_000;

/** @typedef {{opponent: string, side: number, hasRealSticks?: boolean}} Seats */

export class Session {
  /** A game always has its next roll in hand, which is hidden until the throw. */
  isThrown = false;
  /** The page never asks for real sticks, but a save that it hands on still does. */
  #hasRealSticks = false;
  /** The text that the game was read from, whose titles and comments are kept. */
  #source = "";

  /**
   * The person has `side` and the opponent the other. Against HUMAN, people have both.
   * @param {import("./game.js").Game} game
   * @param {string} opponent
   */
  constructor(game, opponent, side = LIGHT) {
    this.game = game;
    this.opponent = opponent;
    this.side = side;
    const pair = [YOU, capital(opponent)];
    this.names = opponent === HUMAN ? SIDE_NAMES : [pair[side], pair[1 - side]];
  }

  /**
   * @param {string} text
   * @param {Seats} otherwise who plays on in a plain record. A finished one is simply light's against dark's
   */
  static read(text, otherwise = { opponent: "normal", side: LIGHT }) {
    if (text.length > MOST_CHARACTERS) throw new Refusal(`a record may have at most ${MOST_CHARACTERS} characters`);
    const { seats } = /** @type {{seats?: Seats}} */ (ask("seats_read", text));
    const game = readRecord(text);
    const opponent = seats?.opponent.toLowerCase() ?? (game.outcome ? HUMAN : otherwise.opponent);
    const session = new Session(game, opponent, (seats ?? otherwise).side);
    session.#hasRealSticks = Boolean(seats?.hasRealSticks);
    session.#source = text;
    return session;
  }

  /** @param {string} earlier */
  #saved(earlier) {
    return askText("game_save", this.game.address, this.opponent, this.side, this.#hasRealSticks, earlier);
  }

  get text() {
    return this.#saved(this.#source);
  }

  /** Without titles and comments, which the page never shows, so that a link does not give them away. */
  get bareText() {
    return this.#saved("");
  }

  /** @param {number} side */
  isPerson(side) {
    return this.opponent === HUMAN || side === this.side;
  }

  /**
   * The indexes of the plies that people chose, or else those that the bot chose.
   * @param {boolean} byPerson
   */
  choices(byPerson) {
    const { game } = this;
    return [...game.plies.keys()].filter((i) => this.isPerson(game.plies[i].side) === byPerson && game.wasChosen(i));
  }

  get canUndo() {
    return this.game.outcome === "resign" || this.choices(true).length > 0;
  }

  /** Takes back a resignation, or else everything since a person's latest real choice. */
  undo() {
    const { game } = this;
    if (game.outcome === "resign") return game.undo();
    const count = this.choices(true).at(-1) ?? game.plies.length;
    while (game.plies.length > count) game.undo();
    this.isThrown = true;
  }
}
