// The rules in force, in a player's words, as csrc/engine/text/rulebook.c tells them.

import { ask } from "./engine.js";

/**
 * @import { Rules } from "./rules.js"
 * @typedef {{house: number, heading: string, words: string}} Paragraph `house` is 0 for a topic
 */

/** @param {Rules} rules */
const paragraphs = (rules) => /** @type {Paragraph[]} */ (ask("rulebook", rules.fields));

/**
 * How to play: headings and paragraphs.
 * @param {Rules} rules
 */
export const describeRules = (rules) =>
  paragraphs(rules).flatMap(({ house, heading, words }) => (house ? [] : [[heading, words]]));

/**
 * The named houses, without those that these rules treat as any other.
 * @param {Rules} rules
 */
export const markedHouses = (rules) => paragraphs(rules).flatMap(({ house }) => (house ? [house] : []));

/**
 * @param {number} house a marked one
 * @param {Rules} rules
 */
const paragraphOn = (house, rules) => /** @type {Paragraph} */ (paragraphs(rules).find((each) => each.house === house));

/** @type {(house: number, rules: Rules) => string} */
export const houseName = (house, rules) => paragraphOn(house, rules).heading;

/** @type {(house: number, rules: Rules) => string} What a marked house does. */
export const describeHouse = (house, rules) => paragraphOn(house, rules).words;

/** @param {Rules} rules */
export const describeAim = ({ values }) =>
  values.hit === "remove" ? "The side that loses fewer pieces wins." : "The first to bear every piece off wins.";
