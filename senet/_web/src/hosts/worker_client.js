// The page's end of a worker: it sends worker.js a task, and awaits the answer.

/** @import { Reply, Tasks } from "./worker.js" */

const NO_WORKER = "The browser did not start the worker in which the bots and the coach think. A site may forbid one.";

export class WorkerClient {
  /** @type {Map<number, (reply: Reply) => void>} */
  #waiting = new Map();
  #asked = 0;
  /** Once the worker is of no use, why. Every task then fails, whether it was sent before or after. */
  #breakdown = "";
  #worker;

  /** @param {string} source */
  constructor(source) {
    this.#worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    this.#worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => this.#waiting.get(data.id)?.(data);
    this.#worker.onerror = () => this.stop(NO_WORKER);
  }

  /**
   * @template {keyof Tasks} Task
   * @param {Task} task
   * @param {Parameters<Tasks[Task]>} values
   * @returns {Promise<Awaited<ReturnType<Tasks[Task]>>>}
   */
  ask(task, ...values) {
    if (this.#breakdown) return Promise.reject(new Error(this.#breakdown));
    const id = this.#asked++;
    this.#worker.postMessage({ id, task, values });
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ answer, error }) => {
        this.#waiting.delete(id);
        if (error) reject(new Error(error));
        else resolve(/** @type {Awaited<ReturnType<Tasks[Task]>>} */ (answer));
      });
    });
  }

  /**
   * Sends a task without which the worker is of no use.
   * @template {keyof Tasks} Task
   * @param {Task} task
   * @param {Parameters<Tasks[Task]>} values
   */
  require(task, ...values) {
    this.ask(task, ...values).catch((/** @type {Error} */ error) => this.stop(error.message));
  }

  /** @param {string} why */
  stop(why) {
    this.#breakdown ||= why;
    this.#worker.terminate();
    for (const [id, settle] of this.#waiting) settle({ id, error: this.#breakdown });
  }
}
