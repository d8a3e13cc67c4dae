// Has the texts of elements judged, a batch at a time.
/* exported checkQueue */
"use strict";

const checkQueue = new (class {
  #MAX_WAITING = 1000;
  #BATCH_SIZE = 200;
  #PAUSE_MS = 50;
  #PAUSE_AFTER_FAILURE_MS = 2000;
  /** @type {Set<string>} Includes the batch that is under way. */
  #waiting = new Set();
  #draining = false;

  /** Whether the last batch got no judgement. */
  failing = false;

  /** @param {string} text */
  add(text) {
    if (this.#waiting.size < this.#MAX_WAITING) this.#waiting.add(text);
    if (!this.#draining) void this.#drain();
  }

  async #drain() {
    this.#draining = true;
    while (this.#waiting.size > 0) {
      // The daemon can pardon a crowd's words only after it has seen the crowd.
      await repliesJudged();
      const texts = [...this.#waiting].slice(0, this.#BATCH_SIZE);
      const stream = videos.currentStream();
      const judgement = await workerLink.ask({ type: "content:judge-texts", stream, texts });
      for (const text of texts) this.#waiting.delete(text);
      this.failing = !judgement;
      if (judgement) knownTexts.learn(judgement.verdicts);
      const pause = this.failing ? this.#PAUSE_AFTER_FAILURE_MS : this.#PAUSE_MS;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    this.#draining = false;
  }
})();
