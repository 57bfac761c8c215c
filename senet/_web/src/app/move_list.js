// A whole game or line of play, with a row for each ply.

import { element } from "../board/dom.js";
import { SIDES } from "../engine/position.js";
import { describeMove, describePly } from "../engine/words.js";

/**
 * @import { Ply } from "./state.js"
 *
 * @typedef {object} Listing
 * @property {Ply[]} plies
 * @property {string[]} names
 * @property {(number: number) => unknown} onPick gets the number, from 1, of a ply that is clicked
 * @property {(string | undefined)[]} [grades] each ply's
 * @property {number} [current] the number of the ply to scroll to; by default the last
 */

export class MoveList {
  /** @type {{ply: Ply, grade: string | undefined, row: HTMLElement}[]} */
  #shown = [];
  /** @type {Listing | undefined} */
  #listing;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.list = list;
  }

  /**
   * @param {Listing} listing
   * @param {number} index
   */
  #row({ plies, names, grades }, index) {
    const [ply, grade] = [plies[index], grades?.[index] ?? ""];
    /** @type {(className: string, words: string) => HTMLElement} */
    const part = (className, words) => element("span", { className }, words);
    const thrown = part(`thrown ${SIDES[ply.side]}`, `${ply.roll}`);
    Object.assign(thrown, { role: "img", ariaLabel: `${names[ply.side]} threw ${ply.roll}` });
    return element(
      "li",
      { title: describePly(ply, names), data: { grade }, onclick: () => this.#listing?.onPick(index + 1) },
      part("number", `${index + 1}`),
      thrown,
      part("move", describeMove(ply)),
      grade && part("grade", grade),
    );
  }

  /** @param {Listing | undefined} listing none hides the list */
  show(listing) {
    const [list, shown] = [this.list, this.#shown];
    this.#listing = listing;
    list.hidden = !listing;
    if (!listing) return;
    const { plies, grades = [], current } = listing;
    const stale = shown.findIndex(({ ply, grade }, i) => ply !== plies[i] || grade !== grades[i]);
    if (stale >= 0) for (const { row } of shown.splice(stale)) row.remove();
    for (let i = shown.length; i < plies.length; i++) {
      shown.push({ ply: plies[i], grade: grades[i], row: list.appendChild(this.#row(listing, i)) });
    }
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = current ? shown[current - 1].row : undefined;
    row?.setAttribute("aria-current", "step");
    if (row) list.scrollTop = row.offsetTop - list.clientHeight / 2 + row.offsetHeight / 2;
    else list.scrollTop = current === 0 ? 0 : list.scrollHeight;
  }
}
