// The changes that can be taken back, whichever view made them.

/**
 * @typedef {object} Step
 * @property {string} label What it did.
 * @property {() => Promise<unknown> | unknown} undo Gives `false` if what it changed is no longer there.
 * @property {object} [owner] Lets `forget` drop it.
 */

const MAX_STEPS = 100;

/** Sends "change". */
export class UndoHistory extends EventTarget {
  /** @type {Step[]} */
  #steps = [];
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  get latest() {
    return this.#steps.at(-1);
  }

  /**
   * Changes and undos wait for each other, so that Undo never passes the change that it was meant for.
   * @template T
   * @param {(record: (step: Step) => void) => Promise<T> | T} change
   * @returns {Promise<T>}
   */
  async perform(change) {
    const record = (/** @type {Step} */ step) => this.#keep([...this.#steps, step].slice(-MAX_STEPS));
    const result = this.#queue.then(() => change(record));
    this.#queue = result.catch(() => {});
    // That marks `result` as handled. The promise of an async method is another, so a failure is still shown.
    return result;
  }

  /** A step whose undo fails stays, to be tried again. */
  undo() {
    return this.perform(async () => {
      const step = this.latest;
      if (!step) return null;
      const wasThere = (await step.undo()) !== false;
      this.#keep(this.#steps.filter((other) => other !== step));
      return { label: step.label, wasThere };
    });
  }

  /** @param {object} owner */
  forget(owner) {
    this.#keep(this.#steps.filter((step) => step.owner !== owner));
  }

  /** @param {Step[]} steps */
  #keep(steps) {
    this.#steps = steps;
    this.dispatchEvent(new Event("change"));
  }
}

export const undoHistory = new UndoHistory();
