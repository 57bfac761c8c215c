// Thinks away from the page's thread: one request at a time, in the order in which they came.

import { startEngine } from "../engine/engine.js";
import { thinker } from "../engine/thinker.js";

const tasks = { ...thinker, start: startEngine };
let queue = Promise.resolve();

self.onmessage = ({ data: { id, task, values } }) => {
  queue = queue
    .then(() => tasks[task](...values))
    .then(
      (answer) => postMessage({ id, answer }),
      (error) => postMessage({ id, error: error.message }),
    );
};
