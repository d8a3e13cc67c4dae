// Video danmaku by their text, for those whose id is not known. Each text of a reply is known from the
// reply's own judgement, and is not sent again when it is drawn.

import { CheckQueue } from "../../core/check-queue.js";
import { adoptVerdict } from "../../core/line.js";
import { LruMap } from "../../core/lru-map.js";
import { pageFacts } from "../../core/page-facts.js";
import { verdicts } from "../../core/verdicts.js";
import { followsFromText } from "./video.js";

/** @import { ReplyJudgement, Verdict } from "../../../shared/messages.js" */
/** @import { Line } from "../../core/line.js" */

/** @type {Map<Promise<unknown>, number>} The size of each reply that awaits its first judgement. */
export const repliesUnderWay = new Map();

export const knownTexts = new (class {
  /** @type {LruMap<string, Line>} */
  #lines = new LruMap(50_000);

  // A reply may yet tell of a text, and the daemon pardons a crowd's words only after it has seen the crowd.
  queue = new CheckQueue(
    () => pageFacts.stream,
    () => Promise.allSettled(repliesUnderWay.keys()),
  );

  /** @param {string} text */
  get(text) {
    return this.#lines.get(text.trim());
  }

  /** @param {string} text */
  open(text) {
    const line = this.get(text) ?? { kind: "danmaku", text: text.trim() };
    if (!this.#lines.has(line.text)) this.#lines.set(line.text, line);
    return line;
  }

  /**
   * @param {ReplyJudgement} judgement
   * @param {string} stamp
   */
  learn(judgement, stamp) {
    const pending = new Set(judgement.pending);
    const flagged = new Set(judgement.verdicts.map(({ text }) => text));
    const unflagged = [...new Set([...judgement.clean, ...pending])].filter((text) => !flagged.has(text));
    /** @type {Verdict[]} */
    const all = [...judgement.verdicts, ...unflagged.map((text) => ({ text, hide: false, findings: [] }))];
    for (const verdict of all) {
      const line = this.open(verdict.text);
      if (verdict.own) verdicts.noteOwn(line.text);
      const findings = verdict.findings.filter(followsFromText);
      adoptVerdict(line, { ...verdict, findings }, { stamp, provisional: pending.has(verdict.text) });
      if (line.provisional) this.queue.follow(line);
    }
  }
})();
