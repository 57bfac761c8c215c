// Light's chance to win over a game, as a control: a click on it, or a drag along it, goes to that ply.

import { element, findAs } from "../board/dom.js";
import { percent } from "../engine/words.js";

const [WIDTH, HEIGHT] = [360, 92];
/** How many pixels a finger goes sideways before it is taken to drag, and not to scroll the page. */
const DRAG_START = 12;

export class Chart {
  /**
   * @param {number[]} chances light's, at the start and after each ply
   * @param {(string | undefined)[]} grades each ply's
   * @param {(played: number) => void} onPick
   */
  constructor(chances, grades, onPick) {
    this.plies = Math.max(grades.length, 1);
    const y = (/** @type {number} */ played) => (HEIGHT * (1 - chances[played])).toFixed(1);
    const curve = chances.map((_, played) => `${this.#x(played)} ${y(played)}`).join("L");
    const pins = grades.map((grade, index) =>
      grade ? `<circle data-grade="${grade}" cx="${this.#x(index + 1)}" cy="${y(index + 1)}" r="3.6"/>` : "",
    );
    const label = `Light's chance to win, from ${percent(chances[0])} to ${percent(chances[grades.length])}`;
    this.element = element("div", {
      className: "chart",
      innerHTML: `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${label}">
        <path class="share" d="M0 ${HEIGHT}L${curve}H${WIDTH}V${HEIGHT}z"/><path class="even" d="M0 ${HEIGHT / 2}H${WIDTH}"/>
        <path class="curve" d="M${curve}"/><path class="cursor"/>${pins.join("")}</svg>`,
    });
    this.#listen(onPick);
  }

  /** @param {(played: number) => void} onPick */
  #listen(onPick) {
    const chart = this.element;
    let [startX, startY, isDragging] = [0, 0, false];
    /** @param {MouseEvent} event */
    const pick = ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      onPick(Math.round(((clientX - left) / width) * this.plies));
    };
    chart.onclick = pick;
    chart.onpointerdown = ({ clientX, clientY, pointerType }) => {
      [startX, startY, isDragging] = [clientX, clientY, pointerType === "mouse"];
    };
    chart.onpointermove = (event) => {
      if (!event.buttons) return;
      isDragging ||= Math.abs(event.clientX - startX) > Math.max(DRAG_START, Math.abs(event.clientY - startY));
      if (isDragging) pick(event);
    };
  }

  /** @param {number} played */
  #x(played) {
    return ((WIDTH * played) / this.plies).toFixed(1);
  }

  /** @param {number} played */
  pointAt(played) {
    findAs(this.element, ".cursor", SVGElement).setAttribute("d", `M${this.#x(played)} 0V${HEIGHT}`);
  }
}
