// Folds or removes flagged comments and sub-replies. The site reuses its elements when it pages or sorts,
// so a verdict belongs to an author's words and never to an element.
/* exported comments */
"use strict";

/** @typedef {{line: Line, section: WeakRef<Element>, subject: string, born: number}} Remembered */

const comments = new (class {
  // Text and author are drawn by separate components, so for a moment they can belong to two comments.
  #HALF_DRAWN_MS = 500;
  /** @type {Recent<string, Remembered>} */
  #remembered = new Recent(3000);
  #queue = new CheckQueue(() => null);
  /** @type {WeakMap<Element, Line>} */
  #suspects = new WeakMap();
  /** @type {WeakSet<Element>} */
  #focusWatched = new WeakSet();

  surface = new Surface(this.#queue, (element, line) => this.#paint(element, line));

  constructor() {
    commentTree.watch((element) => this.#review(element));
    verdicts.addEventListener("outdated", () => {
      for (const line of this.lines()) if (line.verdict?.findings.length) this.#queue.renew(line);
    });
    picker.addRows(this.surface);
  }

  /** Those of the page as it is now, including pages of sub-replies that the viewer has left. */
  lines() {
    const lines = new Set(this.surface.elements().map((element) => this.surface.lineOf(element)));
    for (const { line, section, subject } of this.#remembered.values()) {
      const element = section.deref();
      if (element?.isConnected && subject === this.#subjectOf(element)) lines.add(line);
    }
    return [...lines].filter((line) => line !== null);
  }

  /** @param {Element} section */
  #subjectOf(section) {
    return `${localGuardSite.commentSubject(section)} ${pageFacts.latest.stream}`;
  }

  /** @type {(line: {sender?: string, text: string}) => string} */
  #keyOf = ({ sender, text }) => `${sender} ${text}`;

  /** @param {Element} element */
  #review(element) {
    const root = element.shadowRoot;
    const section = commentTree.around(element, localGuardSite.selectors.commentSection);
    if (!root || !section) return;
    const { contents, uid, name } = localGuardSite.commentParts(root);
    const text = elements.textOf(contents);
    const sender = pageFacts.asId(uid) ?? undefined;
    const earlier = this.surface.lineOf(element);
    const isSame = earlier?.text === text && earlier.sender === sender;
    const line = isSame ? earlier : text ? this.#remember({ kind: "comment", text, sender }, section) : null;
    if (line) line.name = pageFacts.asName(name);
    if (line && !isSame) this.#forgetMixture(element, earlier, line);

    if (line && !isSame && earlier?.text === text) this.surface.refine(element, line);
    else this.surface.show(element, line);
    this.#watchFocus(element, root);
    verdicts.announce();
  }

  /**
   * @param {Line} fresh
   * @param {Element} section
   */
  #remember(fresh, section) {
    const key = this.#keyOf(fresh);
    const { line, born } = this.#remembered.get(key) ?? { line: fresh, born: performance.now() };
    const subject = this.#subjectOf(section);
    this.#remembered.set(key, { line, born, section: new WeakRef(section), subject });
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
      const age = performance.now() - (this.#remembered.get(key)?.born ?? 0);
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
    root.addEventListener("focusin", ({ isTrusted }) => isTrusted && picker.offerRow(this.surface, element));
  }

  /**
   * @param {Element} thread
   * @returns {boolean} False only if it surely has neither sub-replies nor a button that loads them.
   */
  #mayHaveReplies(thread) {
    const { replies, subReply } = localGuardSite.selectors;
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
    const { thread: threadSelector, subReply, commentBody } = localGuardSite.selectors;
    const reason = line && verdicts.reasonFor(line);
    const removes = workerLink.settings?.comments === "remove";
    const thread = element.matches(subReply) ? null : commentTree.around(element, threadSelector);
    const keepsThread = Boolean(reason && removes && thread && this.#mayHaveReplies(thread));
    if (thread) elements.mark(thread, reason && removes && !keepsThread ? "removed" : null);

    if (!reason) return folds.unfold(element);
    if (removes && !keepsThread) return folds.unfold(element, "removed");
    const alignWith = thread && element.shadowRoot?.querySelector(commentBody);
    folds.fold(element, { line, reason, label: removes ? "page_removed" : "page_folded", alignWith });
  }
})();
