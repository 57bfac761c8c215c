// The entry point of `senet web`'s page, and of a saved review. senet/_web/page.py writes both.

import { USUAL_SETTINGS } from "../app/settings.js";
import { Shell } from "../app/shell.js";
import { download } from "../board/dom.js";
import { unpack } from "../engine/assets.js";
import { Refusal, startEngine } from "../engine/engine.js";
import { readRecord, writeRecord } from "../engine/records.js";
import { HUMAN, Session } from "../engine/session.js";
import { readAddress, usualSession } from "./address.js";
import { allTabs, PageBackend, thisTab } from "./page_backend.js";

const host = document.querySelector("main");
const forever = new AbortController().signal;

/** The stored game, or else a notice of what is wrong with it. A damaged one is put aside, not lost. */
function storedGame(backend) {
  const text = thisTab.get("game") ?? allTabs.get("game");
  try {
    const session = text === null ? undefined : Session.read(text);
    if (session && !backend.canSeat(session.opponent)) throw new Refusal("its opponent is unknown");
    return { session };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    allTabs.put("damaged", text);
    const words = `The stored game is damaged, and has been put aside: ${error.message}`;
    return { news: { kind: "trouble", words, buttons: [["Download it", () => download(text, "damaged.senet")]] } };
  }
}

/** Applies the address. Its game is begun once: after a reload, the stored one goes on. */
async function followAddress(shell, backend, earlier) {
  let trouble;
  let asked;
  try {
    const { settings, session } = await readAddress(location.hash, backend.rules, (opponent) =>
      backend.canSeat(opponent),
    );
    Object.assign(backend.settings, settings);
    if (!earlier || thisTab.get("address") !== location.hash) asked = session;
    thisTab.put("address", location.hash);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    trouble = { kind: "trouble", words: `The address was not followed: ${error.message}` };
  }
  if (asked || !earlier) shell.replace(asked ?? usualSession(backend.rules), earlier);
  else shell.seat(earlier);
  if (trouble) shell.tell(trouble);
}

async function openGame(packedAssets, page) {
  const backend = new PageBackend(packedAssets, page);
  const shell = new Shell(host, backend, forever);
  backend.onUnkept = () =>
    shell.tell({
      kind: "trouble",
      words: "This browser will not store the game: download it from Share before you leave.",
    });
  const { session, news } = storedGame(backend);
  await followAddress(shell, backend, session);
  if (news) shell.tell(/** @type {any} */ (news));
  addEventListener("hashchange", () => followAddress(shell, backend, shell.play.session));
  return shell;
}

/** A saved review has no bots and no judge: it brings the answers that its own judge gave. */
async function openReview({ record, answers, warnings }) {
  const settings = { ...USUAL_SETTINGS };
  const set = (name, value) => Object.assign(settings, { [name]: value });
  const shell = new Shell(
    host,
    { settings, set, judge: async () => answers, mistakes: [], caveat: () => warnings },
    forever,
  );
  shell.seat(new Session(readRecord(record), HUMAN));
  shell.halt();
  await shell.review();
  return shell;
}

async function main() {
  const packedAssets = document.getElementById("assets").textContent;
  await startEngine(packedAssets);
  const page = await unpack(document.getElementById("page").textContent);
  const shell = await (page.record ? openReview(page) : openGame(packedAssets, page));
  Object.assign(window, { senet: { record: () => writeRecord(shell.play.game) } });
  if (window === window.top) shell.root.focus({ preventScroll: true });
}

main().catch((error) => {
  (host.shadowRoot ?? host).replaceChildren(`Senet could not start in this browser: ${error.message}`);
  throw error;
});
