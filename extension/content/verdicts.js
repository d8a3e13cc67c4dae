// What is known about a line, whether that still holds, and whether it hides the line.
/* exported verdicts */
"use strict";

/**
 * @typedef {object} Knowledge
 * @property {string} [name] The sender's.
 * @property {Verdict} [verdict]
 * @property {string} [stamp] Names the rules, settings and page under which the verdict was given.
 * @property {boolean} [provisional] The large model has yet to answer.
 * @property {boolean} [tentative] Stands in for a line whose sender may still turn up.
 *
 * @typedef {Item & Knowledge} Line
 */

const verdicts = new (class extends Emitter {
  /** @type {Recent<string, true>} For elements, which do not show their sender. */
  #ownTexts = new Recent(200);
  /** @type {Record<string, number>} */
  #levels = {};

  constructor() {
    super();
    workerLink.addEventListener("settings", () => this.#outdate());
    pageFacts.addEventListener("change", () => this.#outdate());
  }

  /** Settings that are not known yet are most likely on. */
  get enabled() {
    return workerLink.settings?.enabled ?? true;
  }

  /**
   * @param {number} [revision]
   * @param {string} [identity]
   */
  stamp(revision = workerLink.settings?.revision, identity = pageFacts.identity) {
    return `${revision} ${identity}`;
  }

  /** @param {Line} line */
  isOwn({ sender, text }) {
    return sender ? sender === pageFacts.latest.viewer : this.#ownTexts.has(text);
  }

  /** @param {string} text */
  noteOwn(text) {
    this.#ownTexts.set(text, true);
  }

  /** @param {Line} line */
  needsVerdict(line) {
    return this.enabled && line.stamp !== this.stamp() && !this.isOwn(line);
  }

  /**
   * @param {Verdict | undefined} verdict
   * @returns {Finding | undefined} The surest finding that applies at the levels in force.
   */
  reasonIn(verdict) {
    if (!verdict?.findings.length || verdict.spared || !this.enabled) return undefined;
    const applying = verdict.findings.filter(({ category, level }) => (this.#levels[category] ?? 0) >= level);
    return applying.sort((a, b) => a.level - b.level)[0];
  }

  /** @param {Line} line */
  reasonFor(line) {
    return this.isOwn(line) ? undefined : this.reasonIn(line.verdict);
  }

  /**
   * A later verdict replaces an earlier one, but for pardons: copies of a text look alike on screen,
   * so a pardon for one must hold for all.
   * @param {Line} line
   * @param {Verdict} verdict
   * @param {{stamp: string, provisional: boolean}} standing
   */
  adopt(line, verdict, { stamp, provisional }) {
    const earlier = line.verdict;
    const sameStamp = line.stamp === stamp;
    const keepsFinal = sameStamp && provisional && !line.provisional;
    const [kept, other] = keepsFinal && earlier ? [earlier, verdict] : [verdict, earlier];
    const junk = other?.findings.find(({ category }) => category === "junk");
    /** @param {Finding} finding */
    const isPardoned = ({ category, source, level }) =>
      category === "junk" && source === junk?.source && level < junk.level;
    line.verdict = {
      ...kept,
      findings: kept.findings.map((finding) => (junk && isPardoned(finding) ? junk : finding)),
      spared: verdict.spared ?? (sameStamp ? earlier?.spared : undefined),
    };
    line.stamp = stamp;
    line.provisional = provisional && !keepsFinal;
  }

  /** Says that what is hidden may have changed. */
  announce() {
    this.dispatchEvent(new Event("change"));
  }

  #outdate() {
    const { levels, overrides = [] } = workerLink.settings ?? {};
    /** @param {"uploader" | "series"} scope */
    const levelsOf = (scope) =>
      overrides.find((entry) => entry.scope === scope && entry.id === pageFacts.latest[scope]?.id)?.levels;
    this.#levels = { ...levels, ...levelsOf("uploader"), ...levelsOf("series") };
    this.dispatchEvent(new Event("outdated"));
    this.announce();
  }
})();
