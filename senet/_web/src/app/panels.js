// What opens over the board: the rules, a new game, past games, and the ways to share one.

import { button, element, find, findAs, withData } from "../board/dom.js";
import { iconOf } from "../board/scene.js";
import { Refusal } from "../engine/engine.js";
import { freshSeed, Game } from "../engine/game.js";
import { SIDES } from "../engine/position.js";
import { describeHouse, describeRules, houseName, markedHouses } from "../engine/rulebook.js";
import { Session } from "../engine/session.js";
import { fillRuleFields, menuOf, readRuleFields } from "./rules_form.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { PastGame } from "./state.js"
 */

/** @type {Record<string, (shell: Shell, panel: HTMLElement) => unknown>} */
const FILLERS = { rules: fillRules, setup: fillSetup, games: fillPastGames, share: fillLinks };

/** @param {Shell} shell */
export function listenToPanels(shell) {
  const { root } = shell;
  for (const [each, name] of withData(root, "panel")) each.onclick = () => shell.openPanel(name || null);
  for (const each of root.querySelectorAll(".save")) each.addEventListener("click", () => shell.save());
  const backdrop = find(root, ".backdrop");
  backdrop.addEventListener("click", ({ target }) => target === backdrop && shell.openPanel(null));

  const chooser = findAs(root, "[type=file]", HTMLInputElement);
  find(root, ".browse").onclick = () => chooser.click();
  chooser.onchange = async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    shell.openPanel(null);
    await shell.attempt(() => shell.openFile(file));
    chooser.value = "";
  };

  const form = find(root, ".setup");
  form.onsubmit = (event) => {
    event.preventDefault();
    shell.openPanel(null);
    shell.attempt(() => {
      const [opponent, side, first] = ["opponent", "side", "first"].map((name) => menuOf(form, name).value);
      const rules = readRuleFields(form);
      if (!shell.backend.canSeat(opponent, rules)) {
        throw new Refusal(`${opponent} does not play these rules. Choose another opponent.`);
      }
      shell.replace(new Session(new Game(rules, { first, seed: freshSeed() }), opponent, Number(side)));
    });
  };
}

/** @param {Shell} shell */
export function drawPanel(shell) {
  const { root, state } = shell;
  for (const [name, fill] of Object.entries(FILLERS)) {
    const panel = find(root, `.panel.${name}`);
    panel.hidden = name !== state.panel;
    if (!panel.hidden) shell.attempt(() => fill(shell, panel));
  }
  find(root, ".backdrop").hidden = !state.panel;
  find(root, ".layout").inert = Boolean(state.panel);
  (state.panel ? find(root, ".sheet") : root).focus({ preventScroll: true });
}

/**
 * @param {Shell} shell
 * @param {HTMLElement} panel
 */
function fillRules(shell, panel) {
  const { rules } = shell.view.scene.position;
  /** @param {string[]} paragraph */
  const entry = ([title, words]) => [element("h3", {}, title), element("p", {}, words)];
  /** @param {number} house */
  const key = (house) =>
    element(
      "div",
      {},
      element("div", { className: "icon", innerHTML: iconOf(house, rules) }),
      ...entry([`${house} · ${houseName(house, rules)}`, describeHouse(house, rules)]),
    );
  const expert = shell.backend.learner?.describe(rules);
  const paragraphs = [...describeRules(rules), ...(expert ? [["The expert", expert]] : [])];
  find(panel, ".paragraphs").replaceChildren(...paragraphs.map((each) => element("div", {}, ...entry(each))));
  find(panel, ".key").replaceChildren(...markedHouses(rules).map(key));
}

/**
 * @param {Shell} shell
 * @param {HTMLElement} form
 */
function fillSetup({ session, backend }, form) {
  const { game, opponent, side } = session;
  const offered = backend.opponents();
  if (!offered.some(([value]) => value === opponent)) offered.push([opponent, opponent]);
  menuOf(form, "opponent").replaceChildren(...offered.map(([value, label]) => new Option(label, value)));
  menuOf(form, "opponent").value = opponent;
  menuOf(form, "side").value = `${side}`;
  menuOf(form, "first").value = game.openingRolls.length ? "throw" : SIDES[game.start.turn];
  fillRuleFields(form, game.rules);
}

/**
 * @param {Shell} shell
 * @param {HTMLElement} panel
 */
function fillPastGames(shell, panel) {
  const { pastGames } = shell.backend;
  /** @param {PastGame} game */
  const entry = (game) => {
    const { time, players, rules, plies, result, rating, text } = game;
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    /** @param {boolean} isReview */
    const open = (isReview) => {
      shell.openPanel(null);
      shell.attempt(() => {
        shell.open(text);
        return isReview && shell.review();
      });
    };
    const forget = button("Delete", () => {
      if (forget.textContent === "Delete") return forget.replaceChildren("Really delete?");
      pastGames?.forget(game);
      drawPanel(shell);
    });
    return element(
      "li",
      {},
      element("h3", {}, players),
      element("p", {}, `${result || "Unfinished."} ${rating && `Rating: ${rating}.`}`),
      element("p", { className: "about" }, `${when} · ${rules} · ${plies} ${plies === 1 ? "throw" : "throws"}`),
      element(
        "div",
        { className: "buttons" },
        result ? "" : button("Play on", () => open(false)),
        button("Review", () => open(true)),
        forget,
      ),
    );
  };
  find(panel, ".past").replaceChildren(...(pastGames?.list() ?? []).map(entry));
}

/**
 * @param {Shell} shell
 * @param {HTMLElement} panel
 */
async function fillLinks({ backend, session, view }, panel) {
  const list = find(panel, ".links");
  list.replaceChildren();
  const links = await backend.links?.(session, view.scene.position, view.rollInHand);
  list.replaceChildren(...(links ?? []).map(link));
}

/** @param {string[]} labelAndAddress */
function link([label, address]) {
  const field = element("input", { readOnly: true, value: address });
  field.onfocus = () => field.select();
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
