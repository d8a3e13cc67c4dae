// After a move to another video the player changes first, and for a moment the page still names the last
// video's uploader, series and title.

// Two videos can be described alike, and then nothing shows that the page has caught up.
const TIMEOUT_MS = 5000;

export class Navigation {
  /** @type {{stream: string, description: string} | null} */
  #last = null;
  /** @type {{description: string, at: number} | null} */
  #stale = null;

  /**
   * @param {{stream: string | null, description: string, isConfirmed: boolean}} page
   *   `isConfirmed`: the page itself says that its description is this stream's.
   * @param {number} now In milliseconds.
   * @returns {boolean} Whether the description may still be that of an earlier video.
   */
  isStale({ stream, description, isConfirmed }, now) {
    if (stream) {
      if (this.#last && this.#last.stream !== stream) this.#stale = { ...this.#last, at: now };
      this.#last = { stream, description };
    }
    const stale = this.#stale;
    if (stale && (isConfirmed || description !== stale.description || now - stale.at >= TIMEOUT_MS)) {
      this.#stale = null;
    }
    return this.#stale !== null;
  }
}
