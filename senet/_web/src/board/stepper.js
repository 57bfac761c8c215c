// The buttons and the slider of stepper.html, which step through a replay or a review.

const PACE_MS = 900;
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };

export class Stepper {
  at = 0;
  isPlaying = false;

  /** `show(at, isNext)` draws the board after `at` plies, from 0 to `last`. */
  constructor(controls, last, show) {
    this.controls = controls;
    this.last = last;
    this.show = show;
    const slider = controls.querySelector("input");
    slider.max = last;
    slider.oninput = () => this.go(slider.valueAsNumber);
    for (const button of controls.querySelectorAll("[data-go]")) button.onclick = () => this.press(button.dataset.go);
  }

  actionFor(key, target) {
    const isButtonsOwn = key === " " && target.matches("button, input[type=checkbox]");
    return key in KEYS && !isButtonsOwn && (() => this.press(KEYS[key]));
  }

  press(button) {
    if (button !== "play") this.go({ first: 0, back: this.at - 1, next: this.at + 1, last: this.last }[button]);
    else if (this.isPlaying) this.go(this.at);
    else this.go(this.at === this.last ? 0 : this.at + 1, true);
  }

  go(wanted, keepPlaying = false) {
    const at = Math.max(0, Math.min(this.last, wanted));
    const isNext = at === this.at + 1;
    const find = (selector) => this.controls.querySelector(selector);
    this.stop();
    this.at = at;
    this.isPlaying = keepPlaying && at < this.last;
    find(".count").textContent = `${at} / ${this.last}`;
    find("input").value = at;
    find("[data-go=play]").ariaPressed = this.isPlaying;
    for (const name of ["first", "back"]) find(`[data-go=${name}]`).ariaDisabled = at === 0;
    for (const name of ["last", "next"]) find(`[data-go=${name}]`).ariaDisabled = at === this.last;
    this.show(at, isNext);
    if (this.isPlaying) this.timer = setTimeout(() => this.go(at + 1, true), PACE_MS);
  }

  stop() {
    clearTimeout(this.timer);
  }
}
