// Loads the content modules, which a manifest cannot name, and keeps the page's messages until they listen.
"use strict";

{
  const MAX_KEPT = 256;
  /** @type {MessageEvent[]} */
  const early = [];
  /** @param {MessageEvent} event */
  const keep = (event) => {
    const isOurs = event.source === window && `${event.data?.type}`.startsWith("localguard:");
    if (isOurs && early.length < MAX_KEPT) early.push(event);
  };

  window.addEventListener("message", keep);
  void import(chrome.runtime.getURL("content/main.js")).then(({ start }) => {
    window.removeEventListener("message", keep);
    start(early.splice(0));
  });
}
