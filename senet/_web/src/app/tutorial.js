// A first game's worth of Senet in eight positions, under the standard rules.

import { button, element } from "../board/dom.js";
import { LIGHT, Position } from "../engine/position.js";
import { Rules } from "../engine/rules.js";
import { Exercise } from "./exercise.js";

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} words
 * @property {{light: number[], dark: number[]} & Pick<import("./exercise.js").Task, "roll" | "mustThrow" | "marks">} setup
 * @property {string} goal
 * @property {(ply: import("./state.js").Ply) => boolean} isRight
 * @property {string} after what is said once it is done
 */

/** @type {Lesson[]} */
const LESSONS = [
  {
    title: "The race",
    words:
      "Your light cones race the dark spools along the S, from house 1 to 30 and off the board. Throw the four sticks, and count the light faces. A throw with no light face counts as 5.",
    setup: { light: [2, 4, 6, 8, 10], dark: [1, 3, 5, 7, 9], roll: 2, mustThrow: true },
    goal: "click the glowing piece",
    isRight: () => true,
    after: "A piece moves by exactly the roll, and never onto one of its own side. After a 1, 4 or 5 you throw again.",
  },
  {
    title: "Swaps",
    words: "Land on a lone enemy piece, and the two change places.",
    setup: { light: [3, 9, 17], dark: [7, 13, 23], roll: 4 },
    goal: "swap the piece on 13",
    isRight: (ply) => ply.target === 13,
    after: "You gained four houses and dark lost four. Dark can do the same to any piece that you leave alone.",
  },
  {
    title: "Pairs",
    words:
      "Two pieces side by side protect each other: neither can be swapped. The red figures are the chances of a swap on dark's next throw.",
    setup: { light: [11, 14], dark: [8, 9], roll: 2, marks: { threats: [LIGHT], protected: [LIGHT] } },
    goal: "make a pair",
    isRight: (ply) => ply.after.sides[LIGHT].protected.length > 0,
    after: "Both are safe. Keeping your pieces together is most of the skill of Senet.",
  },
  {
    title: "Walls",
    words: "Three pieces in a row make a wall, which the enemy cannot pass.",
    setup: { light: [13, 17, 18], dark: [12, 14], roll: 3, marks: { walls: [LIGHT] } },
    goal: "build a wall",
    isRight: (ply) => ply.after.sides[LIGHT].walls.length > 0,
    after: "Dark is shut in for as long as the wall stands.",
  },
  {
    title: "Going back",
    words: "With no move forward you must go backward. With no move either way you pass.",
    setup: { light: [16], dark: [17, 18, 19], roll: 4, marks: { walls: [1] } },
    goal: "dark's wall is in the way",
    isRight: () => true,
    after: "That is why a wall hurts: it turns a good throw into a loss.",
  },
  {
    title: "The House of Beauty",
    words: "Every piece must stop on 26, by an exact roll, before it may go on.",
    setup: { light: [18, 23], dark: [9, 12], roll: 3 },
    goal: "land on 26",
    isRight: (ply) => ply.target === 26,
    after: "From here a 5 bears the piece off, and a 2, 3 or 4 takes it to the last three houses.",
  },
  {
    title: "The water",
    words: "A 1 from 26 falls into the water on 27, and the piece starts again from the ankh on 15.",
    setup: { light: [21, 26], dark: [9, 12], roll: 1 },
    goal: "keep out of the water",
    isRight: (ply) => !ply.isWater,
    after: "While a piece waits on 26, keep another that can use up a 1.",
  },
  {
    title: "Bearing off",
    words:
      "The dots on 28, 29 and 30 show the roll that takes a piece off the board. The first side with every piece off wins.",
    setup: { light: [28], dark: [24, 29], roll: 3 },
    goal: "bear off your last piece",
    isRight: () => true,
    after: "You won, and that is the whole game. In your own, press Hint whenever you wonder what is best and why.",
  },
];

/** @param {import("./shell.js").Shell} shell */
export function startTutorial(shell, index = 0) {
  const { title, words, setup, goal, isRight, after } = LESSONS[index];
  const { light, dark, ...rest } = setup;
  /** @type {(lesson: Lesson, i: number) => HTMLElement} */
  const line = (lesson, i) =>
    element(
      "li",
      {},
      button(lesson.title, () => startTutorial(shell, i), { ariaCurrent: `${i === index}` }),
    );
  new Exercise(shell, {
    ...rest,
    tab: "learn",
    position: Position.of(Rules.parse("standard"), light, dark),
    goal,
    notice: { title, words },
    verdict: async (ply) => ({ isRight: isRight(ply), words: isRight(ply) ? after : `${words} Try to ${goal}.` }),
    onward:
      index + 1 < LESSONS.length
        ? ["Next", () => startTutorial(shell, index + 1)]
        : ["Play", () => shell.show(shell.state.play, { news: null })],
    extras: () => [element("ol", { className: "lessons", ariaLabel: "Lessons" }, ...LESSONS.map(line))],
  });
}
