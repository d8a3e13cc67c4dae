// The videos of this frame. Navigation keeps the document, and hover previews load other videos.

import { LruMap } from "../../core/lru-map.js";
import { pageFacts } from "../../core/page-facts.js";
import { verdicts } from "../../core/verdicts.js";
import { knownTexts } from "./known-texts.js";
import { Video } from "./video.js";

/** @import { Judge } from "./video.js" */

const MAX_VIDEOS = 8;

/** @type {Judge} */
const judge = {
  reasonsIn: (verdict) => verdicts.reasonsIn(verdict, "danmaku"),
  reasonsFor: (line) => verdicts.reasonsFor(line),
  lineOf: (text) => knownTexts.get(text),
  merges: () => verdicts.merges("danmaku"),
  stamp: () => verdicts.stamp(),
};

export const videos = new (class {
  /** @type {LruMap<string, Video>} */
  #byStream = new LruMap(MAX_VIDEOS);

  /** The one in the player. */
  current() {
    return pageFacts.stream === null ? null : this.open(pageFacts.stream);
  }

  /** @param {string} stream */
  open(stream) {
    const known = this.#byStream.get(stream);
    if (known) return known;
    const playing = pageFacts.stream && this.#byStream.get(pageFacts.stream);
    if (pageFacts.stream && playing) this.#byStream.set(pageFacts.stream, playing);
    const video = new Video(judge);
    this.#byStream.set(stream, video);
    return video;
  }

  allReplies() {
    return [...this.#byStream.values()].flatMap((video) => video.replies);
  }
})();
