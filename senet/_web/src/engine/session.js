// A game and who plays it. Saved, it is a record under the line that the terminal writes too.

import { brief, Refusal } from "./engine.js";
import { LIGHT, SIDES } from "./position.js";
import { readRecord, writeRecord } from "./records.js";
import { capital, SIDE_NAMES, YOU } from "./words.js";

export const HUMAN = "human";
export const MOST_CHARACTERS = 4_000_000;

const TITLE = /^[ \t\ufeff]*#[ \t]*senet[ \t]+play[ \t]+([0-9]{1,9})[ \t]*:[ \t]*(.*)/im;
const SEATS = /^side=(light|dark)\s+sticks=(?:real|seeded)\s+opponent=(.*\S)/i;

export class Session {
  /** A game always has its next roll in hand, which is hidden until the throw. */
  isThrown = false;

  /**
   * The person has `side` and the opponent the other. Against HUMAN, people have both.
   * @param {import("./game.js").Game} game
   */
  constructor(game, opponent, side = LIGHT) {
    this.game = game;
    this.opponent = opponent;
    this.side = side;
    const pair = [YOU, capital(opponent)];
    this.names = opponent === HUMAN ? SIDE_NAMES : [pair[side], pair[1 - side]];
  }

  /** A plain record is played as `otherwise` says. */
  static read(text, otherwise = { opponent: "normal", side: LIGHT }) {
    if (text.length > MOST_CHARACTERS) throw new Refusal(`a record may have at most ${MOST_CHARACTERS} characters`);
    const [, format, seats] = text.match(TITLE) ?? [];
    if (!format) return new Session(readRecord(text), otherwise.opponent, otherwise.side);
    if (+format > 1) throw new Refusal("this save is from a newer release of senet");
    const [, side, opponent] = seats.match(SEATS) ?? [];
    if (!side)
      throw new Refusal(`who plays is written as 'side=dark sticks=seeded opponent=hard', not ${brief(seats)}`);
    return new Session(readRecord(text), opponent.toLowerCase(), SIDES.indexOf(side.toLowerCase()));
  }

  get text() {
    return `# senet play 1: side=${SIDES[this.side]} sticks=seeded opponent=${this.opponent}\n${writeRecord(this.game)}`;
  }

  isPerson(side) {
    return this.opponent === HUMAN || side === this.side;
  }

  /** The indexes of the plies that people chose, or else those that the bot chose. */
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
    const count = this.choices(true).at(-1);
    while (game.plies.length > count) game.undo();
    this.isThrown = true;
  }
}
