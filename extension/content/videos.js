// What has happened to each video's danmaku in this frame. Navigation keeps the document, and
// hover previews load other videos, so all of it is kept by stream.
/* exported videos */
"use strict";

/**
 * @typedef {object} Reply
 * @property {boolean} late The player got the original bytes, because the deadline passed.
 * @property {boolean} failed The player got the original bytes, because there was no judgement.
 * @property {number} total
 * @property {Verdict[]} verdicts Only those with findings.
 *
 * @typedef {object} Video
 * @property {Map<string, Reply>} replies By part.
 * @property {Set<string>} pushed Texts with findings that reached the screen in no judged reply.
 */

const videos = new (class {
  #MAX_VIDEOS = 8;
  #MAX_REPLIES = 200;
  #MAX_PUSHED = 10_000;
  /** @type {Map<string, Video>} Least recently loaded first. */
  #byStream = new Map();
  /** @type {WeakMap<Reply, Set<string>>} */
  #deliveredTexts = new WeakMap();

  /**
   * The page supplies every stream id, and may have forged it.
   * @param {unknown} value
   * @returns {value is string}
   */
  isStream(value) {
    return typeof value === "string" && /^\d{1,20}$/.test(value);
  }

  /** The stream in the player; in a frame without a player object, the one loaded last. */
  currentStream() {
    /** @type {unknown} */
    let answer;
    /** @param {Event} event */
    const listen = (event) => (answer = /** @type {CustomEvent} */ (event).detail);
    window.addEventListener("localguard:stream", listen);
    window.dispatchEvent(new Event("localguard:ask-stream"));
    window.removeEventListener("localguard:stream", listen);
    return this.isStream(answer) ? answer : ([...this.#byStream.keys()].at(-1) ?? null);
  }

  /** @returns {Video | null} */
  current() {
    const stream = this.currentStream();
    return stream === null ? null : this.#open(stream);
  }

  /**
   * A part that is loaded again replaces its earlier reply.
   * @param {DanmakuRequest} request
   * @param {Reply} reply
   */
  addReply({ stream, part }, reply) {
    const video = this.#open(stream);
    this.#byStream.delete(stream);
    this.#byStream.set(stream, video);
    if (video.replies.has(part) || video.replies.size < this.#MAX_REPLIES) video.replies.set(part, reply);
  }

  /** @param {string[]} texts Have findings, and are on screen now. */
  noteShown(texts) {
    const replies = [...this.#byStream.values()].flatMap((video) => [...video.replies.values()]);
    const pushed = this.#notFrom(replies, texts);
    const video = pushed.length > 0 ? this.current() : null;
    for (const text of pushed) {
      if (video && video.pushed.size < this.#MAX_PUSHED) video.pushed.add(text);
    }
  }

  /**
   * A reply that was judged after a text was shown may turn out to be where it came from.
   * @param {Video} video
   */
  pushedIn({ pushed, replies }) {
    return this.#notFrom([...replies.values()], [...pushed]);
  }

  forgetCurrent() {
    const video = this.current();
    video?.replies.clear();
    video?.pushed.clear();
  }

  /**
   * @param {Reply[]} replies
   * @param {string[]} texts
   */
  #notFrom(replies, texts) {
    return texts.filter((text) => !replies.some((reply) => this.#delivered(reply, text)));
  }

  /**
   * @param {Reply} reply
   * @param {string} text
   */
  #delivered(reply, text) {
    if (reply.verdicts.length === 0) return false;
    let texts = this.#deliveredTexts.get(reply);
    if (!texts) {
      texts = new Set(reply.verdicts.filter(({ hide }) => reply.late || !hide).map(({ text }) => text));
      this.#deliveredTexts.set(reply, texts);
    }
    return texts.has(text);
  }

  /** @param {string} stream */
  #open(stream) {
    const known = this.#byStream.get(stream);
    if (known) return known;
    if (this.#byStream.size >= this.#MAX_VIDEOS) {
      const playing = this.currentStream();
      this.#byStream.delete([...this.#byStream.keys()].find((old) => old !== playing) ?? "");
    }
    /** @type {Video} */
    const video = { replies: new Map(), pushed: new Set() };
    this.#byStream.set(stream, video);
    return video;
  }
})();
