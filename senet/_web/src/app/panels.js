// What opens over the board: the rules, a new game, and the ways to share one.

import { button, element } from "../board/dom.js";
import { markingOf } from "../board/scene.js";
import { freshSeed, Game } from "../engine/game.js";
import { SIDES } from "../engine/position.js";
import { describeHouse, describeRules, houseName, markedHouses } from "../engine/rulebook.js";
import { Session } from "../engine/session.js";
import { fillRuleFields, readRuleFields } from "./rules_form.js";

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

  /** @param {import("./shell.js").Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.form = shell.find(".setup");
    for (const each of shell.all("[data-panel]")) each.onclick = () => this.open(each.dataset.panel || null);
    const veil = shell.find(".veil");
    veil.addEventListener("click", ({ target }) => target === veil && this.open(null));
    for (const each of shell.all(".save")) each.onclick = () => shell.save();

    const chooser = shell.find("[type=file]");
    shell.find(".browse").onclick = () => chooser.click();
    chooser.onchange = async () => {
      const [file] = chooser.files;
      if (!file) return;
      this.open(null);
      await shell.attempt(() => shell.openFile(file));
      chooser.value = "";
    };
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.open(null);
      shell.attempt(() => this.start());
    };
  }

  /** Opens the panel of this name; null closes it. */
  open(name) {
    const { shell } = this;
    this.isOpen = name !== null;
    if (name === "rules") fillRules(shell.find(".rules"), shell.view.scene.position.rules);
    if (name === "setup") this.fillSetup();
    if (name === "share") shell.attempt(() => this.fillLinks());
    for (const panel of shell.all(".panel")) panel.hidden = !panel.classList.contains(name);
    shell.find(".veil").hidden = !this.isOpen;
    shell.find(".case").inert = this.isOpen;
    (this.isOpen ? shell.find(".sheet") : shell.root).focus({ preventScroll: true });
  }

  async fillLinks() {
    const { shell } = this;
    shell.find(".links").replaceChildren(...(await shell.backend.links(shell.play.session)).map(link));
  }

  fillSetup() {
    const { game, opponent, side } = this.shell.play.session;
    const { elements } = this.form;
    const offered = this.shell.backend.opponents();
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
    this.shell.replace(new Session(game, opponent.value, Number(side.value)));
  }
}
