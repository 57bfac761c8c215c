// What the tabs, the buttons, the board and the keys do.

import { find, onFirstClick, onKeys, withData } from "../board/dom.js";
import { Refusal } from "../engine/engine.js";
import { OFF } from "../engine/position.js";
import { describeHouse, houseName, markedHouses } from "../engine/rulebook.js";
import { describeMove } from "../engine/words.js";
import { AnalysisBoard } from "./analysis_board.js";
import { startTutorial } from "./tutorial.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Action, Place, Ply } from "./state.js"
 */

/** @param {Shell} shell */
export function listen(shell) {
  const { root } = shell;
  /** @type {Record<string, Action>} */
  const tabs = {
    play: () => shell.show(shell.state.play, { news: null }),
    review: () => shell.review(),
    analysis: () => {
      const { tab, scene, rollInHand } = shell.view;
      if (tab !== "analysis") AnalysisBoard.open(shell, scene.position, rollInHand);
    },
    puzzles: () => shell.puzzles.next(),
    learn: () => startTutorial(shell),
  };
  for (const [tab, name] of withData(root, "tab")) tab.onclick = () => shell.attempt(tabs[name]);
  for (const [each, name] of withData(root, "do")) each.onclick = onFirstClick(() => press(shell, name));
  for (const [box, name] of withData(root, "switch"))
    box.onchange = () => shell.set({ [name]: box.matches(":checked") });
  find(root, ".theme").onclick = () => shell.set({ theme: root.dataset.theme === "dark" ? "light" : "dark" });
  onKeys(root, (key, target) => actionFor(shell, key, target));
}

/**
 * @param {Shell} shell
 * @param {string} name of a button
 */
function press(shell, name) {
  const act = shell.view.actions?.[name];
  if (act) shell.attempt(act);
}

/** @type {(shell: Shell, ply: Ply) => unknown} */
const play = (shell, ply) => shell.attempt(() => shell.view.play?.(ply));

/**
 * @param {Shell} shell
 * @param {Place} place
 */
export function clickOnBoard(shell, place) {
  const { phase, scene, edit, rollInHand } = shell.view;
  const { position, moves = [] } = scene;
  const { rules } = position;
  const move = shell.board.moveAt(place);
  if (edit) return edit.click(place);
  if (move) return play(shell, move);
  if (place === "sticks") return phase === "throw" && press(shell, "primary");
  const isOwn = position.sides[position.turn].houses.includes(place);
  if (markedHouses(rules).includes(place) && !(isOwn && moves.length)) {
    return shell.tell({ title: `${place} · ${houseName(place, rules)}`, words: describeHouse(place, rules) });
  }
  if (phase === "throw") return shell.tell({ kind: "barred", words: `Throw the ${rules.diceName} first.` });
  try {
    if (moves.length && place < OFF) position.move(rollInHand, place);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    shell.tell({ kind: "barred", words: error.message });
  }
}

/**
 * @param {Shell} shell
 * @param {Place} from
 * @param {Place} to
 */
export function dropOnBoard(shell, from, to) {
  const { board, view } = shell;
  if (view.edit) return view.edit.drop(from, to);
  const [move, own] = [board.moveBetween(from, to), board.moveAt(from)];
  if (move) return play(shell, move);
  if (own) shell.tell({ kind: "barred", words: `With a ${own.roll}, that piece has one move: ${describeMove(own)}.` });
}

/**
 * @param {Shell} shell
 * @param {string} key
 * @param {HTMLElement} target
 * @returns {Action | undefined}
 */
function actionFor(shell, key, target) {
  const { state, view, board } = shell;
  if (state.panel) return key === "Escape" ? () => shell.openPanel(null) : undefined;
  if (target.matches("input[type=text]")) return undefined;
  if (state.mode.stepper) return state.mode.stepper.actionFor(key, target);
  const isOnPrimary = target.dataset.do === "primary";
  const hasOwnUse = !isOnPrimary && target.matches("input, summary, :not(.areas) > button");
  const pass = view.scene.moves?.find((ply) => ply.isPass);
  if (key === " " || key === "Enter") return hasOwnUse ? undefined : () => confirm(shell, isOnPrimary);
  return {
    ArrowLeft: () => board.choosePiece(-1),
    ArrowRight: () => board.choosePiece(1),
    h: () => press(shell, "hint"),
    u: () => press(shell, view.tab === "analysis" ? "back" : "undo"),
    p: () => pass && play(shell, pass),
  }[key];
}

/**
 * Space or Enter: moves the piece that has the focus, or else picks one, or else presses the main button.
 * @param {Shell} shell
 * @param {boolean} isOnPrimary
 */
function confirm(shell, isOnPrimary) {
  const { board, view } = shell;
  const isPrimaryMeant = view.primary === "Move" || view.tab === "analysis" || (isOnPrimary && view.primary === "Pass");
  if (board.focusedMove) play(shell, board.focusedMove);
  else if (board.moves.length && !isPrimaryMeant) board.choosePiece(1);
  else press(shell, "primary");
}
