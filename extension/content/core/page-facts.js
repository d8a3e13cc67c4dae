// What the page says it is about. Any script in the page can forge this, so every field is checked.

import { site } from "../../shared/site.js";
import { sleep, throttled } from "../../shared/timing.js";
import { Emitter } from "./emitter.js";
import { Navigation } from "./navigation.js";
import { pageLink } from "./page-link.js";

/** @import { Context, Named } from "../../shared/messages.js" */
/** @import { Scope } from "../../shared/policy.js" */

/**
 * @typedef {object} Facts
 * @property {string | null} stream The one in the player.
 * @property {Named | null} uploader
 * @property {Named | null} series
 * @property {string | null} title
 * @property {boolean} isStale The page has yet to describe this stream, so the last three are unknown.
 * @property {string | null} viewer
 * @property {number | null} time
 * @property {number | null} duration
 * @property {number | null} announcedDanmaku
 * @property {boolean} isHooked The player has our predicate.
 * @property {boolean} canReload
 */

const MAX_NAME_LENGTH = 80;
const MAX_TITLE_LENGTH = 200;
const MAX_LINKS = 100;
const MAX_URL_LENGTH = 1000;
const POLL_MS = 1000;
const STALE_POLL_MS = 50;

/**
 * @param {unknown} value
 * @returns {string | null} A uid or a stream's id. The site writes 0 for "unknown".
 */
export function asId(value) {
  const isPlain = typeof value === "string" || typeof value === "number";
  return isPlain && /^[1-9]\d{0,19}$/.test(`${value}`) ? `${value}` : null;
}

/** @param {unknown} value */
export function asName(value, maxLength = MAX_NAME_LENGTH) {
  return typeof value === "string" ? value.trim().slice(0, maxLength).toWellFormed() : "";
}

/** @param {string[]} [urls] */
export function asLinks(urls) {
  return urls?.length ? urls.slice(0, MAX_LINKS).map((url) => asName(url, MAX_URL_LENGTH)) : undefined;
}

/**
 * @param {any} claimed
 * @returns {Facts}
 */
function checked(claimed) {
  /** @param {unknown} value */
  const positive = (value) => (typeof value === "number" && value > 0 && value < 1e9 ? value : null);
  /** @type {(id: string | null, name: unknown) => Named | null} */
  const named = (id, name) => (id ? { id, name: asName(name) } : null);
  const series = claimed.series?.id;
  const seriesIsValid = typeof series === "string" && /^(md|ugc)\d{1,20}$/.test(series);
  return {
    stream: asId(claimed.stream),
    uploader: named(asId(claimed.uploader?.id), claimed.uploader?.name),
    series: named(seriesIsValid ? series : null, claimed.series?.name),
    title: asName(claimed.title, MAX_TITLE_LENGTH) || null,
    isStale: false,
    viewer: asId(claimed.viewer),
    time: positive(claimed.time),
    duration: positive(claimed.duration),
    announcedDanmaku: positive(claimed.announcedDanmaku),
    isHooked: claimed.isHooked === true,
    canReload: claimed.canReload === true,
  };
}

/** Emits "change" for anything but the time. */
export const pageFacts = new (class extends Emitter {
  #navigation = new Navigation();
  #readSoon = throttled(STALE_POLL_MS, () => this.read());

  /** At most a second old. */
  latest = checked({});
  /** @type {string | null} The stream whose reply came last. */
  lastLoaded = null;

  /** The stream in the player; in a frame without a player object, the one loaded last. */
  get stream() {
    return this.latest.stream ?? this.lastLoaded;
  }

  /** @returns {Scope} */
  get scope() {
    return { uploader: this.latest.uploader?.id, series: this.latest.series?.id };
  }

  start() {
    this.read();
    document.addEventListener("DOMContentLoaded", () => this.read());
    // Navigation keeps the document, and announces nothing.
    setInterval(() => this.read(), POLL_MS);
  }

  read() {
    let claimed;
    try {
      claimed = site.facts(JSON.parse(pageLink.askState() ?? ""));
    } catch {
      return this.latest;
    }
    const facts = checked(claimed);
    if (this.#navigation.isStale({ ...claimed, stream: facts.stream }, performance.now())) {
      Object.assign(facts, { uploader: null, series: null, title: null, isStale: true });
      this.#readSoon();
    }
    const isSame = JSON.stringify({ ...this.latest, time: facts.time }) === JSON.stringify(facts);
    this.latest = facts;
    // Later, because the listeners read the facts too.
    if (!isSame) queueMicrotask(() => this.emit("change"));
    return facts;
  }

  /** @param {number} timeoutMs How long to wait for the page to describe the stream that it plays. */
  async settled(timeoutMs) {
    const deadline = performance.now() + timeoutMs;
    while (this.read().isStale && performance.now() < deadline) await sleep(STALE_POLL_MS);
  }

  /**
   * @param {string | null} stream
   * @returns {Context}
   */
  context(stream) {
    const { title, viewer } = this.read();
    const fields = { stream, ...this.scope, title, viewer };
    return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
  }
})();
