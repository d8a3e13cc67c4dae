// Whether a line's verdict still holds, and whether it hides the line on this page.

import { Policy } from "../../shared/policy.js";
import { Emitter } from "./emitter.js";
import { LruMap } from "./lru-map.js";
import { pageFacts } from "./page-facts.js";
import { workerLink } from "./worker-link.js";

/** @import { Finding, Kind, Verdict } from "../../shared/messages.js" */
/** @import { Line } from "./line.js" */
/** @import { Facts } from "./page-facts.js" */

/**
 * Emits "policy" when the settings or the page have changed, "repaint" when every element is to be painted
 * again, and "change" when what is hidden may have changed.
 */
export const verdicts = new (class extends Emitter {
  /** @type {LruMap<string, true>} For elements, which do not show their sender. */
  #ownTexts = new LruMap(200);
  /** @type {Policy | null} */
  #policy = null;

  constructor() {
    super();
    workerLink.on("settings", () => this.#update());
    pageFacts.on("change", () => this.#update());
  }

  /** Settings that are not known yet are most likely on. */
  get enabled() {
    return workerLink.settings?.enabled ?? true;
  }

  /**
   * Differs whenever the same line could get other findings.
   * @param {number} [revision]
   * @param {Facts} [facts]
   */
  stamp(revision = workerLink.settings?.revision, { viewer, uploader, series, title } = pageFacts.latest) {
    return `${revision} ${viewer} ${uploader?.id} ${series?.id} ${title}`;
  }

  /** @param {Pick<Line, "sender" | "text" | "own">} line */
  isOwn({ sender, text, own }) {
    return own ?? (sender ? sender === pageFacts.latest.viewer : this.#ownTexts.has(text));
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
   * @param {Kind} kind
   * @returns {Finding[]} Those that hide it, the surest first.
   */
  reasonsIn(verdict, kind) {
    return this.#policy?.reasons(verdict, kind) ?? [];
  }

  /** @param {Line | null | undefined} line */
  reasonsFor(line) {
    return !line || this.isOwn(line) ? [] : this.reasonsIn(line.verdict, line.kind);
  }

  /** @param {Kind} kind Its counts are drawn only while this holds. */
  merges(kind) {
    return Boolean(this.#policy?.levelsOn(kind).repeat);
  }

  #update() {
    this.#policy = workerLink.settings && new Policy(workerLink.settings, pageFacts.scope);
    this.emit("policy");
    this.emit("repaint");
    this.emit("change");
  }
})();
