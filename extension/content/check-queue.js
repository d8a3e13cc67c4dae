// Has lines judged in batches. New lines never wait behind those that are only being asked about again.
/* exported CheckQueue */
"use strict";

/** Sends batches at its own pace. When too many lines wait, the oldest are given up. */
class Lane {
  #pace;
  #send;
  /** @type {Recent<Line, true>} */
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
    this.#waiting = new Recent(pace.capacity);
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

class CheckQueue extends Emitter {
  #STALLED_MS = 1000;
  #MAX_IDLE_ROUNDS = 3;
  #stream;
  #ready;
  #failing = false;
  /** @type {WeakMap<Line, number>} */
  #idleRounds = new WeakMap();
  #new = this.#lane({ capacity: 1000, batchSize: 200, gapMs: 30, parallel: 3 });
  #outdated = this.#lane({ capacity: 2000, batchSize: 100, gapMs: 60, parallel: 1 });
  #provisional = this.#lane({ capacity: 5000, batchSize: 32, gapMs: 250, parallel: 1 });

  /**
   * @param {() => string | null} stream
   * @param {() => unknown} [ready] Awaited before each batch.
   */
  constructor(stream, ready = () => {}) {
    super();
    this.#stream = stream;
    this.#ready = ready;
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

  /** @param {ConstructorParameters<typeof Lane>[0]} pace */
  #lane(pace) {
    return new Lane(pace, (lines) => this.#judge(lines));
  }

  /** @param {Line[]} batch */
  async #judge(batch) {
    await this.#ready();
    const lines = batch.filter(
      (line) => verdicts.needsVerdict(line) || (verdicts.enabled && line.provisional),
    );
    if (lines.length === 0) return () => this.dispatchEvent(new Event("judged"));

    const items = lines.map(({ text, kind, id, time, sender }) => ({ text, kind, id, time, sender }));
    const context = pageFacts.context(this.#stream());
    const { identity } = pageFacts;
    const judgement = await workerLink.ask({ type: "content:judge-lines", context, items });
    this.#failing = !judgement;
    if (!judgement) return null;

    const stamp = verdicts.stamp(judgement.revision, identity);
    const pending = new Set(judgement.pending);
    const wasProvisional = lines.filter((line) => line.provisional);
    lines.forEach((line, index) => {
      const verdict = judgement.verdicts[index];
      if (verdict) verdicts.adopt(line, verdict, { stamp, provisional: pending.has(line.text) });
    });
    const progressed = wasProvisional.length === 0 || wasProvisional.some((line) => !line.provisional);
    return () => {
      for (const line of lines) if (line.provisional) this.#followAgain(line, progressed);
      this.dispatchEvent(new Event("judged"));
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
