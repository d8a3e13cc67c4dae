// Filters a live room: the chat list, the overlay on the picture, and Super Chats.

import { site } from "../../../shared/site.js";
import { CheckQueue } from "../../core/check-queue.js";
import { elements } from "../../core/elements.js";
import { asId, asName } from "../../core/page-facts.js";
import { hiddenAmong } from "../../core/record.js";
import { LineTracker } from "../../core/tracker.js";
import { verdicts } from "../../core/verdicts.js";
import { folds } from "../../widgets/folds.js";
import { picker } from "../../widgets/picker.js";
import { LivePairs } from "./pairs.js";

/** @import { Kind } from "../../../shared/messages.js" */
/** @import { Line } from "../../core/line.js" */
/** @import { Tally } from "../../core/record.js" */

export const live = new (class {
  #MAX_LISTED = 1000;
  #REDRAW_MS = 500;
  // Two tabs on one room must not share a stream, or every line would count twice towards a flood.
  #stream = `live:${crypto.randomUUID()}`;
  #chatQueue = new CheckQueue(() => this.#stream);
  #overlayQueue = new CheckQueue(() => `${this.#stream}:overlay`);
  /** @type {LivePairs<Line>} */
  #rowsWaiting = new LivePairs();
  /** @type {LivePairs<{element: WeakRef<Element>, line: Line}>} */
  #overlayWaiting = new LivePairs();
  /** @type {WeakMap<Element, {text: string, since: number}>} */
  #overlayTexts = new WeakMap();
  /** @type {Set<Line>} The latest lines that were hidden, oldest first. */
  #listed = new Set();
  /** @type {WeakSet<Line>} */
  #counted = new WeakSet();
  /** @type {Line[]} The latest rows, oldest first. */
  #recent = [];
  #serial = 0;

  #chat = new LineTracker(this.#chatQueue, (row, line) => this.#paintRow(row, line));
  #overlay = new LineTracker(this.#chatQueue, this.#paintOverlay.bind(this), this.#overlayQueue);
  #cards = new LineTracker(this.#chatQueue, this.#paintSuperChat.bind(this), this.#overlayQueue);

  /** @type {Record<string, number>} By category: hidden lines that are too old to be listed. */
  #unlisted = {};
  #rowsSeen = 0;
  #overlaySeen = 0;

  /** @type {Kind} */
  kind = "live";

  start() {
    const { chatRow, liveOverlay, superChatCard } = site.selectors;
    elements.watch(chatRow, (row) => this.#reviewRow(row), site.lineAttributes);
    elements.watch(liveOverlay, (element) => this.#reviewOverlay(element));
    elements.watch(superChatCard, (card) => this.#reviewCard(card));
    verdicts.on("policy", () => this.#listed.forEach((line) => this.#renew(line)));
    picker.addRows(this.#chat);
    picker.addFlying(this.#overlay);
  }

  /** @returns {Tally} */
  tally() {
    return {
      isSeen: this.#rowsSeen > 0,
      isPresent: this.#rowsSeen + this.#overlaySeen > 0,
      total: this.#rowsSeen,
      hidden: hiddenAmong([...this.#listed].reverse()),
      unlisted: verdicts.enabled ? this.#unlisted : {},
      items: this.#recent.slice(-this.#MAX_LISTED).reverse(),
    };
  }

  /** Also how much is kept in memory. None of that may grow with the length of a stream. */
  diagnostics() {
    const sizes = {
      elements: this.#chat.size + this.#overlay.size + this.#cards.size,
      queued: this.#chatQueue.size + this.#overlayQueue.size,
      unpaired: this.#rowsWaiting.size + this.#overlayWaiting.size,
      listed: this.#listed.size,
    };
    return { live: { rows: this.#rowsSeen, overlay: this.#overlaySeen, ...sizes } };
  }

  /** @param {Line} line */
  #renew(line) {
    (line.tentative ? this.#overlayQueue : this.#chatQueue).renew(line);
  }

  /**
   * @param {string} text
   * @param {Partial<Line>} details
   * @returns {Line}
   */
  #newLine(text, details) {
    return { kind: "live", id: `${++this.#serial}`, text, time: Date.now() / 1000, ...details };
  }

  /** @param {Element} row */
  #reviewRow(row) {
    const parts = site.chatRowParts(row);
    const text = elements.tidy(parts.text);
    const sender = asId(parts.uid) ?? undefined;
    const earlier = this.#chat.lineOf(row);
    if (!text) return this.#chat.show(row, null);
    if (earlier?.text === text && earlier.sender === sender) return this.#chat.show(row, earlier);

    const line = this.#newLine(text, { sender, author: { name: asName(parts.name) || undefined } });
    // A room's history arrives all at once, and would otherwise look like a flood.
    if (parts.time > 0 && Number.isFinite(parts.time)) line.time = parts.time;
    this.#rowsSeen += 1;
    if (this.#recent.push(line) > 2 * this.#MAX_LISTED) this.#recent.splice(0, this.#MAX_LISTED);
    this.#chat.show(row, line);

    const waiting = this.#overlayWaiting.claim(text);
    if (!waiting) return this.#rowsWaiting.offer(text, line);
    this.#listed.delete(waiting.line);
    const element = waiting.element.deref();
    if (element && this.#overlay.lineOf(element) === waiting.line) this.#overlay.refine(element, line);
  }

  /** @param {Element} element */
  #reviewOverlay(element) {
    const text = elements.textOf(element, site.selectors.danmakuDecoration);
    const earlier = this.#overlayTexts.get(element);
    if (earlier?.text === text && performance.now() - earlier.since < this.#REDRAW_MS) return;
    this.#overlayTexts.set(element, { text, since: performance.now() });
    if (!text) return this.#overlay.show(element, null);

    this.#overlaySeen += 1;
    const line = this.#rowsWaiting.claim(text) ?? this.#newLine(text, { tentative: true });
    if (line.tentative) this.#overlayWaiting.offer(text, { element: new WeakRef(element), line });
    this.#overlay.show(element, line);
  }

  /** @param {Element} card A Super Chat's bubble or pinned card, which repeats its row. */
  #reviewCard(card) {
    const text = elements.textOf(card.querySelector(site.selectors.superChatCardText));
    const earlier = this.#cards.lineOf(card);
    if (!text || earlier?.text === text) return this.#cards.show(card, text ? earlier : null);
    const line = [...this.#listed, ...this.#chat.lines()].findLast((candidate) => candidate.text === text);
    this.#cards.show(card, line ?? this.#newLine(text, { tentative: true }));
  }

  /**
   * @param {Element} row
   * @param {Line | null} line
   */
  #paintRow(row, line) {
    const isHidden = this.#list(line);
    if (row.matches(site.selectors.superChatRow)) this.#paintSuperChat(row, line);
    else folds.unfold(row, isHidden ? "removed" : null);
  }

  /**
   * @param {Element} element
   * @param {Line | null} line
   */
  #paintOverlay(element, line) {
    elements.mark(element, this.#list(line) ? "hidden" : null);
  }

  /**
   * Never removed: the streamer reads it aloud, and the viewer may want to know what that was about.
   * @param {Element} element
   * @param {Line | null} line
   */
  #paintSuperChat(element, line) {
    const [reason] = verdicts.reasonsFor(line);
    if (line && reason) folds.fold(element, { line, reason, label: "page_foldedSuperChat" });
    else folds.unfold(element);
  }

  /**
   * @param {Line | null} line
   * @returns {boolean} Whether it is hidden.
   */
  #list(line) {
    if (!line || verdicts.reasonsFor(line).length === 0) return false;
    if (this.#counted.has(line)) return true;
    this.#counted.add(line);
    this.#listed.add(line);
    const [oldest] = this.#listed;
    if (oldest && this.#listed.size > this.#MAX_LISTED) {
      this.#listed.delete(oldest);
      const category = verdicts.reasonsFor(oldest)[0]?.category;
      if (category) this.#unlisted[category] = (this.#unlisted[category] ?? 0) + 1;
    }
    return true;
  }
})();
