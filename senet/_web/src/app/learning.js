// The card that offers to let the expert learn rules that it knows only roughly, and shows the progress of that.

import { find, findAs, onFirstClick } from "../board/dom.js";
import { percent } from "../engine/words.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Learner } from "./state.js"
 */

const OFFER = "The expert knows these rules only roughly. It can learn them in a few minutes, while you play on.";
const ENDLESS = "Games do not seem to end under these rules: no trial game did. Expect a draw.";
const KEPT = {
  remembered: "This browser will remember them.",
  learned: "They will be forgotten when the page is closed, because the browser would not store them.",
};

/** @param {Shell} shell */
export function drawLearning(shell) {
  const { root, view, backend, session } = shell;
  const { learner } = backend;
  const card = find(root, ".learning");
  const run = learner?.run;
  const knowledge = learner?.knowledgeOf(view.scene.position.rules);
  const needsExpert = view.tab !== "play" || session.opponent === "expert" || view.scene.ranking?.length;
  const isOffered = knowledge === "rough" && needsExpert;
  card.hidden = !(run || (view.tab !== "learn" && (isOffered || knowledge === "endless")));
  if (!learner || card.hidden) return;
  const [bar, control] = [findAs(card, "progress", HTMLProgressElement), find(card, "button")];
  bar.hidden = !run;
  bar.value = run?.done ?? 0;
  const progress = run && `The expert is learning ${run.rules} by playing against itself: ${percent(run.done)}`;
  find(card, "p").textContent = progress || (isOffered ? OFFER : ENDLESS);
  const label = run ? "Stop" : "Learn these rules";
  if (control.textContent !== label) control.textContent = label;
  control.hidden = !(run || isOffered);
  control.onclick = onFirstClick(() => (run ? learner.stop() : shell.attempt(() => learn(shell, learner))));
}

/**
 * @param {Shell} shell
 * @param {Learner} learner
 */
async function learn(shell, learner) {
  const { rules } = shell.view.scene.position;
  const outcome = await learner.learn(rules);
  if (outcome === "stopped") return;
  for (const mode of new Set([shell.state.play, shell.state.mode])) await mode.judgeAfresh?.();
  const words = `The expert has learned the rules ${rules.text}. ${KEPT[outcome]} ${learner.againstPython(rules)}`;
  shell.tell({ kind: "right", title: "Rules learned", words });
}
