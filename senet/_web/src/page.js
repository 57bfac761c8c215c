// The script of `senet web`'s page, and of a saved review. senet/_views/page.py writes both.

import { readAddress, usualSitting } from "./address.js";
import { download } from "./dom.js";
import { Refusal, startEngine } from "./engine.js";
import { unpack } from "./kit.js";
import { allTabs, Local, thisTab } from "./local.js";
import { readRecord, writeRecord } from "./records.js";
import { USUAL_SETTINGS } from "./settings.js";
import { HUMAN, Sitting } from "./sitting.js";
import { Table } from "./table.js";

const host = document.querySelector("main");
const forever = new AbortController().signal;

/** The stored game, or else a notice of what is wrong with it. A damaged one is put aside, not lost. */
function storedGame(backend) {
  const text = thisTab.get("game") ?? allTabs.get("game");
  try {
    const sitting = text === null ? undefined : Sitting.read(text);
    if (sitting && !backend.canSeat(sitting.opponent)) throw new Refusal("its opponent is unknown");
    return { sitting };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    allTabs.put("damaged", text);
    const words = `The stored game is damaged, and has been put aside: ${error.message}`;
    return { news: { kind: "trouble", words, buttons: [["Download it", () => download(text, "damaged.senet")]] } };
  }
}

/** Applies the address. Its game is begun once: after a reload, the stored one goes on. */
async function followAddress(table, backend, earlier) {
  let trouble;
  let asked;
  try {
    const { settings, sitting } = await readAddress(location.hash, backend.rules, (opponent) =>
      backend.canSeat(opponent),
    );
    Object.assign(backend.settings, settings);
    if (!earlier || thisTab.get("address") !== location.hash) asked = sitting;
    thisTab.put("address", location.hash);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    trouble = { kind: "trouble", words: `The address was not followed: ${error.message}` };
  }
  if (asked || !earlier) table.replace(asked ?? usualSitting(backend.rules), earlier);
  else table.seat(earlier);
  if (trouble) table.tell(trouble);
}

async function openGame(packedKit, page) {
  const backend = new Local(packedKit, page);
  const table = new Table(host, backend, forever);
  backend.onUnkept = () =>
    table.tell({
      kind: "trouble",
      words: "This browser will not store the game: download it from Share before you leave.",
    });
  const { sitting, news } = storedGame(backend);
  await followAddress(table, backend, sitting);
  if (news) table.tell(/** @type {any} */ (news));
  addEventListener("hashchange", () => followAddress(table, backend, table.play.sitting));
  return table;
}

/** A saved review has no bots and no judge: it brings the answers that its own judge gave. */
async function openReview({ record, answers, warnings }) {
  const settings = { ...USUAL_SETTINGS };
  const set = (name, value) => Object.assign(settings, { [name]: value });
  const table = new Table(
    host,
    { settings, set, judge: async () => answers, mistakes: [], caveat: () => warnings },
    forever,
  );
  table.seat(new Sitting(readRecord(record), HUMAN));
  table.halt();
  await table.review();
  return table;
}

async function main() {
  const packedKit = document.getElementById("kit").textContent;
  await startEngine(packedKit);
  const page = await unpack(document.getElementById("page").textContent);
  const table = await (page.record ? openReview(page) : openGame(packedKit, page));
  Object.assign(window, { senet: { record: () => writeRecord(table.play.game) } });
  if (window === window.top) table.root.focus({ preventScroll: true });
}

main().catch((error) => {
  (host.shadowRoot ?? host).replaceChildren(`Senet could not start in this browser: ${error.message}`);
  throw error;
});
