// Games in the page's address, after the #.

import { deflate, fromBase64, piped } from "../engine/assets.js";
import { brief, Refusal } from "../engine/engine.js";
import { freshSeed, Game } from "../engine/game.js";
import { Position, SIDES } from "../engine/position.js";
import { oneOf, Rules } from "../engine/rules.js";
import { HUMAN, MOST_CHARACTERS, Session } from "../engine/session.js";

/**
 * What an address asks for.
 * @typedef {object} Address
 * @property {Partial<import("../app/state.js").Settings>} settings
 * @property {Session} [session] a game to play
 * @property {{position: Position, roll: number}} [analysis] what to put on the analysis board
 */

const OF_A_GAME = ["rules", "opponent", "side", "seed", "first", "position", "roll"];
const KEYS = [...OF_A_GAME, "game", "tab", "pace", "theme"];

/**
 * Latin-1 as in Python, or UTF-8 for text beyond that.
 * @param {string} text
 */
function seedOf(text) {
  if (!text) throw new Refusal("a seed may not be empty");
  const codes = Array.from(text, (letter) => letter.codePointAt(0) ?? 0);
  return codes.every((code) => code < 256) ? Uint8Array.from(codes) : new TextEncoder().encode(text);
}

/** @param {string} packed */
async function unpackGame(packed) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_CHARACTERS) throw new RangeError("too long");
      controller.enqueue(chunk);
    },
  });
  try {
    const bytes = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
    return await piped(piped(bytes, new DecompressionStream("deflate")).body, limit).text();
  } catch {
    throw new Refusal("the game in it is cut short, altered or too long");
  }
}

/** @param {string} text */
const packGame = async (text) => (await deflate(text)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

/** @param {Record<string, string | undefined>} given */
function sessionFrom({ rules = "standard", opponent = "normal", side = "light", seed, first, position, roll }) {
  const stated = Rules.parse(rules);
  const start = position === undefined ? undefined : Position.parse(stated, position);
  const game = new Game(start?.rules ?? stated, {
    position: start,
    first: first === undefined ? first : oneOf("first", first.toLowerCase(), [...SIDES, "throw"]),
    seed: seed === undefined ? freshSeed() : seedOf(seed),
    script: roll === undefined ? [] : [+oneOf("roll", roll, stated.rolls.map(String))],
  });
  const seat = SIDES.indexOf(oneOf("side", side.toLowerCase(), SIDES));
  const session = new Session(game, opponent.toLowerCase(), seat);
  session.isThrown = roll !== undefined && !game.plies.length;
  return session;
}

/**
 * @param {string} rules
 * @param {string} [opponent]
 */
export const usualSession = (rules, opponent) => sessionFrom({ rules, opponent });

/**
 * The settings that an address gives, and its game if it has one: by `rules`, unless it names others.
 * @param {string} hash
 * @param {string} rules
 * @param {(opponent: string, rules: Rules) => boolean} canSeat
 * @param {string} [usualOpponent] under `rules`
 * @returns {Promise<Address>}
 */
export async function readAddress(hash, rules, canSeat, usualOpponent) {
  /** @type {Record<string, string>} */
  const given = {};
  for (const [key, value] of new URLSearchParams(hash.slice(1))) {
    if (oneOf("setting", key, KEYS) in given) throw new Refusal(`${key} is given twice`);
    given[key] = value;
  }
  /** @type {Address["settings"]} */
  const settings = {};
  if ("theme" in given) settings.theme = oneOf("theme", given.theme, ["auto", "light", "dark"]);
  if ("pace" in given) {
    settings.pace = given.pace.trim() ? Number(given.pace) : Number.NaN;
    if (!(settings.pace >= 0 && settings.pace <= 60))
      throw new Refusal(`pace must be from 0 to 60 seconds, not ${brief(given.pace)}`);
  }
  const named = OF_A_GAME.find((key) => key in given);
  if (named && "game" in given) throw new Refusal(`the game in it has its own ${named}, so leave ${named} out`);
  if (oneOf("tab", given.tab ?? "play", ["play", "analysis"]) === "analysis") {
    const unused = ["game", "opponent", "side", "seed", "first"].find((key) => key in given);
    if (unused) throw new Refusal(`the analysis board has no use for ${unused}, so leave it out`);
    const { position, roll } = sessionFrom({ rules, ...given }).game;
    return { settings, analysis: { position, roll: "roll" in given ? roll : 0 } };
  }
  if (!named && !("game" in given)) return { settings };
  const session = named
    ? sessionFrom({ rules, opponent: "rules" in given ? undefined : usualOpponent, ...given })
    : Session.read(await unpackGame(given.game));
  if (!canSeat(session.opponent, session.game.rules)) {
    throw new Refusal(`unknown opponent ${brief(session.opponent)}: choose a level, or ${HUMAN}`);
  }
  return { settings, session };
}

/**
 * The label of each link, and what follows its #: for the game in progress, and for the position on show.
 * @param {Session} session
 * @param {Position} position
 * @param {number} roll the one in hand, or 0
 */
export async function addressesOf(session, { rules, text, turn }, roll) {
  const shown = { rules: rules.text, position: text, ...(roll ? { roll: `${roll}` } : {}) };
  return [
    ["Your game", `game=${await packGame(session.bareText)}`],
    ["This position", `${new URLSearchParams({ ...shown, opponent: session.opponent, side: SIDES[turn] })}`],
    ["This position, on the analysis board", `${new URLSearchParams({ ...shown, tab: "analysis" })}`],
  ];
}
