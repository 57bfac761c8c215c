// Thinks away from the page's thread: one task at a time, in the order in which they came.

import { bots } from "../engine/bots.js";
import { startEngine } from "../engine/engine.js";

/**
 * @typedef {typeof tasks} Tasks
 * @typedef {{id: number, task: keyof Tasks, values: unknown[]}} Request
 * @typedef {{id: number, answer?: unknown, error?: string}} Reply
 */

const tasks = { ...bots, start: startEngine };
let queue = Promise.resolve();

self.onmessage = (/** @type {MessageEvent<Request>} */ { data: { id, task, values } }) => {
  queue = queue
    .then(() => Reflect.apply(tasks[task], tasks, values))
    .then(
      (answer) => postMessage({ id, answer }),
      (error) => postMessage({ id, error: error.message }),
    );
};
