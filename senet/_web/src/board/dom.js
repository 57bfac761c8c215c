// Elements, a root of our own, and the page's theme.

import { assets } from "../engine/assets.js";

const night = matchMedia("(prefers-color-scheme: dark)");

/**
 * Strings among the children become text, never markup.
 * @param {string} tag
 * @param {Record<string, any>} settings its properties, with its dataset as `data`
 * @returns {any}
 */
export function element(tag, settings = {}, ...children) {
  const { data, ...properties } = settings;
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.dataset, data);
  made.append(...children);
  return made;
}

/** The second click of a double click would fall on whatever the first one brought. */
export const once = (act) => (event) => event.detail < 2 && act();

export const button = (words, act, properties = {}) =>
  element("button", { type: "button", onclick: once(act), ...properties }, words);

/**
 * Builds the markup in a shadow root, out of reach of a notebook's styles and shortcuts.
 * @returns {any}
 */
export function mount(host, markup) {
  host.dataset.lmSuppressShortcuts = "true";
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  shadow.innerHTML = `<style>${assets.css}</style>${markup}`;
  return shadow.querySelector(".senet");
}

function pageTheme() {
  const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
  if (jpThemeLight) return jpThemeLight === "true" ? "light" : "dark";
  if (vscodeThemeKind) return vscodeThemeKind.endsWith("light") ? "light" : "dark";
  return night.matches ? "dark" : "light";
}

/** Keeps `root` in the theme that `wanted()` names until `signal` aborts. Returns the updater. */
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

/** Sends the keys pressed within `root` to what `actionFor(key, target)` gives, if anything. */
export function onKeys(root, actionFor) {
  root.onkeydown = (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const action = !(altKey || ctrlKey || metaKey) && actionFor(key.length === 1 ? key.toLowerCase() : key, target);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || key.startsWith("Arrow")) action();
  };
}

export function download(text, name = "game.senet") {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
