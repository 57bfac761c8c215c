// The entry point of `senet web`'s page, and of a saved review. senet/_web/page.py writes both.

import { AnalysisBoard } from "../app/analysis_board.js";
import { Shell } from "../app/shell.js";
import { USUAL_SETTINGS } from "../app/state.js";
import { download, find } from "../board/dom.js";
import { unpack } from "../engine/assets.js";
import { Refusal, startEngine } from "../engine/engine.js";
import { readRecord, writeRecord } from "../engine/game.js";
import { HUMAN, Session } from "../engine/session.js";
import { readAddress, usualSession } from "./address.js";
import { PageBackend } from "./page_backend.js";
import { allTabs, freshKey, thisTab } from "./storage.js";

/**
 * @import { Backend, Notice } from "../app/state.js"
 * @import { GamePage } from "./page_backend.js"
 * @typedef {{record: string, answers: number[][], reasons: Record<string, string>, warnings: string}} ReviewPage what `review_page` packs
 */

const UNSAVED = "This browser will not store the game: download it from Share before you leave.";

const host = find(document, "main");
const forever = new AbortController().signal;

/**
 * A stored game, or else a notice of what is wrong with it. A damaged one is put aside, not lost.
 * @param {PageBackend} backend
 * @param {string | undefined} text
 * @returns {{session?: Session, trouble?: Notice}}
 */
function readStored(backend, text) {
  if (text === undefined) return {};
  try {
    const session = Session.read(text);
    backend.pastGames.keep(session);
    // Its opponent may be the guest of another page, which shares this one's storage.
    return backend.canSeat(session.opponent, session.game.rules) ? { session } : {};
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    allTabs.put("damaged", text);
    const words = `The stored game is damaged, and has been put aside: ${error.message}`;
    return { trouble: { kind: "trouble", words, buttons: [["Download it", () => download(text, "damaged.senet")]] } };
  }
}

/**
 * What the address asks for, or else a notice of what is wrong with it.
 * @param {PageBackend} backend
 * @returns {Promise<Partial<import("./address.js").Address> & {trouble?: Notice}>}
 */
async function readLocation(backend) {
  try {
    return await readAddress(location.hash, backend.rules, backend.canSeat.bind(backend), backend.guest);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { trouble: { kind: "trouble", words: `The address was not followed: ${error.message}` } };
  }
}

/**
 * Shows the game of this entry in the tab's history. An address begins its game only once: after a reload, or after
 * Back and Forward, the game goes on from where it was left.
 * @param {Shell} shell
 * @param {PageBackend} backend
 * @param {boolean} hasGame whether the shell's game is the person's own, not a stand-in
 */
async function followAddress(shell, backend, hasGame) {
  const address = await readLocation(backend);
  const slot = history.state?.slot;
  const left = slot === backend.slot ? {} : readStored(backend, thisTab.get(`game.${slot}`));
  const isFollowed = hasGame && (slot === backend.slot || thisTab.get("address") === location.hash);
  const next = left.session ?? (isFollowed ? undefined : address.session);

  Object.assign(backend.settings, address.settings);
  if (next) backend.slot = left.session ? slot : freshKey();
  history.replaceState({ slot: backend.slot }, "");
  thisTab.put("address", location.hash);

  shell.replace(next ?? shell.session);
  if (address.analysis) AnalysisBoard.open(shell, address.analysis.position, address.analysis.roll);
  const trouble = left.trouble ?? address.trouble;
  if (trouble) shell.tell(trouble);
}

/**
 * @param {string} packedAssets
 * @param {GamePage} page
 */
async function openGame(packedAssets, page) {
  const backend = new PageBackend(packedAssets, page);
  backend.slot = thisTab.get("slot") ?? freshKey();
  const { session: latest, trouble } = readStored(backend, thisTab.get("game") ?? allTabs.get("game"));
  // A page that was made for a guest opens on a game against it.
  const session = !backend.guest || thisTab.get("game") || latest?.opponent === backend.guest ? latest : undefined;
  const shell = new Shell(host, backend, session ?? usualSession(backend.rules, backend.guest), forever);
  backend.onUnsaved = () => shell.tell({ kind: "trouble", words: UNSAVED });
  await followAddress(shell, backend, Boolean(session));
  if (trouble) shell.tell(trouble);
  addEventListener("hashchange", () => followAddress(shell, backend, true));
  return shell;
}

/**
 * A saved review has no bots and no judge: it brings the values and the reasons that its own judge gave.
 * @param {ReviewPage} page
 */
async function openReview({ record, answers, reasons, warnings }) {
  const settings = { ...USUAL_SETTINGS };
  /** @type {Backend} */
  const backend = {
    settings,
    set: (changes) => Object.assign(settings, changes),
    judge: async () => answers,
    reasons: async (_rules, position, roll) => ({ words: reasons[`${position} ${roll}`] ?? "", reasons: [] }),
    playOut: async () => [],
    caveat: () => warnings,
    choose: async () => null,
    keep() {},
    opponents: () => [],
    canSeat: () => false,
    mistakes: [],
  };
  const shell = new Shell(host, backend, new Session(readRecord(record), HUMAN), forever);
  shell.root.classList.add("review-only");
  await shell.review();
  return shell;
}

async function main() {
  const [packedAssets, packedPage] = ["#assets", "#page"].map((id) => find(document, id).textContent);
  await startEngine(packedAssets);
  const page = /** @type {GamePage | ReviewPage} */ (await unpack(packedPage));
  const shell = await ("record" in page ? openReview(page) : openGame(packedAssets, page));
  Object.assign(window, { senet: { record: () => writeRecord(shell.session.game) } });
  if (window === window.top) shell.root.focus({ preventScroll: true });
}

main().catch((error) => {
  (host.shadowRoot ?? host).replaceChildren(`Senet could not start in this browser: ${error.message}`);
  throw error;
});
