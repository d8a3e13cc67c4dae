// Has a danmaku reply judged, and makes the edits to its bytes that the content script names.
//
// The files of this folder run in the page's world, ahead of its first script. A module cannot load that
// early, so each is a classic script that stands alone: they share no name, and meet only through events.
// The page can read and replace all of it, so nothing here is secret.
"use strict";

/** @import { ByteEdit, DanmakuRequest, FilterQuery } from "../shared/messages.js" */

{
  const DEADLINE_MS = 1500;
  const SEGMENT_PATH = /^\/x\/v2\/dm\/(wbi\/)?(web|h5)\/(history\/)?seg\.so$/;
  const XML_LIST_PATH = "/x/v1/dm/list.so";
  const XML_FILE_PATH = /^\/(\d+)\.xml$/;
  const PART_PARAMETERS = ["segment_index", "ps", "pe", "date"];
  const SEGMENT_SECONDS = 360;

  /** @param {URL} url */
  function streamOf({ hostname, pathname, searchParams }) {
    if (hostname === "comment.bilibili.com") return XML_FILE_PATH.exec(pathname)?.[1];
    const listsDanmaku = SEGMENT_PATH.test(pathname) || pathname === XML_LIST_PATH;
    return hostname === "api.bilibili.com" && listsDanmaku ? searchParams.get("oid") : null;
  }

  /**
   * @param {URL} url
   * @returns {DanmakuRequest | null}
   */
  function danmakuRequest(url) {
    const stream = streamOf(url);
    if (!stream) return null;
    const values = PART_PARAMETERS.map((name) => url.searchParams.get(name));
    const [index = 0, startMs = 0] = values.map(Number);
    return { stream, part: values.join(), start: Math.max((index - 1) * SEGMENT_SECONDS, startMs / 1000) };
  }

  /**
   * @param {DanmakuRequest} request
   * @param {Blob} body
   * @returns {Promise<ByteEdit[]>}
   */
  function editsFor(request, body) {
    return new Promise((resolve) => {
      const { port1: port, port2: contentPort } = new MessageChannel();
      let isAnswered = false;
      port.onmessage = (event) => {
        isAnswered = true;
        resolve(event.data);
      };
      // Also after an answer: a player that got the reply at once holds its lines back until the deadline.
      setTimeout(() => {
        port.postMessage({ isAnswered });
        port.close();
        resolve([]);
      }, DEADLINE_MS);
      window.postMessage({ type: "localguard:reply", ...request, body }, "/", [contentPort]);
    });
  }

  /**
   * @param {Uint8Array} bytes
   * @param {ByteEdit[]} edits Sorted, and without overlaps.
   */
  function edited(bytes, edits) {
    const insertions = edits.map(([, , base64]) => (base64 ? atob(base64) : ""));
    const size = edits.reduce((sum, [start, end]) => sum - (end - start), bytes.length);
    const kept = new Uint8Array(insertions.reduce((sum, { length }) => sum + length, size));
    let read = 0;
    let written = 0;
    edits.forEach(([start, end], index) => {
      kept.set(bytes.subarray(read, start), written);
      written += start - read;
      for (const byte of insertions[index] ?? "") kept[written++] = byte.charCodeAt(0);
      read = end;
    });
    kept.set(bytes.subarray(read), written);
    return kept;
  }

  /**
   * @param {DanmakuRequest} request
   * @param {ArrayBuffer | Blob | string} content
   */
  async function filter(request, content) {
    const body = new Blob([content]);
    if (body.size === 0) return null;
    const edits = await editsFor(request, body);
    if (edits.length === 0) return null;
    // Reading a blob is a trip to another process.
    const bytes = content instanceof ArrayBuffer ? content : await body.arrayBuffer();
    return edited(new Uint8Array(bytes), edits).buffer;
  }

  window.addEventListener("localguard:request", (event) => {
    const query = /** @type {CustomEvent<FilterQuery>} */ (event).detail;
    if (query.method.toUpperCase() !== "GET" || !URL.canParse(query.url, document.baseURI)) return;
    const url = new URL(query.url, document.baseURI);
    const request = danmakuRequest(url);
    if (!request) return;
    query.filter = (content) => filter(request, content);
    // Lets the service worker wake up while the reply is still on its way.
    window.postMessage({ type: "localguard:expect-reply", path: url.pathname }, "/");
  });
}
