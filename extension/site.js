// Everything that the extension knows about bilibili: its URLs, its markup and its page objects.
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
 * @property {() => number} [getCurrentTime]
 * @property {() => number} [getDuration]
 * @property {(seconds: number) => void} [seek]
 * @property {(options: null) => void} [reload]
 */

const localGuardSite = (() => {
  const SEGMENT_PATH = /^\/x\/v2\/dm\/(wbi\/)?(web|h5)\/(history\/)?seg\.so$/;
  const XML_LIST_PATH = "/x/v1/dm/list.so";
  const XML_FILE_PATH = /^\/(\d+)\.xml$/;
  const PART_PARAMETERS = ["segment_index", "ps", "pe", "date"];
  const DANMAKU_LIKE_PATH = /\/(dm|danmaku)\/.*(seg|list)/;
  const PAGE_KINDS = /^\/(video|bangumi|list|festival|cheese|opus|blanc|blackboard|v)(?=\/)/;

  const selectors = {
    danmaku: ".bpx-player-row-dm-wrap :is(.bili-danmaku-x-dm, .bili-dm)",
    danmakuOnScreen: ".bili-danmaku-x-show, .bili-show",
    danmakuDecoration: '[class*="-icon"], [class*="-tip"]',
    danmakuSwitchedOff: ".bpx-player-dm-switch input:not(:checked)",
    player: ".bpx-player-container, #live-player",
    video: ".bpx-player-container video",
    progressBar: ".bpx-player-progress-wrap",
    sendBox: ".bpx-player-dm-input, textarea.chat-input",
    uploaderLink: 'a.up-name[href*="space.bilibili.com"]',
    bangumiLink: 'a[class*="mediainfo_mediaTitle"][href*="/bangumi/media/md"]',
    streamerName: ".room-owner-username",
    spaceName: ".upinfo .nickname, #h-name",

    commentSection: "bili-comments",
    comment: "bili-comment-renderer, bili-comment-reply-renderer",
    thread: "bili-comment-thread-renderer",
    replies: "bili-comment-replies-renderer",
    subReply: "bili-comment-reply-renderer",
    commentBody: "#body",
    richText: "bili-rich-text",
    richTextContents: "#contents",
    authorInfo: "bili-comment-user-info",
    authorLink: "#user-name a",
    authorAvatar: "[data-user-profile-id]",

    chatRow: "#chat-items .chat-item:is(.danmaku-item, .superChat-card-detail)",
    chatText: ".danmaku-item-right, .input-contain .text",
    superChatRow: ".superChat-card-detail",
    superChatCard: ".super-chat-bubble-main, #pay-note-panel-vm .card-detail",
    superChatCardText: ".content-message, .input-contain .text",
    liveOverlay: ":is(.danmaku-item-container, .web-player-danmaku) :is(.bili-danmaku-x-dm, .bili-dm)",

    // Loose on purpose: these should still match after a redesign has broken the ones above.
    anyCommentArea: 'bili-comments, [id*="comment" i], [class*="comment-container"], .bili-comment',
    anyAuthorLink: 'a[href*="space.bilibili.com"], [data-user-id]',
    anyChatArea: '[id*="chat-items"], [class*="chat-history-list"] > *, [class*="chat-list"]',
    anyChatNotice: '[class*="gift"], [class*="-msg"], [class*="prompt"], [class*="guard"]',
  };

  /** @returns {SitePlayer | undefined} */
  const player = () => Reflect.get(window, "player");
  /** @returns {HTMLVideoElement | null} */
  const video = () => document.querySelector(selectors.video);
  /** @param {string} selector */
  const textAt = (selector) => document.querySelector(selector)?.textContent?.trim();
  /** @param {Element | null | undefined} link */
  const uidIn = (link) => /space\.bilibili\.com\/(\d+)/.exec(link?.getAttribute("href") ?? "")?.[1];

  /** @param {URL} url */
  function streamOf({ hostname, pathname, searchParams }) {
    if (hostname === "comment.bilibili.com") return XML_FILE_PATH.exec(pathname)?.[1];
    const listsDanmaku = SEGMENT_PATH.test(pathname) || pathname === XML_LIST_PATH;
    return hostname === "api.bilibili.com" && listsDanmaku ? searchParams.get("oid") : null;
  }

  /** @param {any} videoData */
  function uploaderOf(videoData) {
    if (location.hostname === "live.bilibili.com") {
      return { id: Reflect.get(window, "BilibiliLive")?.ANCHOR_UID, name: textAt(selectors.streamerName) };
    }
    if (location.hostname === "space.bilibili.com") {
      return { id: /^\/(\d+)/.exec(location.pathname)?.[1], name: textAt(selectors.spaceName) };
    }
    const link = document.querySelector(selectors.uploaderLink);
    if (link) return { id: uidIn(link), name: link.textContent?.trim() };
    return { id: videoData?.owner?.mid, name: videoData?.owner?.name };
  }

  /** @param {any} videoData */
  function seriesOf(videoData) {
    const link = document.querySelector(selectors.bangumiLink);
    if (link) return { id: /md\d+/.exec(link.getAttribute("href") ?? "")?.[0], name: link.textContent };
    const collection = videoData?.ugc_season;
    return collection && { id: `ugc${collection.id}`, name: collection.title };
  }

  return {
    selectors,
    playerListKey: "bpx_player_profile",
    /** The attributes that tell whose comment or chat row an element shows, and what it says. */
    lineAttributes: ["alt", "href", "data-user-profile-id", "data-danmaku", "data-uid"],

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

    /** @param {URL} url */
    isUnknownDanmakuRequest: (url) =>
      url.hostname.endsWith(".bilibili.com") && DANMAKU_LIKE_PATH.test(url.pathname) && !streamOf(url),

    /** Says what sort of page this is, and not which one. */
    pageKind: () => location.hostname + (PAGE_KINDS.exec(location.pathname)?.[0] ?? ""),

    /** @param {Element} element */
    isCommentPart: ({ localName }) => localName.startsWith("bili-comment") || localName === "bili-rich-text",

    /** @param {Element} section */
    commentSubject: (section) => section.getAttribute("data-params"),

    /** @param {ShadowRoot} root Of a comment or a sub-reply. */
    commentParts(root) {
      const link = root.querySelector(selectors.authorInfo)?.shadowRoot?.querySelector(selectors.authorLink);
      const avatar = root.querySelector(selectors.authorAvatar);
      const richText = root.querySelector(selectors.richText)?.shadowRoot;
      return {
        contents: richText?.querySelector(selectors.richTextContents),
        uid: uidIn(link) ?? avatar?.getAttribute("data-user-profile-id"),
        name: link?.textContent,
      };
    },

    /** @param {Element} row */
    chatRowParts(row) {
      const sent = Number(row.getAttribute("data-timestamp") ?? row.getAttribute("data-ts"));
      return {
        text: row.getAttribute("data-danmaku") ?? row.querySelector(selectors.chatText)?.textContent ?? "",
        uid: row.getAttribute("data-uid"),
        name: row.getAttribute("data-uname"),
        // The site counts in seconds in some places and in milliseconds in others.
        time: sent > 1e11 ? sent / 1000 : sent,
      };
    },

    /** What the page is about. Works only in the page's world. */
    facts() {
      const videoData = Reflect.get(window, "__INITIAL_STATE__")?.videoData;
      const cookieUid = /(?:^|; )DedeUserID=(\d+)/.exec(document.cookie)?.[1];
      return {
        stream: player()?.getManifest?.()?.cid,
        uploader: uploaderOf(videoData),
        series: seriesOf(videoData),
        viewer: cookieUid ?? Reflect.get(window, "BilibiliLive")?.UID,
        time: video()?.currentTime ?? player()?.getCurrentTime?.(),
        duration: video()?.duration ?? player()?.getDuration?.(),
        announcedDanmaku: videoData?.stat?.danmaku,
      };
    },

    /**
     * Works only in the page's world.
     * @param {number} seconds
     */
    seek: (seconds) => player()?.seek?.(seconds),

    /** Makes the player ask for its danmaku again. Works only in the page's world. */
    reloadPlayer() {
      const current = player();
      if (current?.reload) current.reload(null);
      else location.reload();
    },
  };
})();
