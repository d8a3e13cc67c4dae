// Answers the extension's pages about this frame, and keeps the toolbar's count up to date.
"use strict";

{
  const MAX_LISTED = 5000;
  let toldCount = 0;

  /** @param {number} count */
  function tellCount(count) {
    toldCount = count;
    return workerLink.send({ type: "content:count", count });
  }

  /** @param {Record<string, number>} counts */
  const sum = (counts) => Object.values(counts).reduce((total, count) => total + count, 0);
  const hiddenCount = () => sum(record.counts().hidden);

  /** @returns {PageReport} */
  function report() {
    const { uploader, series, duration } = pageFacts.latest;
    const replies = [...(videos.current()?.replies.values() ?? [])];
    const streams = [videos.currentStream(), live.rowsSeen > 0 ? live.stream : null];
    return {
      total: replies.reduce((count, { total }) => count + total, comments.lines().length + live.rowsSeen),
      ...record.counts(),
      late: replies.some(({ late }) => late),
      failed: replies.some(({ failed }) => failed),
      title: document.title,
      surfaces: record.surfaces(),
      unseen: siteCheck.unseen(),
      uploader,
      series,
      streams: streams.filter((stream) => stream !== null),
      duration,
    };
  }

  /** @returns {HiddenList} */
  function hiddenList() {
    const { lines, unlisted } = record.hidden();
    const listed = lines.slice(0, MAX_LISTED);
    return { lines: listed, omitted: lines.length - listed.length + sum(unlisted) };
  }

  /** @returns {LineList} */
  function lineList() {
    return { items: comments.lines().map(({ text, kind, sender, name }) => ({ text, kind, sender, name })) };
  }

  /** @param {TabMessage} message */
  function answer(message) {
    switch (message.type) {
      case "popup:frames":
        return tellCount(hiddenCount()).then(() => true);
      case "popup:report":
        return report();
      case "popup:hidden":
        return hiddenList();
      case "popup:lines":
        return lineList();
      case "popup:diagnostics":
        return siteCheck.diagnostics();
      case "popup:seek":
        pageFacts.seek(message.time);
        return report();
      case "popup:reload-player":
        if (videos.current()) {
          videos.forgetCurrent();
          window.dispatchEvent(new Event("localguard:reload-player"));
          verdicts.announce();
        }
        return report();
      default:
        return null;
    }
  }

  chrome.runtime.onMessage.addListener((/** @type {TabMessage} */ message, _sender, respond) => {
    if (message.type === "popup:player-list") {
      if (window === window.top) respond({ content: localStorage.getItem(localGuardSite.playerListKey) });
      return false;
    }
    if (!message.type.startsWith("popup:")) return false;
    pageFacts.read();
    // Frames with nothing to tell stay silent, so that the asker hears one that has.
    if (record.surfaces().length === 0 && siteCheck.unseen().length === 0) return false;
    void Promise.resolve(answer(message)).then(respond);
    return true;
  });

  record.addEventListener("change", () => {
    const count = hiddenCount();
    if (count !== toldCount) void tellCount(count);
  });
  window.addEventListener("pagehide", () => toldCount > 0 && tellCount(0));
  window.addEventListener("pageshow", () => verdicts.announce());
}
