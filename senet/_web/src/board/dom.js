// Elements, a root of our own, and the page's theme.

import { assets } from "../engine/assets.js";

/** @typedef {() => unknown} Action */

const night = matchMedia("(prefers-color-scheme: dark)");

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & {data?: Record<string, string>}} settings its properties, with its
 *   dataset as `data`
 * @param {(Node | string)[]} children
 */
export function element(tag, settings = {}, ...children) {
  const { data, ...properties } = settings;
  const made = document.createElement(tag);
  Object.assign(made, properties);
  Object.assign(made.dataset, data);
  made.append(...children);
  return made;
}

/**
 * An element of this kind, which our own markup is sure to have.
 * @template {Element} Kind
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => Kind} kind
 */
export function findAs(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the markup lacks ${selector}`);
}

/** @type {(parent: ParentNode, selector: string) => HTMLElement} */
export const find = (parent, selector) => findAs(parent, selector, HTMLElement);

/**
 * Each element that has the attribute `data-<name>`, with its value.
 * @param {ParentNode} parent
 * @param {string} name
 * @returns {[HTMLElement, string][]}
 */
export function withData(parent, name) {
  const found = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(`[data-${name}]`));
  return [...found].map((each) => [each, each.dataset[name] ?? ""]);
}

/**
 * Ignores the second click of a double click, which would fall on whatever the first one brought.
 * @type {(act: Action) => (event: MouseEvent) => void}
 */
export const onFirstClick = (act) => (event) => {
  if (event.detail < 2) act();
};

/** @type {(words: string, act: Action, properties?: Partial<HTMLButtonElement>) => HTMLButtonElement} */
export const button = (words, act, properties = {}) =>
  element("button", { type: "button", onclick: onFirstClick(act), ...properties }, words);

/**
 * Builds the markup in a shadow root, out of reach of a notebook's styles and shortcuts.
 * @param {HTMLElement} host
 */
export function mount(host) {
  host.dataset.lmSuppressShortcuts = "true";
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  shadow.innerHTML = `<style>${assets.css}</style>${assets.markup}`;
  return find(shadow, ".senet");
}

function pageTheme() {
  const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
  if (jpThemeLight) return jpThemeLight === "true" ? "light" : "dark";
  if (vscodeThemeKind) return vscodeThemeKind.endsWith("light") ? "light" : "dark";
  return night.matches ? "dark" : "light";
}

/**
 * Keeps `root` in the theme that `wanted()` names until `signal` aborts. Returns the updater.
 * @param {HTMLElement} root
 * @param {() => string} wanted
 * @param {AbortSignal} signal
 */
export function followTheme(root, wanted, signal) {
  const update = () => {
    root.dataset.theme = wanted() === "auto" ? pageTheme() : wanted();
  };
  const observer = new MutationObserver(update);
  observer.observe(document.body, { attributes: true });
  night.addEventListener("change", update, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  update();
  return update;
}

/**
 * Sends the keys pressed within `root` to what `actionFor` gives, if anything. Letters come in lower case.
 * @param {HTMLElement} root
 * @param {(key: string, target: HTMLElement) => Action | undefined} actionFor
 */
export function onKeys(root, actionFor) {
  root.onkeydown = (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey || !(target instanceof HTMLElement)) return;
    const action = actionFor(key.length === 1 ? key.toLowerCase() : key, target);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || key.startsWith("Arrow")) action();
  };
}

/** @param {string} text */
export function download(text, name = "game.senet") {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
