// What is hidden in this frame, on all surfaces together.
/* exported record */
"use strict";

const record = new (class extends Emitter {
  #PAUSE_MS = 400;
  #scheduled = false;

  constructor() {
    super();
    // A busy room changes many times a second, and a video's record has thousands of lines.
    verdicts.addEventListener("change", async () => {
      if (this.#scheduled) return;
      this.#scheduled = true;
      await sleep(this.#PAUSE_MS);
      this.#scheduled = false;
      this.dispatchEvent(new Event("change"));
    });
  }

  /** @returns {{lines: HiddenLine[], unlisted: Record<string, number>, removable: number}} */
  hidden() {
    const { lines, removable } = danmaku.hidden();
    const others = [...comments.lines(), ...live.lines()].flatMap((line) => {
      const { text, kind, time, sender, name, verdict } = line;
      const reason = verdicts.reasonFor(line);
      if (!verdict || !reason) return [];
      const { findings, severity } = verdict;
      return [{ text, kind, time, sender, name, findings, severity, reason, cut: false }];
    });
    return { lines: [...others, ...lines], unlisted: verdicts.enabled ? live.unlisted : {}, removable };
  }

  counts() {
    const { lines, unlisted, removable } = this.hidden();
    const hidden = { ...unlisted };
    const unlistedCount = Object.values(unlisted).reduce((sum, count) => sum + count, 0);
    /** @type {PageReport["hiddenOn"]} */
    const hiddenOn = unlistedCount > 0 ? { live: unlistedCount } : {};
    let restorable = 0;
    for (const { kind, reason } of lines) {
      hiddenOn[kind] = (hiddenOn[kind] ?? 0) + 1;
      if (reason) hidden[reason.category] = (hidden[reason.category] ?? 0) + 1;
      else restorable += 1;
    }
    return { hidden, hiddenOn, restorable, removable };
  }

  /** @returns {Kind[]} */
  surfaces() {
    /** @type {Record<Kind, unknown>} */
    const present = {
      danmaku: videos.current(),
      comment: comments.surface.elements().length,
      live: live.rowsSeen + live.overlaySeen,
    };
    return /** @type {Kind[]} */ (Object.keys(present)).filter((kind) => present[kind]);
  }
})();
