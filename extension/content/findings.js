// What is known about each text, and whether that hides it.
/* exported reasonToHide, knownTexts */
"use strict";

/**
 * @param {Finding[]} findings
 * @returns {Finding | undefined} The surest finding that applies under the viewer's settings.
 */
function reasonToHide(findings) {
  const { settings } = workerLink;
  if (!settings?.enabled) return undefined;
  const applying = findings.filter(({ category, level }) => (settings.levels[category] ?? 0) >= level);
  return applying.sort((a, b) => a.level - b.level)[0];
}

/** The findings that follow from text alone: an element shows neither its sender nor its mode. */
const knownTexts = new (class extends EventTarget {
  #TEXT_ONLY_SOURCES = new Set(["spam", "lexicon"]);
  #CAPACITY = 50_000;
  /** @type {Map<string, Finding[]>} Least recently learned first. */
  #findings = new Map();

  /** @param {string} text */
  get(text) {
    return this.#findings.get(text);
  }

  /** @param {Finding[]} findings */
  fromTextAlone(findings) {
    return findings.filter(({ source }) => this.#TEXT_ONLY_SOURCES.has(source));
  }

  /** @param {Verdict[]} verdicts */
  learn(verdicts) {
    for (const { text, findings } of verdicts) {
      const earlier = this.#findings.get(text);
      const latest = this.fromTextAlone(findings);
      this.#findings.delete(text);
      this.#findings.set(text, earlier ? this.#milder(earlier, latest) : latest);
    }
    for (const text of this.#findings.keys()) {
      if (this.#findings.size <= this.#CAPACITY) break;
      this.#findings.delete(text);
    }
    this.dispatchEvent(new Event("learned"));
  }

  /**
   * Copies of a text look alike on screen, so a pardon for one must hold for all.
   * @param {Finding[]} earlier
   * @param {Finding[]} latest
   */
  #milder(earlier, latest) {
    return latest.flatMap((finding) => {
      const twin = earlier.find((old) => old.category === finding.category && old.source === finding.source);
      return twin ? [twin.level > finding.level ? twin : finding] : [];
    });
  }
})();
