// What is hidden in this frame, on all surfaces together.

import { isMerged } from "../../shared/policy.js";
import { throttled } from "../../shared/timing.js";
import { Emitter } from "./emitter.js";
import { verdicts } from "./verdicts.js";

/** @import { Diagnostics, HiddenLine, Kind } from "../../shared/messages.js" */
/** @import { Line } from "./line.js" */

/**
 * @typedef {object} PageSurface A place in the page that shows lines. surfaces/index.js lists them.
 * @property {Kind} kind
 * @property {() => void} start
 * @property {() => Tally} tally
 * @property {() => Diagnostics} [diagnostics] Without any text, name or id.
 *
 * @typedef {object} Tally
 * @property {boolean} isSeen Some line of it was recognised.
 * @property {boolean} [isPresent] The frame has it, though perhaps without a line. By default `isSeen`.
 * @property {number} total
 * @property {HiddenLine[]} hidden With the merged.
 * @property {Record<string, number>} [unlisted] By category: hidden lines that are too old to be listed.
 * @property {string | null} [stream] Where the daemon keeps its lines.
 * @property {Line[]} [items] Its lines, if the daemon keeps none.
 * @property {number} [removable]
 * @property {boolean} [late]
 * @property {boolean} [failed]
 */

// A busy room changes many times a second, and a video's record has thousands of lines.
const THROTTLE_MS = 400;

/**
 * @param {Line[]} lines
 * @returns {HiddenLine[]}
 */
export function hiddenAmong(lines) {
  return lines.flatMap((line) => {
    const findings = verdicts.reasonsFor(line);
    const [reason] = findings;
    if (!reason) return [];
    const { text, kind, time, sender, author, verdict } = line;
    const details = { name: author?.name, findings, reason, severity: verdict?.severity, cut: false };
    const marks = { truncated: verdict?.truncated, merged: isMerged(findings) };
    return [{ text, kind, time, sender, ...details, ...marks }];
  });
}

/** Emits "change". */
export const record = new (class extends Emitter {
  /** @type {PageSurface[]} */
  surfaces = [];

  constructor() {
    super();
    verdicts.on(
      "change",
      throttled(THROTTLE_MS, () => this.emit("change")),
    );
  }

  /** @param {PageSurface} surface */
  add(surface) {
    this.surfaces.push(surface);
    surface.start();
  }

  /** @returns {(Tally & {kind: Kind})[]} */
  tallies() {
    return this.surfaces.map((surface) => ({ kind: surface.kind, ...surface.tally() }));
  }
})();
