// Filters a live room: the chat list, the overlay on the picture, and Super Chats.

import { isMerged } from "../../../shared/policy.js";
import { site } from "../../../shared/site.js";
import { CheckQueue } from "../../core/check-queue.js";
import { elements } from "../../core/elements.js";
import { onSend } from "../../core/own-lines.js";
import { asId, asName } from "../../core/page-facts.js";
import { hiddenAmong } from "../../core/record.js";
import { LineTracker } from "../../core/tracker.js";
import { verdicts } from "../../core/verdicts.js";
import { showCount } from "../../widgets/count.js";
import { folds } from "../../widgets/folds.js";
import { picker } from "../../widgets/picker.js";
import { ChantCounts, StandIns } from "./chants.js";
import { HiddenLog } from "./hidden-log.js";
import { LivePairs } from "./pairs.js";

/** @import { Kind } from "../../../shared/messages.js" */
/** @import { Line } from "../../core/line.js" */
/** @import { Tally } from "../../core/record.js" */

/** @typedef {{element: WeakRef<Element>, text: string, since: number, wasMerged?: boolean}} Slot */

const MAX_LISTED = 1000;
const REDRAW_MS = 500;
// The longest time over which the daemon merges live lines.
const CHANT_SECONDS = 20;

/** @param {Line} line */
const categoryOf = (line) => verdicts.reasonsFor(line)[0]?.category;
/** @type {(a: Line, b: Line) => number} */
const byArrival = (a, b) => Number(a.id) - Number(b.id);

export const live = new (class {
  // Two tabs on one room must not share a stream, or every line would count twice towards a flood.
  #stream = `live:${crypto.randomUUID()}`;
  #counts = new ChantCounts();
  #merging = { merge: true, onVerdict: (/** @type {Line} */ line) => this.#counts.note(line) };
  #chatQueue = new CheckQueue(() => this.#stream, this.#merging);
  #overlayQueue = new CheckQueue(() => `${this.#stream}:overlay`, this.#merging);
  // Someone paid for each of these, so none is merged or thinned.
  #superChatQueue = new CheckQueue(() => `${this.#stream}:super`);

  /** @type {LivePairs<Line>} */
  #rowsWaiting = new LivePairs();
  /** @type {LivePairs<{element: WeakRef<Element>, line: Line}>} */
  #overlayWaiting = new LivePairs();
  /** @type {LivePairs<true>} What the viewer has sent, until the page shows it. */
  #sent = new LivePairs();
  /** @type {LivePairs<true>} The viewer's lines that are on the overlay and not yet in the list. */
  #echoed = new LivePairs();

  /** @type {WeakMap<Element, Slot>} */
  #slots = new WeakMap();
  #rowStandIns = new StandIns((/** @type {Slot} */ slot) => this.#isThere(slot));
  #overlayStandIns = new StandIns((/** @type {Slot} */ slot) => this.#isThere(slot));

  // Apart, or a chant would push the insults off the list.
  #hidden = new HiddenLog(MAX_LISTED, categoryOf);
  #merged = new HiddenLog(MAX_LISTED, categoryOf);
  /** @type {WeakMap<Line, HiddenLog>} */
  #loggedIn = new WeakMap();
  /** @type {Line[]} The latest rows, oldest first. */
  #recent = [];
  #serial = 0;
  #rowsSeen = 0;
  #overlaySeen = 0;

  #chat = new LineTracker(this.#chatQueue, this.#paintRow.bind(this), [this.#superChatQueue]);
  #overlay = new LineTracker(this.#chatQueue, this.#paintOverlay.bind(this), [
    this.#overlayQueue,
    this.#superChatQueue,
  ]);
  #cards = new LineTracker(this.#superChatQueue, this.#paintSuperChat.bind(this));

  /** @type {Kind} */
  kind = "live";

  start() {
    const { chatRow, liveOverlay, superChatCard } = site.selectors;
    elements.watch(chatRow, (row) => this.#reviewRow(row), site.lineAttributes);
    elements.watch(liveOverlay, (element) => this.#reviewOverlay(element));
    elements.watch(superChatCard, (card) => this.#reviewCard(card));
    verdicts.on("policy", () => this.#renew());
    onSend((text) => {
      // One draft can be reported several times before it is sent.
      this.#sent.claim(text);
      this.#sent.offer(text, true);
    });
    picker.addRows(this.#chat, { isMoving: true });
    picker.addFlying(this.#overlay);
  }

  /** @returns {Tally} */
  tally() {
    /** @type {Record<string, number>} */
    const unlisted = {};
    for (const { older } of [this.#hidden, this.#merged]) {
      for (const [name, lines] of Object.entries(older)) unlisted[name] = (unlisted[name] ?? 0) + lines;
    }
    if (!verdicts.merges("live")) delete unlisted.repeat;
    return {
      isSeen: this.#rowsSeen > 0,
      isPresent: this.#rowsSeen + this.#overlaySeen > 0,
      total: this.#rowsSeen,
      hidden: hiddenAmong([...this.#hidden.lines, ...this.#merged.lines].sort(byArrival).reverse()),
      unlisted: verdicts.enabled ? unlisted : {},
      items: this.#recent.slice(-MAX_LISTED).reverse(),
    };
  }

  /** Also how much is kept in memory. None of that may grow with the length of a stream. */
  diagnostics() {
    const sizes = {
      elements: this.#chat.size + this.#overlay.size + this.#cards.size,
      queued: this.#chatQueue.size + this.#overlayQueue.size + this.#superChatQueue.size,
      unpaired: this.#rowsWaiting.size + this.#overlayWaiting.size,
      listed: this.#hidden.lines.size + this.#merged.lines.size,
    };
    return { live: { rows: this.#rowsSeen, overlay: this.#overlaySeen, ...sizes } };
  }

  /** The daemon counts afresh after a change, so it is told the page's lines again, in their order. */
  #renew() {
    const onPage = [...this.#chat.lines(), ...this.#overlay.lines()];
    const since = Math.min(...this.#chat.lines().map(({ time = Infinity }) => time)) - CHANT_SECONDS;
    const counted = this.#recent.slice(-MAX_LISTED).filter(({ time = 0 }) => time >= since);
    for (const line of [...[...counted, ...onPage].sort(byArrival), ...this.#hidden.lines]) {
      (line.queue ?? this.#chatQueue).renew(line);
    }
  }

  /**
   * @param {string} text
   * @param {Partial<Line>} details
   * @returns {Line}
   */
  #newLine(text, details) {
    return { kind: "live", id: `${++this.#serial}`, text, time: Date.now() / 1000, ...details };
  }

  /**
   * @param {Element} element Has been given another line.
   * @param {string} text
   */
  #newSlot(element, text) {
    const slot = { element: new WeakRef(element), text, since: performance.now() };
    this.#slots.set(element, slot);
    return slot;
  }

  /** @param {Slot} slot */
  #isThere(slot) {
    const element = slot.element.deref();
    return Boolean(element?.isConnected && this.#slots.get(element) === slot);
  }

  /** @param {Element} row */
  #reviewRow(row) {
    const parts = site.chatRowParts(row);
    const text = elements.tidy(parts.text);
    const sender = asId(parts.uid) ?? undefined;
    const earlier = this.#chat.lineOf(row);
    if (earlier?.text === text && earlier.sender === sender) return this.#chat.show(row, earlier);
    this.#newSlot(row, text);
    if (!text) return this.#chat.show(row, null);

    const line = this.#newLine(text, { sender, author: { name: asName(parts.name) || undefined } });
    // A room's history arrives all at once, and would otherwise look like a flood.
    if (parts.time > 0 && Number.isFinite(parts.time)) line.time = parts.time;
    if (row.matches(site.selectors.superChatRow)) line.queue = this.#superChatQueue;
    this.#rowsSeen += 1;
    if (this.#recent.push(line) > 2 * MAX_LISTED) this.#recent.splice(0, MAX_LISTED);
    this.#chat.show(row, line);
    this.#pairRow(line);
  }

  /** @param {Line} line */
  #pairRow(line) {
    if (verdicts.isOwn(line)) {
      if (this.#echoed.claim(line.text)) return;
      this.#sent.claim(line.text);
    }
    const waiting = this.#overlayWaiting.claim(line.text);
    if (!waiting) return this.#rowsWaiting.offer(line.text, line);
    this.#loggedIn.get(waiting.line)?.lines.delete(waiting.line);
    const element = waiting.element.deref();
    if (element && this.#overlay.lineOf(element) === waiting.line) this.#overlay.refine(element, line);
  }

  /** @param {Element} element */
  #reviewOverlay(element) {
    const text = elements.textOf(element, site.selectors.danmakuDecoration);
    const earlier = this.#slots.get(element);
    if (earlier?.text === text && performance.now() - earlier.since < REDRAW_MS) return;
    const slot = this.#newSlot(element, text);
    if (!text) return this.#overlay.show(element, null);

    this.#overlaySeen += 1;
    // The overlay shows the viewer's line before the server has it. No stranger's row may claim that one.
    if (this.#sent.claim(text)) {
      this.#echoed.offer(text, true);
      return this.#overlay.show(element, this.#newLine(text, { own: true }));
    }
    const unpaired = { tentative: true, own: false, queue: this.#overlayQueue };
    const line = this.#rowsWaiting.claim(text) ?? this.#newLine(text, unpaired);
    if (line.tentative) this.#overlayWaiting.offer(text, { element: slot.element, line });
    this.#overlay.show(element, line);
  }

  /** @param {Element} card A Super Chat's bubble or pinned card, which repeats its row. */
  #reviewCard(card) {
    const text = elements.textOf(card.querySelector(site.selectors.superChatCardText));
    const earlier = this.#cards.lineOf(card);
    if (!text || earlier?.text === text) return this.#cards.show(card, text ? earlier : null);
    const line = [...this.#hidden.lines, ...this.#chat.lines()].findLast(
      (candidate) => candidate.text === text && candidate.queue === this.#superChatQueue,
    );
    this.#cards.show(card, line ?? this.#newLine(text, { tentative: true }));
  }

  /**
   * @param {Element} row
   * @param {Line | null} line
   */
  #paintRow(row, line) {
    this.#log(line);
    if (row.matches(site.selectors.superChatRow)) return this.#paintSuperChat(row, line);
    const count = this.#countOn(row, line, this.#rowStandIns, true);
    folds.unfold(row, count === 0 ? "removed" : null);
    showCount(row, count);
  }

  /**
   * @param {Element} element
   * @param {Line | null} line
   */
  #paintOverlay(element, line) {
    this.#log(line);
    const slot = this.#slots.get(element);
    // A copy that is already under way must not turn up in the middle of the picture.
    const count = this.#countOn(element, line, this.#overlayStandIns, !slot?.wasMerged);
    if (slot) slot.wasMerged = count === 0;
    elements.mark(element, count === 0 ? "hidden" : null);
    showCount(element, count);
  }

  /**
   * @param {Element} element
   * @param {Line | null} line
   * @param {StandIns<Slot>} standIns
   * @param {boolean} mayTakeOver
   * @returns {number} How many lines the element stands for. None if it is hidden.
   */
  #countOn(element, line, standIns, mayTakeOver) {
    const slot = this.#slots.get(element);
    if (!line || !slot) return 1;
    const reasons = verdicts.reasonsFor(line);
    const isCopy = isMerged(reasons);
    const stands = standIns.settle(slot, line, isCopy && mayTakeOver);
    if (reasons.length > 0 && !(isCopy && stands)) return 0;
    return stands && verdicts.merges("live") ? this.#counts.of(line) : 1;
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

  /** @param {Line | null} line */
  #log(line) {
    const reasons = verdicts.reasonsFor(line);
    if (!line || reasons.length === 0) return;
    const [earlier, log] = [this.#loggedIn.get(line), isMerged(reasons) ? this.#merged : this.#hidden];
    // One that has left its log is among the older lines already.
    if (earlier === log || (earlier && !earlier.lines.delete(line))) return;
    this.#loggedIn.set(line, log);
    log.add(line);
  }
})();
