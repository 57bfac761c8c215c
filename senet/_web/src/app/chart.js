// Light's chance to win over a game, as a control: a click on it goes to that ply.

import { element } from "../board/dom.js";
import { percent } from "../engine/words.js";

const [WIDTH, HEIGHT] = [360, 92];

export class Chart {
  constructor({ chances, rows }, onPick) {
    this.plies = Math.max(rows.length, 1);
    const y = (chance) => (HEIGHT * (1 - chance)).toFixed(1);
    const curve = chances.map((chance, played) => `${this.x(played)} ${y(chance)}`).join("L");
    const pin = ({ grade }, index) =>
      grade
        ? `<circle data-grade="${grade.name}" cx="${this.x(index + 1)}" cy="${y(chances[index + 1])}" r="3.6"/>`
        : "";
    const label = `Light's chance to win, from ${percent(chances[0])} to ${percent(chances.at(-1))}`;
    this.element = element("div", {
      className: "chart",
      innerHTML: `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${label}">
        <path class="share" d="M0 ${HEIGHT}L${curve}H${WIDTH}V${HEIGHT}z"/><path class="even" d="M0 ${HEIGHT / 2}H${WIDTH}"/>
        <path class="curve" d="M${curve}"/><path class="cursor"/>${rows.map(pin).join("")}</svg>`,
    });
    const pick = ({ buttons, clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      if (buttons) onPick(Math.round(((clientX - left) / width) * this.plies));
    };
    for (const event of ["pointerdown", "pointermove"]) this.element.addEventListener(event, pick);
  }

  x(played) {
    return ((WIDTH * played) / this.plies).toFixed(1);
  }

  pointAt(played) {
    this.element.querySelector(".cursor").setAttribute("d", `M${this.x(played)} 0V${HEIGHT}`);
  }
}
