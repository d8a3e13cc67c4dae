// Has a danmaku reply judged, and cuts out the byte ranges that the daemon names.
// The page can read and replace all that runs in its world, so nothing in this folder is secret.
/* exported localGuardFilter, localGuardExpectReply */
"use strict";

/** @typedef {[start: number, end: number]} ByteRange */

const localGuardFilter = (() => {
  const DEADLINE_MS = 1500;

  /**
   * @param {DanmakuRequest} request
   * @param {Blob} body
   * @returns {Promise<ByteRange[]>}
   */
  function rangesToRemove(request, body) {
    return new Promise((resolve) => {
      const { port1: port, port2: contentPort } = new MessageChannel();
      const deadline = setTimeout(() => {
        port.postMessage("late");
        settle([]);
      }, DEADLINE_MS);

      /** @param {ByteRange[]} ranges */
      function settle(ranges) {
        clearTimeout(deadline);
        port.close();
        resolve(ranges);
      }

      port.onmessage = (event) => settle(event.data);
      window.postMessage({ type: "localguard:reply", ...request, body }, "/", [contentPort]);
    });
  }

  /**
   * @param {Uint8Array} bytes
   * @param {ByteRange[]} ranges Sorted, and without overlaps.
   */
  function cut(bytes, ranges) {
    const kept = new Uint8Array(ranges.reduce((size, [start, end]) => size - (end - start), bytes.length));
    let read = 0;
    let written = 0;
    for (const [start, end] of ranges) {
      kept.set(bytes.subarray(read, start), written);
      written += start - read;
      read = end;
    }
    kept.set(bytes.subarray(read), written);
    return kept;
  }

  /**
   * @param {DanmakuRequest} request
   * @param {ArrayBuffer | Blob | string} content
   * @returns {Promise<ArrayBuffer | null>} Null when the reply is to stay as it is.
   */
  return async (request, content) => {
    const body = new Blob([content]);
    if (body.size === 0) return null;
    const ranges = await rangesToRemove(request, body);
    if (ranges.length === 0) return null;
    // Reading a blob is a trip to another process.
    const bytes = content instanceof ArrayBuffer ? content : await body.arrayBuffer();
    return cut(new Uint8Array(bytes), ranges).buffer;
  };
})();

/** Lets the service worker wake up while the reply is still on its way. */
function localGuardExpectReply() {
  window.dispatchEvent(new Event("localguard:expect-reply"));
}
