// The offer to let the expert learn rules that it knows only roughly, and the progress of that.

import { find, findAs, onFirstClick } from "../board/dom.js";
import { percent } from "../engine/words.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Learner } from "./state.js"
 */

const OFFER = "The expert knows these rules only roughly. It can learn them in a few minutes, while you go on.";
const AFTERWARDS = {
  remembered: "The expert and the coach now know these rules, and this browser will remember them.",
  learned: "The expert and the coach now know these rules, until the page is closed: the browser would not store them.",
};

/** @param {Shell} shell */
export function drawLearning(shell) {
  const { root, view, backend, session } = shell;
  const { learner } = backend;
  const { rules } = view.scene.position;
  const card = find(root, ".learning");
  const needsExpert = view.tab === "play" ? session.opponent === "expert" : view.tab !== "learn";
  card.hidden = !(learner?.run || (needsExpert && learner?.isUnlearned(rules)));
  if (!learner || card.hidden) return;
  const { run } = learner;
  const [bar, control] = [findAs(card, "progress", HTMLProgressElement), find(card, "button")];
  bar.hidden = !run;
  bar.value = run?.done ?? 0;
  find(card, "p").textContent = run ? `Learning ${run.rules} by playing itself: ${percent(run.done)}` : OFFER;
  const label = run ? "Stop" : "Learn these rules";
  if (control.textContent !== label) control.textContent = label;
  control.onclick = onFirstClick(() => (run ? learner.stop() : shell.attempt(() => learn(shell, learner))));
}

/**
 * @param {Shell} shell
 * @param {Learner} learner
 */
async function learn(shell, learner) {
  const outcome = await learner.learn(shell.view.scene.position.rules);
  if (outcome === "stopped") return;
  for (const mode of new Set([shell.state.play, shell.state.mode])) mode.judgeAfresh?.();
  shell.tell({ kind: "right", title: "Rules learned", words: AFTERWARDS[outcome] });
}
