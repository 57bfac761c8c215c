// What opens over the board: the rules, a new game, and the ways to share one.

import { button, element } from "./dom.js";
import { freshSeed, Game } from "./game.js";
import { SIDES } from "./position.js";
import { describeHouse, describeRules, houseName, markedHouses } from "./rulebook.js";
import { markingOf } from "./scene.js";
import { fillRuleFields, readRuleFields } from "./setup.js";
import { Sitting } from "./sitting.js";

function fillRules(panel, rules) {
  const entry = (title, words) => [element("h3", {}, title), element("p", {}, words)];
  const key = (house) =>
    element(
      "div",
      {},
      element("div", { className: "icon", innerHTML: markingOf(rules).icons[house] }),
      ...entry(`${house} · ${houseName(house, rules)}`, describeHouse(house, rules)),
    );
  const paragraphs = describeRules(rules).map(([title, words]) => element("div", {}, ...entry(title, words)));
  panel.querySelector(".paragraphs").replaceChildren(...paragraphs);
  panel.querySelector(".key").replaceChildren(...markedHouses(rules).map(key));
}

function link([label, address]) {
  const field = element("input", { readOnly: true, value: address, onfocus: () => field.select() });
  const copy = button("Copy", async () => {
    field.focus();
    // Where the browser keeps the clipboard from us, the address is at least selected.
    await navigator.clipboard?.writeText(address).then(
      () => copy.replaceChildren("Copied"),
      () => {},
    );
  });
  return element("div", { className: "link" }, element("label", {}, label, field), copy);
}

export class Panels {
  isOpen = false;

  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.table = table;
    this.form = table.find(".setup");
    for (const each of table.all("[data-panel]")) each.onclick = () => this.open(each.dataset.panel || null);
    const veil = table.find(".veil");
    veil.addEventListener("click", ({ target }) => target === veil && this.open(null));
    for (const each of table.all(".save")) each.onclick = () => table.save();

    const chooser = table.find("[type=file]");
    table.find(".browse").onclick = () => chooser.click();
    chooser.onchange = async () => {
      const [file] = chooser.files;
      if (!file) return;
      this.open(null);
      await table.attempt(() => table.openFile(file));
      chooser.value = "";
    };
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.open(null);
      table.attempt(() => this.start());
    };
  }

  /** Opens the panel of this name; null closes it. */
  open(name) {
    const { table } = this;
    this.isOpen = name !== null;
    if (name === "rules") fillRules(table.find(".rules"), table.view.scene.position.rules);
    if (name === "setup") this.fillSetup();
    if (name === "share") table.attempt(() => this.fillLinks());
    for (const panel of table.all(".panel")) panel.hidden = !panel.classList.contains(name);
    table.find(".veil").hidden = !this.isOpen;
    table.find(".case").inert = this.isOpen;
    (this.isOpen ? table.find(".sheet") : table.root).focus({ preventScroll: true });
  }

  async fillLinks() {
    const { table } = this;
    table.find(".links").replaceChildren(...(await table.backend.links(table.play.sitting)).map(link));
  }

  fillSetup() {
    const { game, opponent, side } = this.table.play.sitting;
    const { elements } = this.form;
    const offered = this.table.backend.opponents();
    if (!offered.some(([value]) => value === opponent)) offered.push([opponent, opponent]);
    elements.opponent.replaceChildren(...offered.map(([value, label]) => new Option(label, value)));
    elements.opponent.value = opponent;
    elements.side.value = side;
    elements.first.value = game.openingRolls.length ? "throw" : SIDES[game.start.turn];
    fillRuleFields(this.form, game.rules);
  }

  start() {
    const { opponent, side, first } = this.form.elements;
    const game = new Game(readRuleFields(this.form), { first: first.value, seed: freshSeed() });
    this.table.replace(new Sitting(game, opponent.value, Number(side.value)));
  }
}
