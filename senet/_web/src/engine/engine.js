// The C engine, as WebAssembly. csrc/wasm/reply.h is the other half.

import { assets, fromBase64, openAssets } from "./assets.js";

/** Input that is turned down, with words for the person who gave it. */
export class Refusal extends Error {}

/**
 * Someone's text, quoted and cut short, for a Refusal.
 * @param {string} text
 */
export const brief = (text) => `'${text.length > 40 ? `${text.slice(0, 40)}…` : text}'`;

/** @typedef {number | boolean | string | ArrayBufferView} Argument */

/** @type {Record<string, (...numbers: number[]) => number>} */
let entries;
/** @type {WebAssembly.Memory} */
let memory;
/** @type {Promise<void> | undefined} */
let started;

/** @param {string} packed */
async function instantiate(packed) {
  await openAssets(packed);
  const module = await WebAssembly.compile(fromBase64(assets.engine));
  // The C library asks for a clock and for files, which no entry point uses.
  const unused = () => {
    throw new Error("the engine called the system");
  };
  const system = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, unused]));
  const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system });
  memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  entries = /** @type {typeof entries} */ (exports);
  entries._initialize();
}

/**
 * Opens the assets and starts their engine, once. Nothing else works before this.
 * @param {string} packed
 */
export function startEngine(packed) {
  started ??= instantiate(packed);
  return started;
}

/** @param {string | ArrayBufferView} value */
function copyIn(value) {
  const data = typeof value === "string" ? new TextEncoder().encode(`${value.replaceAll("\0", "?")}\0`) : value;
  const address = entries.allocate(data.byteLength + 1);
  if (!address) throw new Refusal("out of memory");
  new Uint8Array(memory.buffer).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
  return address;
}

/** @param {Argument} value */
const isLent = (value) => typeof value === "string" || ArrayBuffer.isView(value);

/**
 * Calls an entry point. Strings and typed arrays are lent to it by address.
 * @param {string} name
 * @param {Argument[]} values
 */
export function call(name, ...values) {
  const numbers = values.map((value) => (isLent(value) ? copyIn(value) : Number(value)));
  try {
    return entries[name](...numbers);
  } finally {
    for (const address of numbers.filter((_, i) => isLent(values[i]))) entries.release(address);
  }
}

/**
 * As `call`, for an entry point that answers with JSON.
 * @param {string} name
 * @param {Argument[]} values
 * @returns {unknown}
 */
export function ask(name, ...values) {
  const start = call(name, ...values);
  const bytes = new Uint8Array(memory.buffer);
  /** @type {{error?: string}} */
  const answer = JSON.parse(new TextDecoder().decode(bytes.subarray(start, bytes.indexOf(0, start))));
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

/**
 * A copy of some of the engine's memory.
 * @param {number} address
 * @param {number} size
 */
export const readBytes = (address, size) => new Uint8Array(memory.buffer, address, size).slice();

/**
 * As `call`, for an entry point that answers with text.
 * @param {string} name
 * @param {Argument[]} values
 */
export const askText = (name, ...values) => /** @type {{words: string}} */ (ask(name, ...values)).words;
