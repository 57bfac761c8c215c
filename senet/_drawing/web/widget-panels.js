// The rules and the form for a new game, filled in from the model's `_table`.

// Strings among the children become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fillRules(panel, table) {
  const entry = (title, words) => [element("h4", {}, title), element("p", {}, words)];
  panel.querySelector(".paragraphs").replaceChildren(
    ...table.paragraphs.map(([title, words]) => element("div", {}, ...entry(title, words))),
  );
  panel.querySelector(".key").replaceChildren(
    ...table.key.map(([icon, title, words]) =>
      element("div", {}, element("div", { className: "icon", innerHTML: icon }), ...entry(title, words)),
    ),
  );
}

const boxesOf = (form, name) => [...form.querySelectorAll(`input[name=${name}]`)];
const fieldsOf = (table) => table.groups.flatMap(([, fields]) => fields);

function readRules(form, table) {
  const read = ({ name, kind, choices }) => {
    if (kind === "flag") return form.elements[name].checked;
    if (kind === "menu") return choices[form.elements[name].selectedIndex][0];
    return boxesOf(form, name).filter((box) => box.checked).map((box) => Number(box.value));
  };
  return Object.fromEntries(fieldsOf(table).map((field) => [field.name, read(field)]));
}

function writeRules(form, table, rules) {
  for (const { name, kind } of fieldsOf(table)) {
    if (kind !== "boxes") form.elements[name][kind === "flag" ? "checked" : "value"] = rules[name];
    else for (const box of boxesOf(form, name)) box.checked = rules[name].includes(Number(box.value));
  }
}

// Clears and greys out each box that the other settings rule out.
function closeBoxes(form, table) {
  for (const { name, choices } of fieldsOf(table).filter(({ kind }) => kind === "boxes")) {
    boxesOf(form, name).forEach((box, index) => {
      const needs = Object.entries(choices[index][2]);
      box.disabled = needs.some(([field, values]) => !values.includes(form.elements[field].value));
      box.checked &&= !box.disabled;
    });
  }
}

const options = (pairs) => pairs.map(([value, label]) => new Option(label, value));

function control({ name, kind, label, choices }) {
  const box = (properties, words) => element("label", {}, element("input", { type: "checkbox", ...properties }), words);
  const boxes = () => choices.map(([value, words]) => box({ name, value }, words));
  const made = {
    flag: () => box({ name }, label),
    menu: () => element("label", {}, label, element("select", { name }, ...options(choices))),
    boxes: () => element("div", { role: "group", ariaLabel: label }, element("span", {}, label), ...boxes()),
  }[kind]();
  made.className = kind;
  made.dataset.field = name;
  return made;
}

function fillSetup(form, table) {
  const { opponent, side, first, set } = form.elements;
  opponent.replaceChildren(...options(table.opponents));
  set.replaceChildren(
    ...options(Object.keys(table.sets).map((name) => [name, name])),
    element("option", { value: "", hidden: true }, "your own"),
  );
  const inOrder = (fields) => ["menu", "boxes", "flag"].flatMap((kind) => fields.filter((field) => field.kind === kind));
  form.querySelector(".groups").replaceChildren(
    ...table.groups.map(([title, fields]) =>
      element("fieldset", {}, element("legend", {}, element("h4", {}, title)), ...inOrder(fields).map(control)),
    ),
  );

  // Names the set, or else marks what differs from the one last chosen, or the nearest.
  let base;
  const describe = () => {
    closeBoxes(form, table);
    const rules = readRules(form, table);
    const changes = (name) => Object.keys(rules).filter((field) => `${table.sets[name][field]}` !== `${rules[field]}`);
    const [nearest] = Object.keys(table.sets).sort((a, b) => changes(a).length - changes(b).length);
    if (!base || !changes(nearest).length) base = nearest;
    const changed = changes(base);
    set.value = changed.length ? "" : base;
    for (const row of form.querySelectorAll("[data-field]")) row.classList.toggle("changed", changed.includes(row.dataset.field));
    form.querySelector(".about").textContent = changed.length
      ? `As ${base}, with ${changed.length} ${changed.length > 1 ? "rules" : "rule"} changed.`
      : table.summaries[base];
  };
  form.onchange = ({ target }) => {
    if (target === set) writeRules(form, table, table.sets[set.value]);
    describe();
  };
  [opponent.value, side.value, first.value] = [table.opponent, table.side, table.first];
  writeRules(form, table, table.rules);
  describe();
}

function readSetup(form, table) {
  const { opponent, side, first } = form.elements;
  return { opponent: opponent.value, side: Number(side.value), first: first.value, rules: readRules(form, table) };
}

function download(record) {
  const href = URL.createObjectURL(new Blob([record], { type: "text/plain" }));
  element("a", { href, download: "game.senet" }).click();
  URL.revokeObjectURL(href);
}
