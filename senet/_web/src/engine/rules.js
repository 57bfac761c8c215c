// A rule set: its fields as Python names them, and as text.

import { ask, askText, Refusal } from "./engine.js";

/**
 * @import { FieldValue } from "./assets.js"
 *
 * @typedef {object} RulesFacts
 * @property {string} text
 * @property {Record<string, FieldValue> & {pieces: number, safe: number[], must_leave: number[]}} values
 * @property {number[]} fields
 * @property {string} nearest
 * @property {string} network
 * @property {string} diceName
 * @property {"swap" | "hit" | "capture"} hitName
 * @property {number[]} rollOfFaces
 */

/**
 * @template {string} Choice
 * @param {string} what
 * @param {string} text
 * @param {readonly Choice[]} choices
 * @returns {Choice}
 */
export function oneOf(what, text, choices) {
  const choice = choices.find((each) => each === text);
  if (choice !== undefined) return choice;
  throw new Refusal(askText("unknown", what, text, `${choices.join("\n")}\n`));
}

export class Rules {
  /** @param {string | Record<string, FieldValue>} stated text, as for `parse`; or the value of each field */
  constructor(stated) {
    /** @param {[string, FieldValue]} field */
    const setting = ([name, value]) => `${name}=${String(value) || "none"}`;
    const text = typeof stated === "string" ? stated : ["standard", ...Object.entries(stated).map(setting)].join(" ");
    const facts = /** @type {RulesFacts} */ (ask("rules_facts", text));
    /** The nearest set's name, and the fields that differ from it. */
    this.text = facts.text;
    this.values = facts.values;
    /** As the engine takes them. */
    this.fields = Uint32Array.from(facts.fields);
    this.nearest = facts.nearest;
    /** The set whose own network the expert plays by; empty if they are house rules. */
    this.network = facts.network;
    /** `sticks` or `die`. */
    this.diceName = facts.diceName;
    /** `swap`, `capture`, or `hit` where neither covers them all. */
    this.hitName = facts.hitName;
    /** The roll of each of the 16 equally likely throws. */
    this.rollOfFaces = facts.rollOfFaces;
    this.rolls = [...new Set(this.rollOfFaces)].sort();
  }

  /** @param {string} text such as `standard pieces=3 safe=26,28` */
  static parse(text) {
    return new Rules(text);
  }
}
