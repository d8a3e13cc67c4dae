// Hides a video's danmaku elements: those pushed during playback, judged late, or caught by a switch or
// a rule that came after their reply.
/* exported danmaku */
"use strict";

const danmaku = new (class {
  #SECONDS_EARLY = 2;
  #SECONDS_ON_SCREEN = 20;
  /** @type {WeakMap<Element, Line>} */
  #noted = new WeakMap();

  surface = new Surface(knownTexts.queue, (element, line) => this.#paint(element, line));
  /** Whether any danmaku element was recognised. */
  anyShown = false;

  constructor() {
    const { danmaku: selector, danmakuDecoration } = localGuardSite.selectors;
    elements.watch(selector, (element) => {
      const text = elements.textOf(element, danmakuDecoration);
      this.anyShown ||= text !== "";
      this.surface.show(element, text ? knownTexts.open(text) : null);
    });
    verdicts.addEventListener("outdated", () => {
      const texts = videos.current()?.pushed.keys() ?? [];
      for (const text of texts) knownTexts.queue.renew(knownTexts.open(text));
    });
    picker.addFlying(this.surface);
  }

  /** @returns {{lines: HiddenLine[], removable: number}} */
  hidden() {
    /** @type {HiddenLine[]} */
    const lines = [];
    let removable = 0;
    const video = videos.current();
    if (!video) return { lines, removable };

    /** @type {(verdict: Verdict, reason: Finding | null, details: Partial<HiddenLine>) => void} */
    const list = ({ text, findings, severity }, reason, details) =>
      void lines.push({ kind: "danmaku", text, findings, severity, reason, cut: false, ...details });

    for (const reply of video.replies.values()) {
      for (const verdict of reply.verdicts) {
        const { time, sender } = verdict;
        const byReply = verdicts.reasonIn(verdict);
        const line = knownTexts.get(verdict.text);
        const byText = line && verdicts.reasonFor(line);
        if (verdict.hide && !reply.late) list(verdict, byReply ?? null, { time, sender, cut: true });
        else if (line?.verdict && byText) list(line.verdict, byText, { time, sender });
        else if (byReply && verdict.sole) list(verdict, byReply, { time, sender });
        else if (byReply) removable += 1;
      }
    }
    for (const [text, time] of videos.pushedIn(video)) {
      const line = knownTexts.get(text);
      const reason = line && verdicts.reasonFor(line);
      if (line?.verdict && reason) list(line.verdict, reason, { time });
    }
    return { lines, removable };
  }

  /**
   * Whether this is the line of a sender who was blocked after the player got it.
   * @param {Line} line
   */
  #isBlocked(line) {
    const verdict = videos.current()?.blocked.get(line.text);
    if (!verdicts.reasonIn(verdict) || verdicts.isOwn(line)) return false;
    // At another time, the same words may be someone else's.
    const age = (pageFacts.read().time ?? 0) - (verdict?.time ?? 0);
    return age > -this.#SECONDS_EARLY && age < this.#SECONDS_ON_SCREEN;
  }

  /**
   * @param {Element} element
   * @param {Line | null} line
   */
  #paint(element, line) {
    const reason = line && verdicts.reasonFor(line);
    elements.mark(element, reason || (line && this.#isBlocked(line)) ? "hidden" : null);
    if (!reason || this.#noted.get(element) === line) return;
    this.#noted.set(element, line);
    videos.noteHidden(line.text);
    verdicts.announce();
  }
})();
