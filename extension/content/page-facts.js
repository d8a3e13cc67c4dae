// What the page says it is about. Any script in the page can forge this, so every field is checked.
/* exported pageFacts */
"use strict";

/**
 * @typedef {object} Facts
 * @property {string | null} stream The one in the player.
 * @property {Named | null} uploader
 * @property {Named | null} series
 * @property {string | null} viewer
 * @property {number | null} time
 * @property {number | null} duration
 * @property {number | null} announcedDanmaku
 */

const pageFacts = new (class extends Emitter {
  #MAX_NAME_LENGTH = 80;

  /** At most a second old. */
  latest = this.#checked(null);
  /** Differs whenever the same lines could get other verdicts. */
  identity = "";

  /**
   * @param {unknown} value
   * @returns {string | null} A uid or a stream's id. The site writes 0 for "unknown".
   */
  asId(value) {
    const isPlain = typeof value === "string" || typeof value === "number";
    return isPlain && /^[1-9]\d{0,19}$/.test(`${value}`) ? `${value}` : null;
  }

  /** @param {unknown} value */
  asName(value) {
    return typeof value === "string" ? value.trim().slice(0, this.#MAX_NAME_LENGTH).toWellFormed() : "";
  }

  read() {
    /** @param {Event} event */
    const listen = (event) => this.#adopt(/** @type {CustomEvent} */ (event).detail);
    window.addEventListener("localguard:facts", listen);
    window.dispatchEvent(new Event("localguard:ask-facts"));
    window.removeEventListener("localguard:facts", listen);
    return this.latest;
  }

  /**
   * @param {string | null} stream
   * @returns {Context}
   */
  context(stream) {
    const { uploader, series, viewer } = this.read();
    const fields = { stream, uploader: uploader?.id, series: series?.id, viewer };
    return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
  }

  /** @param {number} seconds */
  seek(seconds) {
    window.dispatchEvent(new CustomEvent("localguard:seek", { detail: seconds }));
  }

  /** @param {string} json */
  #adopt(json) {
    const before = this.latest;
    try {
      this.latest = this.#checked(JSON.parse(json));
    } catch {
      return;
    }
    const { stream, uploader, series, viewer, duration } = this.latest;
    const identity = [uploader?.id, series?.id, viewer].join();
    if (identity === this.identity && stream === before.stream && duration === before.duration) return;
    this.identity = identity;
    // Later, because the listeners read the facts too.
    queueMicrotask(() => this.dispatchEvent(new Event("change")));
  }

  /**
   * @param {any} claimed
   * @returns {Facts}
   */
  #checked(claimed) {
    /** @param {unknown} value */
    const positive = (value) => (typeof value === "number" && value > 0 && value < 1e9 ? value : null);
    /** @type {(id: string | null, name: unknown) => Named | null} */
    const named = (id, name) => (id ? { id, name: this.asName(name) } : null);
    const series = claimed?.series?.id;
    const seriesIsValid = typeof series === "string" && /^(md|ugc)\d{1,20}$/.test(series);
    return {
      stream: this.asId(claimed?.stream),
      uploader: named(this.asId(claimed?.uploader?.id), claimed?.uploader?.name),
      series: named(seriesIsValid ? series : null, claimed?.series?.name),
      viewer: this.asId(claimed?.viewer),
      time: positive(claimed?.time),
      duration: positive(claimed?.duration),
      announcedDanmaku: positive(claimed?.announcedDanmaku),
    };
  }
})();

// Navigation keeps the document, and announces nothing.
setInterval(() => pageFacts.read(), 1000);
