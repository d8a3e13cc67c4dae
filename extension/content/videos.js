// What has happened to each video's danmaku in this frame. Navigation keeps the document, and
// hover previews load other videos, so all of it is kept by stream.
/* exported videos */
"use strict";

/**
 * @typedef {object} Reply
 * @property {boolean} late The player got the original bytes, because the deadline passed.
 * @property {boolean} failed The player got the original bytes, because there was no judgement.
 * @property {boolean} [cutUnexplained] The ranges were cut, but the verdicts behind them were lost.
 * @property {number} total
 * @property {Verdict[]} verdicts Those with findings. `hide` says that the line was to be cut.
 * @property {Blob} [body] Kept to be judged again.
 * @property {string} [stamp]
 *
 * @typedef {object} Video
 * @property {Map<string, Reply>} replies By part.
 * @property {Map<string, number | undefined>} pushed When each hidden text that is in no reply appeared.
 * @property {Map<string, Verdict>} blocked By text: what only senders who were blocked afterwards wrote.
 */

const videos = new (class {
  #MAX_VIDEOS = 8;
  #MAX_REPLIES = 200;
  #MAX_PUSHED = 10_000;
  /** @type {Map<string, Video>} Least recently loaded first. */
  #byStream = new Map();
  /** @type {WeakMap<Verdict[], Set<string>>} */
  #deliveredTexts = new WeakMap();

  /** The stream in the player; in a frame without a player object, the one loaded last. */
  currentStream() {
    return pageFacts.latest.stream ?? [...this.#byStream.keys()].at(-1) ?? null;
  }

  /** @returns {Video | null} */
  current() {
    const stream = this.currentStream();
    return stream === null ? null : this.#open(stream);
  }

  allReplies() {
    return [...this.#byStream.values()].flatMap((video) => [...video.replies.values()]);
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

  /** @param {string} text Has just been hidden on screen. */
  noteHidden(text) {
    const { time } = pageFacts.read();
    const pushed = this.current()?.pushed;
    if (!pushed || pushed.has(text) || pushed.size >= this.#MAX_PUSHED) return;
    if (!this.allReplies().some((reply) => this.#delivered(reply, text))) pushed.set(text, time ?? 0);
  }

  /**
   * A reply that was judged after a text was shown may turn out to be where it came from.
   * @param {Video} video
   */
  pushedIn({ pushed, replies }) {
    const judged = [...replies.values()];
    return [...pushed].filter(([text]) => !judged.some((reply) => this.#delivered(reply, text)));
  }

  forgetCurrent() {
    const video = this.current();
    video?.replies.clear();
    video?.pushed.clear();
    video?.blocked.clear();
  }

  /**
   * @param {Reply} reply
   * @param {string} text
   */
  #delivered(reply, text) {
    let texts = this.#deliveredTexts.get(reply.verdicts);
    if (!texts) {
      const delivered = reply.verdicts.filter(({ hide }) => reply.late || !hide);
      texts = new Set(delivered.map((verdict) => verdict.text.trim()));
      this.#deliveredTexts.set(reply.verdicts, texts);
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
    const video = { replies: new Map(), pushed: new Map(), blocked: new Map() };
    this.#byStream.set(stream, video);
    return video;
  }
})();
