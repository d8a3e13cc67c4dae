// Lends the player and the page's state, which only the page's world can see, to the content scripts.
// Their messages are strings, because no object crosses between the worlds in every browser.
"use strict";

/** @import { PageState } from "../shared/messages.js" */

/**
 * @typedef {{dmid?: unknown, text?: unknown, stime?: number}} EngineLine
 *
 * @typedef {object} Engine What draws ordinary danmaku. It is private to the site, and may change.
 * @property {{fn?: {filter?: (line: EngineLine) => unknown}}} [config] `filter` says which lines to block.
 * @property {{insert?: (lines: EngineLine[]) => void}} [manager]
 *
 * @typedef {object} SitePlayer
 * @property {() => {cid?: number | string} | undefined} [getManifest]
 * @property {() => number} [getCurrentTime]
 * @property {() => number} [getDuration]
 * @property {() => boolean} [isPaused]
 * @property {() => unknown} [play]
 * @property {() => unknown} [pause]
 * @property {(seconds: number) => unknown} [seek]
 * @property {(options: null) => unknown} [reload]
 * @property {() => HTMLVideoElement | undefined} [mediaElement]
 * @property {{getDanmakuX?: () => Engine | undefined}} [danmaku]
 */

{
  const MAX_WITHHELD = 1000;
  // The engine asks about a line a little ahead of its time, and then shows it for several seconds.
  const SECONDS_AHEAD = 2;
  const SECONDS_ON_SCREEN = 6;
  const RELOAD_TIMEOUT_MS = 10_000;

  /** @returns {SitePlayer | undefined} */
  const player = () => Reflect.get(window, "player");
  const engine = () => player()?.danmaku?.getDanmakuX?.();
  const currentStream = () => player()?.getManifest?.()?.cid;
  /** @returns {HTMLVideoElement | null} */
  const video = () => player()?.mediaElement?.() ?? document.querySelector(".bpx-player-container video");
  const currentTime = () => video()?.currentTime ?? player()?.getCurrentTime?.() ?? 0;

  /** @type {Map<unknown, {line: EngineLine, stream: unknown}>} By id: the latest that were not drawn. */
  const withheld = new Map();
  /** @type {unknown} */
  let ourPredicate;
  // Another script may wrap our predicate, and be wrapped by it in turn.
  let depth = 0;

  /** @param {EngineLine} line */
  function isWithheld(line) {
    const detail = JSON.stringify([`${line?.dmid}`, `${line?.text}`]);
    const isDrawn = window.dispatchEvent(new CustomEvent("localguard:draw", { detail, cancelable: true }));
    withheld.delete(line?.dmid);
    if (isDrawn) return false;
    withheld.set(line.dmid, { line, stream: currentStream() });
    if (withheld.size > MAX_WITHHELD) withheld.delete(withheld.keys().next().value);
    return true;
  }

  /** @returns {boolean} Whether the engine has our predicate. The content script sees whether it obeys. */
  function hook() {
    const callbacks = engine()?.config?.fn;
    const sitePredicate = callbacks?.filter;
    if (!callbacks || typeof sitePredicate !== "function") return false;
    if (sitePredicate === ourPredicate) return true;
    ourPredicate = new Proxy(sitePredicate, {
      apply(predicate, receiver, parameters) {
        depth += 1;
        try {
          const isBlocked = Reflect.apply(predicate, receiver, parameters);
          if (depth > 1) return isBlocked;
          if (!isBlocked) return isWithheld(parameters[0]);
          window.dispatchEvent(new CustomEvent("localguard:blocked", { detail: `${parameters[0]?.dmid}` }));
          return isBlocked;
        } finally {
          depth -= 1;
        }
      },
    });
    return Reflect.set(callbacks, "filter", ourPredicate) && callbacks.filter === ourPredicate;
  }

  /** Offers the engine once more the lines that would be on screen now. It asks about each again. */
  function redraw() {
    const [now, playing] = [currentTime(), currentStream()];
    const due = [...withheld.values()].filter(({ line: { stime = NaN }, stream }) => {
      return stream === playing && stime > now - SECONDS_ON_SCREEN && stime < now + SECONDS_AHEAD;
    });
    if (due.length > 0) engine()?.manager?.insert?.(due.map(({ line }) => line));
  }

  /** Makes the player ask for its danmaku again, and go on as it was. */
  async function reload() {
    const [time, stream] = [currentTime(), currentStream()];
    const wasPaused = video()?.paused ?? player()?.isPaused?.();
    const restore = () => {
      if (currentStream() !== stream) return;
      if (Math.abs(currentTime() - time) > 1) player()?.seek?.(time);
      return wasPaused ? player()?.pause?.() : player()?.play?.();
    };
    // The player may be done before its new video can be moved.
    const signal = AbortSignal.timeout(RELOAD_TIMEOUT_MS);
    document.addEventListener("loadedmetadata", () => attempt(restore), {
      capture: true,
      once: true,
      signal,
    });
    await player()?.reload?.(null);
    await restore();
  }

  /** A festival page has its video in another place, and flatter. */
  function describedVideo() {
    const { videoData, videoInfo } = Reflect.get(window, "__INITIAL_STATE__") ?? {};
    if (videoData?.owner?.mid || !videoInfo?.upMid) return videoData;
    const { upMid: mid, upName: name, danmakuCount: danmaku } = videoInfo;
    return { ...videoInfo, owner: { mid, name }, stat: { danmaku } };
  }

  function tellState() {
    const videoData = describedVideo();
    const room = Reflect.get(window, "BilibiliLive");
    /** @type {PageState} */
    const state = {
      stream: currentStream(),
      time: currentTime(),
      duration: video()?.duration ?? player()?.getDuration?.(),
      canReload: typeof player()?.reload === "function",
      isHooked: false,
      video: videoData && {
        streams: [videoData, ...(videoData.pages ?? [])].flatMap(({ cid }) => (cid ? `${cid}` : [])),
        title: videoData.title,
        uploader: { id: videoData.owner?.mid, name: videoData.owner?.name },
        collection: videoData.ugc_season && { id: videoData.ugc_season.id, name: videoData.ugc_season.title },
        danmakuCount: videoData.stat?.danmaku,
      },
      room: room && { streamer: room.ANCHOR_UID, viewer: room.UID },
    };
    void attempt(() => (state.isHooked = hook()));
    window.dispatchEvent(new CustomEvent("localguard:state", { detail: JSON.stringify(state) }));
  }

  /** @param {() => unknown} action */
  async function attempt(action) {
    try {
      await action();
    } catch {
      // A player that is being built or torn down throws. It is asked again within a second.
    }
  }

  window.addEventListener("localguard:ask-state", () => attempt(tellState));
  window.addEventListener("localguard:redraw", () => attempt(redraw));
  window.addEventListener("localguard:reload-player", () => attempt(reload));
  window.addEventListener("localguard:seek", (event) =>
    attempt(() => player()?.seek?.(Number(/** @type {CustomEvent} */ (event).detail))),
  );
}
