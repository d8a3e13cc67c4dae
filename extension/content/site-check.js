// Notices when the page plainly has lines that the extension does not see, and describes the page for
// whoever mends site.js. The description holds no text, name, uid or video id.
/* exported siteCheck */
"use strict";

const siteCheck = new (class {
  #MAX_ELEMENTS = 5000;
  #MAX_NAMES = 60;
  #PLAIN_EVIDENCE = 3;
  #SECONDS_TO_LOAD = 5;
  /** @type {Recent<string, true>} */
  #unknownRequests = new Recent(10);

  constructor() {
    new PerformanceObserver((list) => {
      for (const { name } of list.getEntries()) {
        const url = URL.canParse(name) && new URL(name);
        if (!url || !localGuardSite.isUnknownDanmakuRequest(url)) continue;
        const parts = url.pathname.split("/").map((part) => (this.#isAnonymous(part) ? part : "*"));
        this.#unknownRequests.set(parts.slice(1).join("/"), true);
      }
    }).observe({ type: "resource", buffered: true });
  }

  /** @returns {Kind[]} */
  unseen() {
    /** @type {Kind[]} */
    const unseen = [];
    const seesDanmaku = danmaku.anyShown || videos.allReplies().length > 0;
    if (!seesDanmaku && this.#hasDanmaku()) unseen.push("danmaku");
    if (comments.lines().length === 0 && this.#hasComments()) unseen.push("comment");
    if (live.rowsSeen === 0 && this.#hasChat()) unseen.push("live");
    return unseen;
  }

  /** @returns {Diagnostics} */
  diagnostics() {
    const { selectors } = localGuardSite;
    const { stream, uploader, series, viewer, duration } = pageFacts.read();
    const replies = videos.allReplies();
    const everything = this.#within(":root");
    /** @param {string} selector */
    const matching = (selector) => everything.filter((element) => element.matches(selector)).length;
    return {
      page: localGuardSite.pageKind(),
      inFrame: window !== window.top,
      unseen: this.unseen(),
      known: Object.entries({ stream, uploader, series, viewer, duration }).flatMap(([name, value]) =>
        value ? [name] : [],
      ),
      replies: {
        seen: replies.length,
        late: replies.filter(({ late }) => late).length,
        failed: replies.filter(({ failed }) => failed).length,
      },
      unknownRequests: [...this.#unknownRequests.keys()],
      comments: comments.lines().length,
      live: { rows: live.rowsSeen, overlay: live.overlaySeen, ...live.sizes() },
      matches: Object.fromEntries(Object.entries(selectors).map(([name, each]) => [name, matching(each)])),
      markup: {
        player: this.#markupIn(selectors.player),
        comments: this.#markupIn(selectors.anyCommentArea),
        chat: this.#markupIn(selectors.anyChatArea),
      },
    };
  }

  #hasDanmaku() {
    const { stream, time, announcedDanmaku } = pageFacts.latest;
    if (!stream && !document.querySelector("video")) return false;
    const isSwitchedOff = document.querySelector(localGuardSite.selectors.danmakuSwitchedOff);
    const isOverdue = announcedDanmaku && (time ?? 0) > this.#SECONDS_TO_LOAD && !isSwitchedOff;
    return this.#unknownRequests.size > 0 || Boolean(isOverdue);
  }

  #hasComments() {
    const { anyCommentArea, anyAuthorLink } = localGuardSite.selectors;
    const authors = this.#within(anyCommentArea).filter((element) => element.matches(anyAuthorLink));
    return authors.length >= this.#PLAIN_EVIDENCE;
  }

  #hasChat() {
    const { anyChatArea, anyChatNotice } = localGuardSite.selectors;
    const rows = [...document.querySelectorAll(`:is(${anyChatArea}) > :not(${anyChatNotice})`)];
    const isRoom = localGuardSite.pageKind().startsWith("live.");
    return isRoom && rows.filter((row) => row.textContent?.trim()).length >= this.#PLAIN_EVIDENCE;
  }

  /**
   * The matches and all that they hold, through open shadow roots.
   * @param {string} selector
   */
  #within(selector) {
    const found = new Set(document.querySelectorAll(selector));
    for (const { children, shadowRoot } of found) {
      if (found.size > this.#MAX_ELEMENTS) break;
      for (const child of [...children, ...(shadowRoot?.children ?? [])]) found.add(child);
    }
    return [...found];
  }

  /**
   * Tag and class names.
   * @param {string} selector
   */
  #markupIn(selector) {
    const names = this.#within(selector).flatMap(({ localName, classList }) => [localName, ...classList]);
    const distinct = new Set(names.filter((name) => name.includes("-") && this.#isAnonymous(name)));
    return [...distinct].slice(0, this.#MAX_NAMES);
  }

  /**
   * Ids have digits; only a version such as "v2" may.
   * @param {string} word
   */
  #isAnonymous(word) {
    return /^([A-Za-z._-]{0,50}|v\d)$/.test(word);
  }
})();
