// The whole game, a line for each ply.

import { element } from "../board/dom.js";
import { SIDES } from "../engine/position.js";
import { describeMove, describePly } from "../engine/words.js";

export class MoveList {
  shown = [];

  /** `onPick` gets the number of a ply that is clicked. */
  constructor(list, onPick) {
    this.list = list;
    this.onPick = onPick;
  }

  line(ply, number, grade, names) {
    const part = (className, words) => element("span", { className }, words);
    return element(
      "li",
      { title: describePly(ply, names), data: { grade: grade?.name ?? "" }, onclick: () => this.onPick(number) },
      part("number", `${number}`),
      element(
        "span",
        { className: `thrown ${SIDES[ply.side]}`, role: "img", ariaLabel: `${names[ply.side]} threw ${ply.roll}` },
        `${ply.roll}`,
      ),
      part("deed", describeMove(ply)),
      grade ? part("grade", grade.name) : "",
    );
  }

  /** Scrolls to ply number `current`, or else to the end. `rows` are an analysis's. */
  show({ plies, names, rows = [], current = undefined }) {
    const { list, shown } = this;
    const stale = shown.findIndex(({ ply, grade }, i) => ply !== plies[i] || grade !== rows[i]?.grade);
    if (stale >= 0) for (const { line } of shown.splice(stale)) line.remove();
    for (let i = shown.length; i < plies.length; i++) {
      const [ply, grade] = [plies[i], rows[i]?.grade];
      shown.push({ ply, grade, line: list.appendChild(this.line(ply, i + 1, grade, names)) });
    }
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = shown[current - 1]?.line;
    line?.setAttribute("aria-current", "step");
    if (line) list.scrollTop = line.offsetTop - list.clientHeight / 2 + line.offsetHeight / 2;
    else list.scrollTop = current === 0 ? 0 : list.scrollHeight;
  }
}
