// A rule set: its fields as Python names them, and as text.

import { assets } from "./assets.js";
import { ask, brief, call, Refusal } from "./engine.js";

const FLAGS = new Map(Object.entries({ 0: false, off: false, false: false, 1: true, on: true, true: true }));
const MOST = { houses: 30, rolls: 6 };

const membersOf = (mask) => [...Array(31).keys()].filter((bit) => (mask >> bit) & 1);

export function readNumber(text, what, least = 0, most = Number.MAX_SAFE_INTEGER) {
  if (!/^[0-9]{1,15}$/.test(text)) throw new Refusal(`${what} must be a whole number, not ${brief(text)}`);
  if (+text < least || +text > most) throw new Refusal(`${what} must be from ${least} to ${most}, not ${text}`);
  return +text;
}

export function oneOf(what, text, choices) {
  if (choices.includes(text)) return text;
  throw new Refusal(`unknown ${what} ${brief(text)}: choose from ${choices.join(", ")}`);
}

function readField({ name, kind, choices }, text) {
  if (kind === "flag") return FLAGS.get(oneOf(name, text, [...FLAGS.keys()]));
  if (kind in MOST) return text === "none" ? [] : text.split(",").map((item) => readNumber(item, name, 1, MOST[kind]));
  const spellings = choices.map(([value]) => `${value}`);
  return choices[spellings.indexOf(oneOf(name, text, spellings))][0];
}

function fieldText(value) {
  if (Array.isArray(value)) return value.join(",") || "none";
  return `${typeof value === "boolean" ? Number(value) : value}`;
}

export class Rules {
  /** @param {Record<string, any>} values each field's, within its range */
  constructor(values) {
    const numbers = assets.fields.map(({ name, kind }, field) => {
      if (kind in MOST) return values[name].reduce((mask, bit) => mask | (1 << bit), 0);
      return kind === "word" ? call("word_value", field, values[name]) : Number(values[name]);
    });
    const facts = ask("rules_facts", Uint32Array.from(numbers));
    /** As the engine takes them. */
    this.fields = Uint32Array.from(facts.fields);
    /** @type {Record<string, any>} */
    this.values = Object.fromEntries(
      assets.fields.map(({ name, kind }, field) => [name, kind in MOST ? membersOf(this.fields[field]) : values[name]]),
    );
    this.nearest = facts.nearest;
    /** The set whose own network the expert plays by; empty if they are left to the one for any rules. */
    this.network = facts.network;
    /** The usual start, as text, by the side that throws first. */
    this.starts = facts.start;
    /** @type {number[]} The roll of each of the 16 equally likely throws. */
    this.rollOfFaces = facts.rollOfFaces;
    this.rolls = [...new Set(this.rollOfFaces)].sort();
    this.hasDie = values.dice === "d4";
  }

  /** From `standard pieces=3 safe=26,28`. */
  static parse(text) {
    const [set, ...settings] = text
      .toLowerCase()
      .trim()
      .split(/\s+/)
      .join(" ")
      .replace(/ ?([=,]) ?/g, "$1")
      .split(" ");
    const values = { ...assets.sets[oneOf("rule set", set, Object.keys(assets.sets))] };
    const names = Object.keys(values);
    const given = new Set();
    for (const setting of settings) {
      const [name, value, ...more] = setting.split("=");
      if (value === undefined || more.length) throw new Refusal(`expected field=value, not ${brief(setting)}`);
      if (given.has(name)) throw new Refusal(`${brief(name)} is given twice`);
      given.add(oneOf("rule field", name, names));
      values[name] = readField(assets.fields[names.indexOf(name)], value);
    }
    return new Rules(values);
  }

  /** The nearest set's name, and the fields that differ from it. */
  get text() {
    const base = assets.sets[this.nearest];
    const changes = Object.entries(this.values).filter(([name, value]) => `${value}` !== `${base[name]}`);
    return [this.nearest, ...changes.map(([name, value]) => `${name}=${fieldText(value)}`)].join(" ");
  }
}
