// Video danmaku by their text, for those whose id is not known. Each text of a reply is known from the
// reply's own judgement, and is not sent again when it is drawn.

import { CheckQueue } from "../../core/check-queue.js";
import { adoptVerdict } from "../../core/line.js";
import { LruMap } from "../../core/lru-map.js";
import { pageFacts } from "../../core/page-facts.js";
import { verdicts } from "../../core/verdicts.js";
import { withoutCountMark } from "../../widgets/count.js";
import { followsFromText } from "./video.js";

/** @import { ReplyJudgement, Verdict } from "../../../shared/messages.js" */
/** @import { Line } from "../../core/line.js" */

/** @type {Map<Promise<unknown>, number>} The size of each reply that awaits its first judgement. */
export const repliesUnderWay = new Map();

export const knownTexts = new (class {
  /** @type {LruMap<string, Line>} */
  #lines = new LruMap(50_000);

  /** @type {LruMap<string, string>} By count and words: the texts into which a count was written. */
  #counted = new LruMap(50_000);

  // A reply may yet tell of a text, and the daemon pardons a crowd's words only after it has seen the crowd.
  queue = new CheckQueue(() => pageFacts.stream, { ready: () => Promise.allSettled(repliesUnderWay.keys()) });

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

  /** @param {Verdict} verdict Of a line whose count has been written into its reply. */
  noteCounted({ text, count }) {
    this.#counted.set(`${count} ${withoutCountMark(text).trim()}`, text.trim());
  }

  /**
   * Anyone can end a line in " ×12", so only the counts that were written into a reply are taken off.
   * @param {string} drawn
   * @returns {{text: string, written?: number}} The text as it was judged, and the count that it was given.
   */
  asJudged(drawn) {
    const mark = / ×(\d+)$/.exec(drawn);
    const text = mark && this.#counted.get(`${mark[1]} ${drawn.slice(0, mark.index).trim()}`);
    return text ? { text, written: Number(mark[1]) } : { text: drawn };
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
