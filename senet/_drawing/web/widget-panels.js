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

function readRules(form, table) {
  const read = ({ name, kind, choices }) => {
    if (kind === "flag") return form.elements[name].checked;
    if (kind !== "houses") return choices[form.elements[name].selectedIndex][0];
    return boxesOf(form, name).filter((box) => box.checked).map((box) => Number(box.value));
  };
  return Object.fromEntries(table.fields.map((field) => [field.name, read(field)]));
}

function writeRules(form, table, rules) {
  for (const { name, kind } of table.fields) {
    if (kind !== "houses") form.elements[name][kind === "flag" ? "checked" : "value"] = rules[name];
    else for (const box of boxesOf(form, name)) box.checked = rules[name].includes(Number(box.value));
  }
}

function fillSetup(form, table) {
  const options = (pairs) => pairs.map(([value, label]) => new Option(label, value));
  const box = (properties, label) => element("label", {}, element("input", { type: "checkbox", ...properties }), label);
  const { opponent, side, first, set } = form.elements;
  opponent.replaceChildren(...options(table.opponents));
  set.replaceChildren(
    ...options(Object.keys(table.sets).map((name) => [name, name])),
    element("option", { value: "", hidden: true }, "your own"),
  );
  const fill = (selector, kinds, control) =>
    form.querySelector(selector).replaceChildren(...table.fields.filter(({ kind }) => kinds.includes(kind)).map(control));
  fill(".choices", ["count", "number", "word"], ({ name, label, choices }) =>
    element("label", {}, label, element("select", { name }, ...options(choices))),
  );
  fill(".flags", ["flag"], ({ name, label }) => box({ name }, label));
  fill(".houses", ["houses"], ({ name, label, choices }) => {
    const boxes = choices.map(([value, words]) => box({ name, value }, words));
    return element("div", { role: "group", ariaLabel: label }, element("span", {}, label), ...boxes);
  });

  const nameTheSet = () => {
    const rules = Object.entries(readRules(form, table));
    const fits = (name) => rules.every(([field, value]) => `${table.sets[name][field]}` === `${value}`);
    set.value = Object.keys(table.sets).find(fits) ?? "";
  };
  form.onchange = ({ target }) => (target === set ? writeRules(form, table, table.sets[set.value]) : nameTheSet());
  [opponent.value, side.value, first.value] = [table.opponent, table.side, table.first];
  writeRules(form, table, table.rules);
  nameTheSet();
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
