// Has lines judged in batches. New lines never wait behind those that are only being asked about again.

import { Emitter } from "./emitter.js";
import { Lane } from "./lane.js";
import { adoptVerdict, itemOf } from "./line.js";
import { pageFacts } from "./page-facts.js";
import { verdicts } from "./verdicts.js";
import { workerLink } from "./worker-link.js";

/** @import { Judgement } from "../../shared/messages.js" */
/** @import { Line } from "./line.js" */

/** Emits "judged". */
export class CheckQueue extends Emitter {
  #STALLED_MS = 1000;
  #MAX_IDLE_ROUNDS = 3;
  #stream;
  #options;
  #failing = false;
  /** @type {WeakMap<Line, number>} */
  #idleRounds = new WeakMap();
  #new = this.#lane({ capacity: 1000, batchSize: 200, gapMs: 30, parallel: 3 }, true);
  #outdated = this.#lane({ capacity: 2000, batchSize: 100, gapMs: 60, parallel: 1 }, true);
  #provisional = this.#lane({ capacity: 5000, batchSize: 32, gapMs: 250, parallel: 1 }, false);

  /**
   * @param {() => string | null} stream
   * @param {object} [options]
   * @param {() => unknown} [options.ready] Awaited before each batch.
   * @param {boolean} [options.merge] Only for lines that have an id and a time.
   * @param {(line: Line) => unknown} [options.onVerdict] Called before "judged" is emitted.
   */
  constructor(stream, options = {}) {
    super();
    this.#stream = stream;
    this.#options = options;
  }

  /** Whether it is worth holding a line for its verdict. */
  get isPrompt() {
    return !this.#failing && this.#new.longestWaitMs < this.#STALLED_MS;
  }

  get size() {
    return this.#new.size + this.#outdated.size + this.#provisional.size;
  }

  /** @param {Line} line Has just appeared. */
  add(line) {
    this.#new.add(line);
  }

  /** @param {Line} line Is judged again if its verdict no longer holds. */
  renew(line) {
    if (verdicts.needsVerdict(line) && !this.#new.has(line)) this.#outdated.add(line);
  }

  /** @param {Line} line Has a provisional verdict. */
  follow(line) {
    this.#provisional.add(line);
  }

  /**
   * @param {ConstructorParameters<typeof Lane>[0]} pace
   * @param {boolean} hurry Takes the first model's verdict where the second would be slow.
   */
  #lane(pace, hurry) {
    return new Lane(pace, (lines) => this.#judge(lines, hurry));
  }

  /**
   * @param {Line[]} batch
   * @param {boolean} hurry
   */
  async #judge(batch, hurry) {
    const { ready, merge, onVerdict } = this.#options;
    await ready?.();
    const lines = batch.filter(
      (line) => verdicts.needsVerdict(line) || (verdicts.enabled && line.provisional),
    );
    if (lines.length === 0) return () => this.emit("judged");

    const items = lines.map(itemOf);
    const context = { ...pageFacts.context(this.#stream()), merge };
    const facts = pageFacts.latest;
    /** @type {Judgement | null} */
    const judgement = await workerLink.ask({ type: "content:judge-lines", context, items, hurry });
    this.#failing = !judgement;
    if (!judgement) return null;

    const stamp = verdicts.stamp(judgement.revision, facts);
    const pending = new Set(judgement.pending);
    const wasProvisional = lines.filter((line) => line.provisional);
    lines.forEach((line, index) => {
      const verdict = judgement.verdicts[index];
      // More of its context may have been drawn meanwhile.
      const isCurrent = JSON.stringify(itemOf(line)) === JSON.stringify(items[index]);
      const standing = { stamp: isCurrent ? stamp : undefined, provisional: pending.has(line.text) };
      if (verdict) adoptVerdict(line, verdict, standing);
      onVerdict?.(line);
    });
    const progressed = wasProvisional.length === 0 || wasProvisional.some((line) => !line.provisional);
    return () => {
      for (const line of lines) if (line.provisional) this.#followAgain(line, progressed);
      this.emit("judged");
    };
  }

  /**
   * @param {Line} line
   * @param {boolean} progressed
   */
  #followAgain(line, progressed) {
    const rounds = progressed ? 0 : (this.#idleRounds.get(line) ?? 0) + 1;
    this.#idleRounds.set(line, rounds);
    if (rounds < this.#MAX_IDLE_ROUNDS) this.follow(line);
  }
}
