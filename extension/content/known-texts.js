// Video danmaku by their text: an element shows neither its sender nor its mode.
/* exported knownTexts */
"use strict";

const knownTexts = new (class {
  /** @type {Recent<string, Line>} */
  #lines = new Recent(50_000);

  // The daemon can pardon a crowd's words only after it has seen the crowd.
  queue = new CheckQueue(
    () => videos.currentStream(),
    () => repliesJudged(),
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

  /** @param {Finding} finding */
  followsFromText({ source, rule_type: ruleType }) {
    return source !== "flood" && source !== "cover" && ruleType !== "sender" && ruleType !== "user";
  }

  /**
   * @param {Judgement} judgement Of a reply.
   * @param {string} stamp
   */
  learn(judgement, stamp) {
    const pending = new Set(judgement.pending);
    /** @type {Verdict[]} */
    const undecided = judgement.pending.map((text) => ({ text, hide: false, findings: [] }));
    const found = new Set(judgement.verdicts.map(({ text }) => text));
    for (const verdict of [...judgement.verdicts, ...undecided.filter(({ text }) => !found.has(text))]) {
      const line = this.open(verdict.text);
      if (verdict.spared === "own") verdicts.noteOwn(line.text);
      const findings = verdict.findings.filter(this.followsFromText);
      verdicts.adopt(line, { ...verdict, findings }, { stamp, provisional: pending.has(verdict.text) });
      if (line.provisional) this.queue.follow(line);
    }
    this.queue.dispatchEvent(new Event("judged"));
  }
})();
