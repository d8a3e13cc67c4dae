// Notices when the page plainly has lines that the extension does not see, and describes the page for
// whoever mends site.js. The description holds no text, name, uid or video id.

import { site } from "../../shared/site.js";
import { LruMap } from "./lru-map.js";
import { pageFacts } from "./page-facts.js";
import { pageLink } from "./page-link.js";
import { record } from "./record.js";

/** @import { Diagnostics, Kind } from "../../shared/messages.js" */
/** @import { Tally } from "./record.js" */

export const siteCheck = new (class {
  #MAX_ELEMENTS = 5000;
  #MAX_NAMES = 60;
  #PLAIN_EVIDENCE = 3;
  #SECONDS_TO_LOAD = 5;
  /** @type {LruMap<string, true>} */
  #requests = new LruMap(20);
  /** @type {LruMap<string, true>} */
  #knownRequests = new LruMap(20);

  constructor() {
    pageLink.onMessage("expect-reply", ({ data }) =>
      this.#knownRequests.set(this.#shape(`${data.path}`), true),
    );
    new PerformanceObserver((list) => {
      for (const { name } of list.getEntries()) {
        const url = URL.canParse(name) && new URL(name);
        if (url && site.looksLikeDanmaku(url)) this.#requests.set(this.#shape(url.pathname), true);
      }
    }).observe({ type: "resource", buffered: true });
  }

  /**
   * @param {(Tally & {kind: Kind})[]} tallies
   * @returns {Kind[]}
   */
  unseen(tallies) {
    /** @type {[Kind, () => boolean][]} */
    const evidence = [
      ["danmaku", () => this.#hasDanmaku()],
      ["comment", () => this.#hasComments()],
      ["live", () => this.#hasChat()],
    ];
    const seen = tallies.filter(({ isSeen }) => isSeen).map(({ kind }) => kind);
    return evidence.filter(([kind, isThere]) => !seen.includes(kind) && isThere()).map(([kind]) => kind);
  }

  /**
   * @param {(Tally & {kind: Kind})[]} tallies
   * @returns {Diagnostics}
   */
  diagnostics(tallies) {
    const { selectors } = site;
    const { stream, uploader, series, viewer, duration } = pageFacts.read();
    const everything = this.#within(":root");
    /** @param {string} selector */
    const matching = (selector) => everything.filter((element) => element.matches(selector)).length;
    return {
      page: site.pageKind(),
      inFrame: window !== window.top,
      unseen: this.unseen(tallies),
      known: Object.entries({ stream, uploader, series, viewer, duration }).flatMap(([name, value]) =>
        value ? [name] : [],
      ),
      unknownRequests: this.#unknownRequests(),
      ...Object.assign({}, ...record.surfaces.map((surface) => surface.diagnostics?.())),
      matches: Object.fromEntries(Object.entries(selectors).map(([name, each]) => [name, matching(each)])),
      markup: {
        player: this.#markupIn(selectors.player),
        comments: this.#markupIn(selectors.anyCommentArea),
        chat: this.#markupIn(selectors.anyChatArea),
      },
    };
  }

  /** @param {string} path */
  #shape(path) {
    const parts = path.split("/").slice(1);
    return parts.map((part) => (this.#isAnonymous(part) ? part : "*")).join("/");
  }

  #unknownRequests() {
    return [...this.#requests.keys()].filter((shape) => !this.#knownRequests.has(shape));
  }

  #hasDanmaku() {
    const { stream, time, announcedDanmaku } = pageFacts.latest;
    if (!stream && !document.querySelector("video")) return false;
    const isSwitchedOff = document.querySelector(site.selectors.danmakuSwitchedOff);
    const isOverdue = announcedDanmaku && (time ?? 0) > this.#SECONDS_TO_LOAD && !isSwitchedOff;
    return this.#unknownRequests().length > 0 || Boolean(isOverdue);
  }

  #hasComments() {
    const { anyCommentArea, anyAuthorLink } = site.selectors;
    const authors = this.#within(anyCommentArea).filter((element) => element.matches(anyAuthorLink));
    return authors.length >= this.#PLAIN_EVIDENCE;
  }

  #hasChat() {
    const { anyChatArea, anyChatNotice } = site.selectors;
    const rows = [...document.querySelectorAll(`:is(${anyChatArea}) > :not(${anyChatNotice})`)];
    const isRoom = site.pageKind().startsWith("live.");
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
