// Draws the state into the markup of shell.html.

import { button, element, find, withData } from "../board/dom.js";
import { drawLearning } from "./learning.js";

/** @import { Shell } from "./shell.js" */

/** @param {Shell} shell */
export function draw(shell) {
  const { root, view } = shell;
  const focused = root.querySelector(":focus");
  shell.board.show(view.scene, { mayThrow: view.phase === "throw", mayEdit: Boolean(view.edit) });
  drawControls(shell);
  drawNotice(shell);
  drawLearning(shell);
  find(root, ".status").textContent = view.status;
  find(root, ".log").replaceChildren(...(view.log ?? []).map((words) => element("p", {}, words)));
  drawExtras(find(root, ".extras"), view.extras ?? []);
  // The serial number tells a program that drives the page that it has been drawn again.
  const serial = Number(root.dataset.serial ?? 0) + 1;
  Object.assign(root.dataset, { mode: view.tab, phase: view.phase, serial });
  shell.moveList.show(view.list);
  // Or the keys would go dead when the button that was pressed goes.
  if (focused instanceof HTMLElement && !focused.offsetParent) root.focus({ preventScroll: true });
}

/**
 * Those that stay are not put in again, which would take the focus or a finger off them.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} extras
 */
function drawExtras(parent, extras) {
  const isSame = extras.length === parent.children.length && extras.every((each, i) => each === parent.children[i]);
  if (!isSame) parent.replaceChildren(...extras);
}

/** @param {Shell} shell */
function drawControls({ root, view, backend }) {
  const { tab, primary = "", actions = {}, scene } = view;
  const settings = new Map(Object.entries(backend.settings));
  for (const [each, name] of withData(root, "tab")) each.ariaCurrent = `${name === tab}`;
  for (const [each, name] of withData(root, "do")) {
    each.hidden = !(name in actions);
    each.ariaDisabled = `${!actions[name]}`;
  }
  for (const [box, name] of withData(root, "switch")) Object.assign(box, { checked: settings.get(name) });
  for (const word of root.querySelectorAll(".hit")) word.textContent = scene.position.rules.hitName;
  find(root, "[data-do=primary]").textContent = primary;
}

/**
 * The text in parts, such that no line breaks at the hyphen of a move.
 * @param {string} text
 */
const withWholeMoves = (text) =>
  text
    .split(/(\b\d\d?-(?:\d\d?|off)\b)/)
    .map((part, i) => (i % 2 ? element("span", { className: "whole" }, part) : part));

/** @param {Shell} shell */
export function drawNotice(shell) {
  const { kind = "", title = "", words, buttons = [] } = shell.state.news ?? shell.view.notice;
  const card = find(shell.root, ".notice");
  const hadFocus = card.matches(":focus-within");
  card.dataset.kind = kind;
  // Left alone if it is the same, or a screen reader would say it at every move.
  for (const [part, text] of Object.entries({ h2: title, p: words })) {
    if (find(card, part).textContent !== text) find(card, part).replaceChildren(...withWholeMoves(text));
  }
  find(card, "h2").hidden = !title;
  find(card, ".buttons").replaceChildren(...buttons.map(([label, act]) => button(label, () => shell.attempt(act))));
  if (hadFocus) shell.root.focus({ preventScroll: true });
}
