// The buttons and the slider of stepper.html, which step through a replay or a review.

import { find, findAs, withData } from "./dom.js";

const PACE_MS = 900;
/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };

export class Stepper {
  at = 0;
  #isPlaying = false;
  #timer = 0;

  /**
   * @param {HTMLElement} controls
   * @param {number} last
   * @param {(at: number, isNext: boolean) => void} show draws the board after `at` plies, from 0 to `last`
   */
  constructor(controls, last, show) {
    this.controls = controls;
    this.last = last;
    this.show = show;
    this.slider = findAs(controls, "input", HTMLInputElement);
    this.slider.max = `${last}`;
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    for (const [button, name] of withData(controls, "go")) button.onclick = () => this.#press(name);
  }

  /**
   * @param {string} key
   * @param {HTMLElement} target
   */
  actionFor(key, target) {
    const isButtonsOwn = key === " " && target.matches("button, summary, input[type=checkbox]");
    return key in KEYS && !isButtonsOwn ? () => this.#press(KEYS[key]) : undefined;
  }

  /** @param {string} button */
  #press(button) {
    const wanted = { first: 0, back: this.at - 1, next: this.at + 1, last: this.last }[button];
    if (wanted !== undefined) this.go(wanted);
    else if (this.#isPlaying) this.go(this.at);
    else this.go(this.at === this.last ? 0 : this.at + 1, true);
  }

  /** @param {number} wanted */
  go(wanted, keepPlaying = false) {
    const { controls, last } = this;
    const at = Math.max(0, Math.min(last, wanted));
    const isNext = at === this.at + 1;
    this.stop();
    this.at = at;
    this.#isPlaying = keepPlaying && at < last;
    this.slider.valueAsNumber = at;
    find(controls, ".count").textContent = `${at} / ${last}`;
    find(controls, "[data-go=play]").ariaPressed = `${this.#isPlaying}`;
    for (const name of ["first", "back"]) find(controls, `[data-go=${name}]`).ariaDisabled = `${at === 0}`;
    for (const name of ["last", "next"]) find(controls, `[data-go=${name}]`).ariaDisabled = `${at === last}`;
    this.show(at, isNext);
    if (this.#isPlaying) this.#timer = setTimeout(() => this.go(at + 1, true), PACE_MS);
  }

  stop() {
    clearTimeout(this.#timer);
  }
}
