// Everything that the extension knows about bilibili: its URLs, its markup and its player object.
// Chromium injects a file only once for each `run_at`, so the page's world gets this one at
// document_start and the content scripts get it at document_end.
/* exported localGuardSite */
"use strict";

/**
 * @typedef {object} DanmakuRequest
 * @property {string} stream The video part's id, which the site calls `oid` or `cid`.
 * @property {string} part Tells the replies of one stream apart.
 *
 * @typedef {object} SitePlayer
 * @property {() => {cid?: number | string} | undefined} [getManifest]
 * @property {(options: null) => void} [reload]
 */

const localGuardSite = (() => {
  const SEGMENT_PATH = /^\/x\/v2\/dm\/(wbi\/)?(web|h5)\/(history\/)?seg\.so$/;
  const XML_LIST_PATH = "/x/v1/dm/list.so";
  const XML_FILE_PATH = /^\/(\d+)\.xml$/;
  const PART_PARAMETERS = ["segment_index", "ps", "pe", "date"];

  /** @returns {SitePlayer | undefined} */
  const player = () => Reflect.get(window, "player");

  /** @param {URL} url */
  function streamOf({ hostname, pathname, searchParams }) {
    if (hostname === "comment.bilibili.com") return XML_FILE_PATH.exec(pathname)?.[1];
    const listsDanmaku = SEGMENT_PATH.test(pathname) || pathname === XML_LIST_PATH;
    return hostname === "api.bilibili.com" && listsDanmaku ? searchParams.get("oid") : null;
  }

  return {
    selectors: {
      danmaku: ".bpx-player-row-dm-wrap :is(.bili-danmaku-x-dm, .bili-dm)",
      danmakuDecoration: '[class*="-icon"], [class*="-tip"]',
    },

    /**
     * @param {string} method
     * @param {string} address May be relative to the page.
     * @returns {DanmakuRequest | null}
     */
    danmakuRequest(method, address) {
      if (method.toUpperCase() !== "GET" || !URL.canParse(address, document.baseURI)) return null;
      const url = new URL(address, document.baseURI);
      const stream = streamOf(url);
      if (!stream) return null;
      return { stream, part: PART_PARAMETERS.map((name) => url.searchParams.get(name)).join() };
    },

    /** The stream that the player shows, or "". Works only in the page's world. */
    playingStream() {
      return String(player()?.getManifest?.()?.cid ?? "");
    },

    /** Makes the player ask for its danmaku again. Works only in the page's world. */
    reloadPlayer() {
      const current = player();
      if (current?.reload) current.reload(null);
      else location.reload();
    },
  };
})();
