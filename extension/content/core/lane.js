// A queue of lines that leaves in batches.

import { sleep } from "../../shared/timing.js";
import { LruMap } from "./lru-map.js";

/** @import { Line } from "./line.js" */

/** Sends batches at its own pace. When too many lines wait, the oldest are given up. */
export class Lane {
  #pace;
  #send;
  /** @type {LruMap<Line, true>} */
  #waiting;
  /** @type {Map<Line[], number>} When each batch that is under way was sent. */
  #underWay = new Map();
  /** @type {Set<Line>} */
  #asked = new Set();
  #resting = false;

  /**
   * @param {{capacity: number, batchSize: number, gapMs: number, parallel: number}} pace
   * @param {(lines: Line[]) => Promise<(() => void) | null>} send Gives what is to follow; null on failure.
   */
  constructor(pace, send) {
    this.#pace = pace;
    this.#send = send;
    this.#waiting = new LruMap(pace.capacity);
  }

  get size() {
    return this.#waiting.size + this.#asked.size;
  }

  get longestWaitMs() {
    const [oldest] = this.#underWay.values();
    return oldest === undefined ? 0 : performance.now() - oldest;
  }

  /** @param {Line} line */
  has(line) {
    return this.#waiting.has(line) || this.#asked.has(line);
  }

  /** @param {Line} line */
  add(line) {
    if (this.has(line)) return;
    this.#waiting.set(line, true);
    // A microtask later, so that lines that appear together travel together.
    if (!this.#resting) void this.#rest(Promise.resolve());
  }

  /** @param {Promise<unknown>} pause */
  async #rest(pause) {
    this.#resting = true;
    await pause;
    this.#resting = false;
    if (this.#waiting.size === 0 || this.#underWay.size >= this.#pace.parallel) return;
    void this.#sendBatch();
    void this.#rest(sleep(this.#pace.gapMs));
  }

  async #sendBatch() {
    const PAUSE_AFTER_FAILURE_MS = 2000;
    const lines = [...this.#waiting.keys()].slice(0, this.#pace.batchSize);
    for (const line of lines) {
      this.#waiting.delete(line);
      this.#asked.add(line);
    }
    this.#underWay.set(lines, performance.now());
    const followUp = await this.#send(lines);
    for (const line of lines) this.#asked.delete(line);
    if (!followUp) await sleep(PAUSE_AFTER_FAILURE_MS);
    this.#underWay.delete(lines);
    if (!this.#resting) void this.#rest(Promise.resolve());
    followUp?.();
  }
}
