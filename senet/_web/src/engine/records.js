// Games as text, in the format of docs/records.md.

import { assets } from "./assets.js";
import { brief, Refusal } from "./engine.js";
import { Game } from "./game.js";
import { Position, SIDES } from "./position.js";
import { oneOf, Rules, readNumber } from "./rules.js";

const TAGS = ["senet", "rules", "first", "position", "max_plies", "seed", "rolls", "result"];
// These match lines in lower case, with single spaces.
const HEADING = /^\[ ?senet [0-9]{1,2} ?\]$/;
const TAG = /^\[ ?(\w+)\b ?([^\]]*)\]$/;
const PLY = /^([0-9]{1,9}) ?\. ?(l|d|light|dark) ?([0-9])(?: ([01]{4}))? ?: ?(.{1,40})$/;

const facesText = (faces) => [0, 1, 2, 3].map((stick) => (faces >> stick) & 1).join("");
const resultText = (game) => `${SIDES[game.winner] ?? "draw"} ${game.outcome}`;

/** @param {Game} game */
export function writeRecord(game) {
  const { start, rules, seed, script } = game;
  const byThrow = game.openingRolls.length > 0;
  const lines = ["[senet 1]", `[rules ${rules.text}]`, `[first ${byThrow ? "throw" : SIDES[start.turn]}]`];
  if (!byThrow && start.text !== rules.starts[start.turn]) lines.push(`[position ${start.text}]`);
  if (game.maxPlies !== assets.maxPlies) lines.push(`[max_plies ${game.maxPlies}]`);
  if (seed.length) lines.push(`[seed ${Array.from(seed, (byte) => byte.toString(16).padStart(2, "0")).join("")}]`);
  if (script.length) lines.push(`[rolls ${script.join(" ")}]`);
  game.plies.forEach(({ side, roll, text }, index) => {
    const faces = game.faces(index);
    lines.push(`${index + 1}. ${SIDES[side][0]} ${roll}${faces === null ? "" : ` ${facesText(faces)}`}: ${text}`);
  });
  if (game.outcome) lines.push(`[result ${resultText(game)}]`);
  return `${lines.join("\n")}\n`;
}

/** Runs `read`, and puts the line's number in front of any Refusal. */
function atLine(line, read) {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`line ${line}: ${error.message}`) : error;
  }
}

/** Sorts the lines into tags and plies. Above the heading, whatever is no tag is a title. */
function scan(text) {
  const lines = text.split(/\r\n?|\n/).map((raw) => raw.split("#")[0].toLowerCase().trim().replace(/\s+/g, " "));
  const heading = lines.findIndex((line) => HEADING.test(line));
  if (heading < 0) {
    const isForeign = lines.some((line) => line.startsWith("[variant "));
    const advice = "this record is Game::Senet's: load it in Python, and save it again";
    throw new Refusal(isForeign ? advice : "a record is UTF-8 text that begins with [senet 1]");
  }
  const tags = new Map();
  const plies = [];
  lines.forEach((words, index) => {
    const line = index + 1;
    const [, name, value] = words.match(TAG) ?? [];
    const [, number, side, roll, faces, move] = words.match(PLY) ?? [];
    if (!words || (index < heading && !TAGS.slice(1).includes(name))) return;
    atLine(line, () => {
      if (name) {
        if (tags.has(name)) throw new Refusal(`a second [${name}]: a record holds one game`);
        tags.set(oneOf("tag", name, TAGS), { line, value: value.trim() });
      } else if (!number) {
        throw new Refusal(`expected a [tag], or a ply such as '1. l 2: 8-10', not ${brief(words)}`);
      } else if (+number !== plies.length + 1) {
        throw new Refusal(`expected ply ${plies.length + 1}, not ${number}`);
      } else {
        plies.push({ line, side: Number(side[0] === "d"), roll: +roll, faces, move });
      }
    });
  });
  return { tags, plies };
}

function readSeed(text) {
  const digits = text.replaceAll(" ", "");
  if (!/^[0-9a-f]+$/.test(digits) || digits.length % 2) {
    throw new Refusal(`a seed is written as pairs of hex digits, not ${brief(text)}`);
  }
  if (digits.length > 2 ** 21) throw new Refusal(`a seed may have at most ${2 ** 20} bytes`);
  return Uint8Array.from(digits.match(/../g), (pair) => Number.parseInt(pair, 16));
}

const readRoll = (rules, roll) => +oneOf("roll", `${roll}`, rules.rolls.map(String));

function begin(tags, plies) {
  const read = (name, reader) =>
    tags.has(name) ? atLine(tags.get(name).line, () => reader(tags.get(name).value)) : undefined;
  read("senet", (format) => {
    if (+format === 1) return;
    throw new Refusal(`format ${format} ${+format ? "is from a newer release of senet" : "does not exist"}`);
  });
  const stated = read("rules", Rules.parse) ?? Rules.parse("standard");
  const position = read("position", (text) => {
    const found = Position.parse(stated, text);
    if (found.rules.text === stated.text || !tags.get("rules")?.value.includes("pieces")) return found;
    throw new Refusal("the position's number of pieces is not that of the rules");
  });
  const rules = position?.rules ?? stated;
  const seed = read("seed", readSeed);
  const maxPlies = read("max_plies", (text) => readNumber(text, "max_plies", 1, assets.pliesLimit));
  const script =
    read("rolls", (text) => (text.match(/[^ ,]+/g) ?? []).map((roll) => readRoll(rules, roll))) ??
    (seed ? [] : plies.map(({ line, roll }) => atLine(line, () => readRoll(rules, roll))));
  const first =
    read("first", (text) => oneOf("first", SIDES.find((side) => side[0] === text) ?? text, [...SIDES, "throw"])) ??
    (position ? undefined : SIDES[plies[0]?.side]);
  const { line } = tags.get("first") ?? tags.get("senet");
  return atLine(line, () => new Game(rules, { first, position, seed, script, maxPlies }));
}

/** @param {Game} game */
function replay(game, { side, roll, faces, move }, index) {
  const made = game.plies[index]; // by an opening contest
  if (!made && game.outcome) throw new Refusal("the game is already over");
  if (!made && !game.roll) throw new Refusal("[rolls] has run out, and there is no [seed] for the later throws");
  const [position, due, fell] = [game.positionAt(index), made?.roll ?? game.roll, game.faces(index)];
  if (side !== position.turn) throw new Refusal(`it is ${SIDES[position.turn]}'s turn`);
  if (roll !== due) throw new Refusal(`this throw is a roll of ${due}, not ${roll}`);
  if (faces && fell !== null && faces !== facesText(fell)) {
    throw new Refusal(`the seed throws ${facesText(fell)} here, not ${faces}`);
  }
  if (faces && (game.rules.hasDie || game.rules.rollOfFaces[Number.parseInt(faces, 2)] !== roll)) {
    throw new Refusal(`the faces ${faces} are no roll of ${roll}`);
  }
  if (/^[0-9]+$/.test(move)) throw new Refusal(`the move ${move} has no target: is the line cut short?`);
  if (!made) game.play(move);
  else if (position.move(roll, move) !== made)
    throw new Refusal(`after the opening contest the first move is ${made.text}`);
}

function finish(game, result) {
  const [, winner] = result.match(/^(light|dark) resign$/) ?? [];
  if (winner) game.resign(1 - SIDES.indexOf(winner));
  if (!game.outcome) throw new Refusal(`the result is ${brief(result)}, but the game is not over`);
  if (result !== resultText(game))
    throw new Refusal(`the result is ${brief(result)}, but the moves give '${resultText(game)}'`);
}

/** Replays a record, and checks every line against the rules and the throws. */
export function readRecord(text) {
  const { tags, plies } = scan(text);
  const game = begin(tags, plies);
  for (const [index, ply] of plies.entries()) atLine(ply.line, () => replay(game, ply, index));
  const result = tags.get("result");
  if (result) atLine(result.line, () => finish(game, result.value));
  return game;
}
