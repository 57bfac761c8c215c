// The rule set and the single rules of the form for a new game.

import { element, find, findAs, withData } from "../board/dom.js";
import { assets } from "../engine/assets.js";
import { Rules } from "../engine/rules.js";

/**
 * @import { Control, FieldValue } from "../engine/assets.js"
 * @typedef {Record<string, FieldValue>} Values
 */

/** The last box of the rolls stands for a blank throw, whatever it is worth. */
const BLANK_BOX = 5;

/** @type {(form: HTMLElement, name: string) => HTMLSelectElement} */
export const menuOf = (form, name) => findAs(form, `select[name=${name}]`, HTMLSelectElement);

/** @type {(form: HTMLElement, name: string) => HTMLInputElement[]} */
const boxesOf = (form, name) => [...form.querySelectorAll("input")].filter((box) => box.name === name);

const controls = () => assets.form.groups.flatMap(([, fields]) => fields);

/** @param {Control["choices"]} choices */
const options = (choices) => choices.map(([value, label]) => new Option(label, `${value}`));

/**
 * The numbers of the boxes that a field has ticked.
 * @param {string} name
 * @param {Values} values
 */
function ticksOf(name, values) {
  const numbers = [values[name]].flat().map(Number);
  return name === "again" ? numbers.map((roll) => Math.min(roll, BLANK_BOX)) : numbers;
}

/** @param {HTMLElement} form */
export function readRuleFields(form) {
  /** @param {Control} control */
  const read = ({ name, kind, choices }) => {
    if (kind === "menu") return choices[menuOf(form, name).selectedIndex][0];
    const ticked = boxesOf(form, name).filter((box) => box.checked);
    return kind === "flag" ? ticked.length > 0 : ticked.map((box) => Number(box.value));
  };
  return new Rules(Object.fromEntries(controls().map((control) => [control.name, read(control)])));
}

/**
 * @param {HTMLElement} form
 * @param {Values} values
 */
function writeValues(form, values) {
  for (const { name, kind } of controls()) {
    if (kind === "menu") menuOf(form, name).value = `${values[name]}`;
    for (const box of boxesOf(form, name)) {
      box.checked = kind === "flag" ? Boolean(values[name]) : ticksOf(name, values).includes(Number(box.value));
    }
  }
}

/**
 * Clears and greys out each box that the other settings rule out.
 * @param {HTMLElement} form
 */
function closeBoxes(form) {
  for (const { name, choices } of controls().filter(({ kind }) => kind === "boxes")) {
    for (const box of boxesOf(form, name)) {
      const needs = choices.find(([value]) => value === Number(box.value))?.[2] ?? {};
      box.disabled = Object.entries(needs).some(([field, values]) => !values.includes(menuOf(form, field).value));
      box.checked &&= !box.disabled;
    }
  }
}

/**
 * @param {Control} control
 * @param {Values} values
 */
function elementOf({ name, kind, label, choices }, values) {
  /** @type {(words: string, value?: string) => HTMLElement} */
  const box = (words, value = "") => element("label", {}, element("input", { type: "checkbox", name, value }), words);
  const boxes = () => {
    const labels = new Map(choices.map(([value, words]) => [Number(value), words]));
    const numbers = [...new Set([...labels.keys(), ...ticksOf(name, values)])].sort((a, b) => a - b);
    return numbers.map((number) => box(labels.get(number) ?? `${number}`, `${number}`));
  };
  const made = {
    flag: () => box(label),
    menu: () => element("label", {}, label, element("select", { name }, ...options(choices))),
    boxes: () => element("div", { role: "group", ariaLabel: label }, element("span", {}, label), ...boxes()),
  }[kind]();
  made.className = kind;
  made.dataset.field = name;
  return made;
}

/**
 * @param {HTMLElement} form
 * @param {Rules} rules
 */
export function fillRuleFields(form, rules) {
  const set = menuOf(form, "set");
  set.replaceChildren(...Object.keys(assets.sets).map((name) => new Option(name, name)), new Option("Custom", ""));
  const groups = assets.form.groups.map(([title, fields]) => {
    const inOrder = ["menu", "boxes", "flag"].flatMap((kind) => fields.filter((field) => field.kind === kind));
    const elements = inOrder.map((field) => elementOf(field, rules.values));
    return element("fieldset", {}, element("legend", {}, title), ...elements);
  });
  find(form, ".groups").replaceChildren(...groups);

  // Names the set, or else marks what differs from the one last chosen.
  let base = rules.nearest;
  const describe = () => {
    closeBoxes(form);
    const { values, nearest, text } = readRuleFields(form);
    if (text === nearest) base = nearest;
    const changed = Object.entries(values)
      .filter(([name, value]) => `${assets.sets[base][name]}` !== `${value}`)
      .map(([name]) => name);
    set.value = changed.length ? "" : base;
    for (const [row, name] of withData(form, "field")) row.classList.toggle("changed", changed.includes(name));
    find(form, ".about").textContent = changed.length
      ? `As ${base}, with ${changed.length} ${changed.length > 1 ? "rules" : "rule"} changed.`
      : assets.form.summaries[base];
  };
  form.onchange = ({ target }) => {
    if (target === set && !set.value) {
      findAs(form, "details", HTMLDetailsElement).open = true;
    } else if (target !== find(form, "[type=file]")) {
      if (target === set) writeValues(form, assets.sets[set.value]);
      describe();
    }
  };
  writeValues(form, rules.values);
  describe();
}
