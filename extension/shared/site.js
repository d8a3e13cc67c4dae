// What the extension knows about bilibili's markup. Its URLs and page objects are known in page/.

/** @import { PageState } from "./messages.js" */

export const site = (() => {
  const DANMAKU_LIKE_PATH = /\/(dm|danmaku)\/.*(seg|list)/;
  const PAGE_KINDS = /^\/(video|bangumi|list|festival|cheese|opus|blanc|blackboard|v)(?=\/)/;

  const selectors = {
    danmaku: ".bpx-player-row-dm-wrap :is(.bili-danmaku-x-dm, .bili-dm)",
    danmakuOnScreen: ".bili-danmaku-x-show, .bili-show",
    danmakuDecoration: '[class*="-icon"], [class*="-tip"]',
    danmakuSwitchedOff: ".bpx-player-dm-switch input:not(:checked)",
    danmakuListText: ".dm-info-row .dm-info-dm",
    positionedDanmaku: ".bpx-player-adv-dm-wrap :not(:has(*))",
    player: ".bpx-player-container, #live-player",
    progressBar: ".bpx-player-progress-wrap",
    sendBox: ".bpx-player-dm-input, textarea.chat-input, input.chat-input",
    title: "h1, .live-title",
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
    link: 'a:is([data-type="link"], [data-type="goods"], :not([data-type]))',
    authorInfo: "bili-comment-user-info",
    authorLink: "#user-name a",
    authorAvatar: "[data-user-profile-id]",
    authorLevel: "#user-level img",

    // Two generations: `.bili-comment` first, then the still older `.bb-comment`.
    legacyComment: `.reply-item .root-reply-container, .sub-reply-item,
      .bb-comment :is(.list-item > .con, .reply-box .reply-item)`,
    legacyThread: ".reply-item:has(.root-reply-container), .bb-comment .list-item",
    legacyContents: ".reply-content, .con > .text, .text-con",
    legacyAuthor: ".user-name, .sub-user-name, .user > .name",
    legacyLevel: ".user-level, .sub-user-level, .level-link .level",

    chatRow: "#chat-items .chat-item:is(.danmaku-item, .superChat-card-detail)",
    chatText: ".danmaku-item-right, .input-contain .text",
    superChatRow: ".superChat-card-detail",
    superChatCard: ".super-chat-bubble-main, #pay-note-panel-vm .card-detail",
    superChatCardText: ".content-message, .input-contain .text",
    liveOverlay: ":is(.danmaku-item-container, .web-player-danmaku) :is(.bili-danmaku-x-dm, .bili-dm)",

    // Loose on purpose: these should still match after a redesign has broken the ones above.
    anyCommentArea: `bili-comments, [id*="comment" i], [class*="comment-container"],
      .bili-comment, .bb-comment`,
    anyAuthorLink: 'a[href*="space.bilibili.com"], [data-user-id]',
    anyChatArea: '[id*="chat-items"], [class*="chat-history-list"] > *, [class*="chat-list"]',
    anyChatNotice: '[class*="gift"], [class*="-msg"], [class*="prompt"], [class*="guard"]',
  };

  /** @param {string} selector */
  const textAt = (selector) => document.querySelector(selector)?.textContent?.trim();
  /** @param {Element | null | undefined} link */
  const uidIn = (link) => /space\.bilibili\.com\/(\d+)/.exec(link?.getAttribute("href") ?? "")?.[1];

  /**
   * @param {string} text Of a sub-reply.
   * @returns {string | undefined} Whom it answers, if that is the author of another sub-reply.
   */
  const addressee = (text) => /^回复\s*@(.+?)\s*[:：]/.exec(text)?.[1];

  /**
   * A link is drawn as its target's title, so its URL is in no text.
   * @param {Element | null | undefined} contents
   */
  function linksIn(contents) {
    const urls = [...(contents?.querySelectorAll(selectors.link) ?? [])].flatMap((link) => {
      const [typed, href] = [link.getAttribute("data-raw-url"), link.getAttribute("href")];
      // What makes it the site's own goods link may be in either.
      return link.getAttribute("data-type") === "goods" ? [typed, href] : [typed ?? href];
    });
    return [...new Set(urls.flatMap((url) => (url && !/^(#|javascript:)/.test(url) ? url : [])))];
  }

  /**
   * @param {PageState} state
   * @param {boolean} isConfirmed
   */
  function uploaderOf({ video, room }, isConfirmed) {
    if (location.hostname === "live.bilibili.com") {
      return { id: room?.streamer, name: textAt(selectors.streamerName) };
    }
    if (location.hostname === "space.bilibili.com") {
      return { id: /^\/(\d+)/.exec(location.pathname)?.[1], name: textAt(selectors.spaceName) };
    }
    // The link is drawn from the state, and may lag behind it.
    const link = !(isConfirmed && video?.uploader.id) && document.querySelector(selectors.uploaderLink);
    return link ? { id: uidIn(link), name: link.textContent?.trim() } : video?.uploader;
  }

  /** @param {PageState} state */
  function seriesOf({ video }) {
    const link = document.querySelector(selectors.bangumiLink);
    if (link) return { id: /md\d+/.exec(link.getAttribute("href") ?? "")?.[0], name: link.textContent };
    return video?.collection && { id: `ugc${video.collection.id}`, name: video.collection.name };
  }

  return {
    selectors,
    playerListKey: "bpx_player_profile",
    /** The attributes that tell whose comment or chat row an element shows, and what it says. */
    lineAttributes: [
      "alt",
      "href",
      "src",
      "data-raw-url",
      "data-usercard-mid",
      "data-user-profile-id",
      "data-user-id",
      "data-danmaku",
      "data-uid",
    ],

    /** @param {URL} url */
    looksLikeDanmaku: (url) => url.hostname.endsWith(".bilibili.com") && DANMAKU_LIKE_PATH.test(url.pathname),

    /** @param {Element} element The list panel shortens a long line, and keeps all of it in an attribute. */
    fullText: (element) =>
      element.getAttribute("data-hover-title") ?? element.getAttribute("title") ?? element.textContent ?? "",

    /** Says what sort of page this is, and not which one. */
    pageKind: () => location.hostname + (PAGE_KINDS.exec(location.pathname)?.[0] ?? ""),

    /** @param {Element} element */
    isCommentPart: ({ localName }) => localName.startsWith("bili-comment") || localName === "bili-rich-text",

    /** @param {Element} section */
    commentSubject: (section) => section.getAttribute("data-params"),

    /** @param {ShadowRoot} root Of a comment or a sub-reply. */
    commentParts(root) {
      const info = root.querySelector(selectors.authorInfo)?.shadowRoot;
      const link = info?.querySelector(selectors.authorLink);
      // "h" marks a hardcore member, who has level 6.
      const level = /level_([0-6h])\b/.exec(
        info?.querySelector(selectors.authorLevel)?.getAttribute("src") ?? "",
      );
      const avatar = root.querySelector(selectors.authorAvatar);
      const richText = root.querySelector(selectors.richText)?.shadowRoot;
      const contents = richText?.querySelector(selectors.richTextContents);
      return {
        contents,
        links: linksIn(contents),
        uid: uidIn(link) ?? avatar?.getAttribute("data-user-profile-id"),
        name: link?.textContent,
        level: level ? Number(level[1]?.replace("h", "6")) : undefined,
      };
    },

    /** @param {Element} row A comment or a sub-reply in the older markup. Its own parts come first in it. */
    legacyCommentParts(row) {
      const author = row.querySelector(selectors.legacyAuthor);
      const contents = row.querySelector(selectors.legacyContents);
      const badge = author?.parentElement?.querySelector(selectors.legacyLevel);
      const level = /\b(?:l|level[-_])([0-6])\b/.exec(badge?.getAttribute("class") ?? "");
      const first = row.closest(selectors.legacyThread)?.querySelector(selectors.legacyContents);
      const answersFirst = first !== contents && !addressee(contents?.textContent?.trim() ?? "");
      return {
        contents,
        links: linksIn(contents),
        uid: author?.getAttribute("data-user-id") ?? author?.getAttribute("data-usercard-mid"),
        name: author?.textContent,
        level: level ? Number(level[1]) : undefined,
        parent: answersFirst ? first : null,
      };
    },

    addressee,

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

    /**
     * What the page is about. Nothing in it is checked yet.
     * @param {PageState} state
     */
    facts(state) {
      const { stream, time, duration, isHooked, canReload, video, room } = state;
      const isConfirmed = video?.streams.includes(`${stream}`) ?? false;
      const [uploader, series] = [uploaderOf(state, isConfirmed), seriesOf(state)];
      const title = (isConfirmed && video?.title) || textAt(selectors.title) || series?.name;
      // Where the state can confirm a description, a new title is no proof that the rest has followed.
      const description = JSON.stringify([
        uploaderOf(state, false)?.id,
        series?.id,
        !video?.streams.length && document.title,
      ]);
      const viewer = /(?:^|; )DedeUserID=(\d+)/.exec(document.cookie)?.[1] ?? room?.viewer;
      const ofPlayer = { stream, time, duration, isHooked, canReload, announcedDanmaku: video?.danmakuCount };
      return { ...ofPlayer, uploader, series, title, viewer, description, isConfirmed };
    },
  };
})();
