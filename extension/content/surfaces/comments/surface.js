// Folds or removes flagged comments and sub-replies. The site reuses its elements when it pages or sorts,
// so a verdict belongs to an author's words and never to an element.

import { site } from "../../../shared/site.js";
import { CheckQueue } from "../../core/check-queue.js";
import { elements } from "../../core/elements.js";
import { describe } from "../../core/line.js";
import { LruMap } from "../../core/lru-map.js";
import { asId, asLinks, asName, pageFacts } from "../../core/page-facts.js";
import { pageLink } from "../../core/page-link.js";
import { hiddenAmong } from "../../core/record.js";
import { LineTracker } from "../../core/tracker.js";
import { verdicts } from "../../core/verdicts.js";
import { workerLink } from "../../core/worker-link.js";
import { folds } from "../../widgets/folds.js";
import { picker } from "../../widgets/picker.js";
import { commentTree } from "./tree.js";

/** @import { Item, Kind } from "../../../shared/messages.js" */
/** @import { Line } from "../../core/line.js" */
/** @import { Tally } from "../../core/record.js" */

/** @typedef {{line: Line, section: WeakRef<Element>, subject: string, since: number}} Remembered */

export const comments = new (class {
  // Text and author are drawn by separate components, so for a moment they can belong to two comments.
  #HALF_DRAWN_MS = 500;
  /** @type {LruMap<string, Remembered>} */
  #remembered = new LruMap(3000);
  #queue = new CheckQueue(() => null);
  /** @type {WeakMap<Element, Line>} */
  #suspects = new WeakMap();
  /** @type {WeakSet<Element>} */
  #focusWatched = new WeakSet();

  /** @type {WeakMap<Line, WeakRef<Element>>} Where each takes its context from: it may be in two threads. */
  #sources = new WeakMap();
  #tracker = new LineTracker(this.#queue, (element, line) => this.#paint(element, line));

  /** @type {Kind} */
  kind = "comment";

  start() {
    commentTree.watch((element) => this.#review(element));
    verdicts.on("policy", () => {
      for (const line of this.#lines()) if (line.verdict?.findings.length) this.#queue.renew(line);
    });
    picker.addRows(this.#tracker);
  }

  /** @returns {Tally} */
  tally() {
    const lines = this.#lines();
    return { isSeen: lines.length > 0, total: lines.length, hidden: hiddenAmong(lines), items: lines };
  }

  diagnostics() {
    return { comments: this.#lines().length };
  }

  /** Those of the page as it is now, including pages of sub-replies that the viewer has left. */
  #lines() {
    const lines = new Set(this.#tracker.lines());
    for (const { line, section, subject } of this.#remembered.values()) {
      const element = section.deref();
      if (element?.isConnected && subject === this.#subjectOf(element)) lines.add(line);
    }
    return [...lines];
  }

  /** @param {Element} section */
  #subjectOf(section) {
    return `${site.commentSubject(section)} ${pageFacts.latest.stream}`;
  }

  /** @type {(line: {sender?: string, text: string}) => string} */
  #keyOf = ({ sender, text }) => `${sender} ${text}`;

  /** @param {Element} element */
  #review(element) {
    const root = element.shadowRoot;
    const section = commentTree.around(element, site.selectors.commentSection);
    if (!root || !section) return;
    const { contents, uid, name, level, links } = site.commentParts(root);
    const text = elements.textOf(contents);
    const sender = asId(uid) ?? undefined;
    const earlier = this.#tracker.lineOf(element);
    const isSame = earlier?.text === text && earlier.sender === sender;
    const line = isSame ? earlier : text ? this.#remember({ kind: "comment", text, sender }, section) : null;
    if (line && this.#isSourceOf(line, element)) {
      describe(line, {
        author: { name: asName(name) || undefined, level },
        links: asLinks(links),
        ...this.#placeInThread(element, text),
      });
    }
    if (line && !isSame) this.#forgetMixture(element, earlier, line);

    if (line && !isSame && earlier?.text === text) this.#tracker.refine(element, line);
    else this.#tracker.show(element, line);
    this.#watchFocus(element, root);
    verdicts.emit("change");
  }

  /**
   * @param {Line} line
   * @param {Element} element
   */
  #isSourceOf(line, element) {
    const source = this.#sources.get(line)?.deref();
    if (source?.isConnected && this.#tracker.lineOf(source) === line) return source === element;
    this.#sources.set(line, new WeakRef(element));
    return true;
  }

  /**
   * @param {Element} element
   * @param {string} text
   * @returns {Pick<Item, "parent" | "pinned">}
   */
  #placeInThread(element, text) {
    const { thread: threadSelector, subReply, comment } = site.selectors;
    const thread = commentTree.around(element, threadSelector);
    if (!thread) return {};
    if (!element.matches(subReply)) return { pinned: pageLink.isPinned(thread) || undefined };

    const addressee = site.addressee(text);
    const siblings = [.../** @type {ShadowRoot} */ (element.getRootNode()).querySelectorAll(subReply)];
    const earlier = [
      thread.shadowRoot?.querySelector(comment),
      ...siblings.slice(0, siblings.indexOf(element)),
    ];
    const parts = earlier.map((each) => each?.shadowRoot && site.commentParts(each.shadowRoot));
    const parent = addressee ? parts.findLast((each) => each?.name?.trim() === addressee) : parts[0];
    return { parent: elements.textOf(parent?.contents) || undefined };
  }

  /**
   * @param {Line} fresh
   * @param {Element} section
   */
  #remember(fresh, section) {
    const key = this.#keyOf(fresh);
    const { line, since } = this.#remembered.get(key) ?? { line: fresh, since: performance.now() };
    const subject = this.#subjectOf(section);
    this.#remembered.set(key, { line, since, section: new WeakRef(section), subject });
    return line;
  }

  /**
   * A line of which only the text or only the author is new may be a mixture of two comments. That would
   * put a stranger's words under someone's name in the list of hidden lines.
   * @param {Element} element
   * @param {Line | null} earlier
   * @param {Line} line
   */
  #forgetMixture(element, earlier, line) {
    const sharesHalf = earlier && (earlier.text === line.text || earlier.sender === line.sender);
    if (sharesHalf && this.#suspects.get(element) === earlier) {
      const key = this.#keyOf(earlier);
      const age = performance.now() - (this.#remembered.get(key)?.since ?? 0);
      const lackedAuthor = !earlier.sender && line.sender;
      if (lackedAuthor || age < this.#HALF_DRAWN_MS) return void this.#remembered.delete(key);
    }
    if (sharesHalf || !line.sender) this.#suspects.set(element, line);
  }

  /**
   * Focus that moves within a shadow tree is not reported outside it.
   * @param {Element} element
   * @param {ShadowRoot} root
   */
  #watchFocus(element, root) {
    if (this.#focusWatched.has(element)) return;
    this.#focusWatched.add(element);
    root.addEventListener("focusin", ({ isTrusted }) => isTrusted && picker.offerRow(this.#tracker, element));
  }

  /**
   * @param {Element} thread
   * @returns {boolean} False only if it surely has neither sub-replies nor a button that loads them.
   */
  #mayHaveReplies(thread) {
    const { replies, subReply } = site.selectors;
    const root = thread.shadowRoot?.querySelector(replies)?.shadowRoot;
    if (!root) return true;
    const hasWords = [...root.children].some((part) => part.localName !== "style" && elements.textOf(part));
    return hasWords || root.querySelector(subReply) !== null;
  }

  /**
   * @param {Element} element
   * @param {Line | null} line
   */
  #paint(element, line) {
    const { thread: threadSelector, subReply, commentBody } = site.selectors;
    const [reason] = verdicts.reasonsFor(line);
    const removes = workerLink.settings?.comments === "remove";
    const thread = element.matches(subReply) ? null : commentTree.around(element, threadSelector);
    const keepsThread = Boolean(reason && removes && thread && this.#mayHaveReplies(thread));
    if (thread) elements.mark(thread, reason && removes && !keepsThread ? "removed" : null);

    if (!line || !reason) return folds.unfold(element);
    if (removes && !keepsThread) return folds.unfold(element, "removed");
    const alignWith = thread && element.shadowRoot?.querySelector(commentBody);
    folds.fold(element, { line, reason, label: removes ? "page_removed" : "page_folded", alignWith });
  }
})();
