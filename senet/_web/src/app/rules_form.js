// The rule set and the single rules of the form for a new game.

import { element } from "../board/dom.js";
import { assets } from "../engine/assets.js";
import { Rules } from "../engine/rules.js";

const boxesOf = (form, name) => [...form.querySelectorAll(`input[name=${name}]`)];
const controls = () => assets.form.groups.flatMap(([, fields]) => fields);
const options = (pairs) => pairs.map(([value, label]) => new Option(label, value));

/** The last box of the rolls stands for a blank throw, whatever it is worth. */
const ticksOf = (name, values) => (name === "again" ? values[name].map((roll) => Math.min(roll, 5)) : values[name]);

function readValues(form) {
  const read = ({ name, kind, choices }) => {
    if (kind === "flag") return form.elements[name].checked;
    if (kind === "menu") return choices[form.elements[name].selectedIndex][0];
    return boxesOf(form, name)
      .filter((box) => box.checked)
      .map((box) => Number(box.value));
  };
  return Object.fromEntries(controls().map((field) => [field.name, read(field)]));
}

export const readRuleFields = (form) => new Rules(readValues(form));

function writeValues(form, values) {
  for (const { name, kind } of controls()) {
    if (kind !== "boxes") form.elements[name][kind === "flag" ? "checked" : "value"] = values[name];
    else for (const box of boxesOf(form, name)) box.checked = ticksOf(name, values).includes(Number(box.value));
  }
}

/** Clears and greys out each box that the other settings rule out. */
function closeBoxes(form) {
  for (const { name, choices } of controls().filter(({ kind }) => kind === "boxes")) {
    for (const box of boxesOf(form, name)) {
      const needs = choices.find(([value]) => value === Number(box.value))?.[2] ?? {};
      box.disabled = Object.entries(needs).some(([field, values]) => !values.includes(form.elements[field].value));
      box.checked &&= !box.disabled;
    }
  }
}

function control({ name, kind, label, choices }, values) {
  const box = (properties, words) => element("label", {}, element("input", { type: "checkbox", ...properties }), words);
  const boxes = () => {
    const unusual = ticksOf(name, values).filter((tick) => !choices.some(([value]) => value === tick));
    const all = [...choices, ...unusual.map((house) => [house, `${house}`])].sort(([a], [b]) => a - b);
    return all.map(([value, words]) => box({ name, value }, words));
  };
  const made = {
    flag: () => box({ name }, label),
    menu: () => element("label", {}, label, element("select", { name }, ...options(choices))),
    boxes: () => element("div", { role: "group", ariaLabel: label }, element("span", {}, label), ...boxes()),
  }[kind]();
  made.className = kind;
  made.dataset.field = name;
  return made;
}

/** @param {Rules} rules */
export function fillRuleFields(form, rules) {
  const { set } = form.elements;
  set.replaceChildren(...options([...Object.keys(assets.sets).map((name) => [name, name]), ["", "Custom"]]));
  const inOrder = (fields) =>
    ["menu", "boxes", "flag"].flatMap((kind) => fields.filter((field) => field.kind === kind));
  const group = ([title, fields]) =>
    element(
      "fieldset",
      {},
      element("legend", {}, title),
      ...inOrder(fields).map((field) => control(field, rules.values)),
    );
  form.querySelector(".groups").replaceChildren(...assets.form.groups.map(group));

  // Names the set, or else marks what differs from the one last chosen.
  let base = rules.nearest;
  const describe = () => {
    closeBoxes(form);
    const { values, nearest, text } = readRuleFields(form);
    if (text === nearest) base = nearest;
    const changed = Object.keys(values).filter((name) => `${assets.sets[base][name]}` !== `${values[name]}`);
    set.value = changed.length ? "" : base;
    for (const row of form.querySelectorAll("[data-field]"))
      row.classList.toggle("changed", changed.includes(row.dataset.field));
    form.querySelector(".about").textContent = changed.length
      ? `As ${base}, with ${changed.length} ${changed.length > 1 ? "rules" : "rule"} changed.`
      : assets.form.summaries[base];
  };
  form.onchange = ({ target }) => {
    if (target === set && !set.value) {
      form.querySelector("details").open = true;
    } else if (target.type !== "file") {
      if (target === set) writeValues(form, assets.sets[set.value]);
      describe();
    }
  };
  writeValues(form, rules.values);
  describe();
}
