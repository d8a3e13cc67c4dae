// The content scripts' line to the service worker, and the settings that come back on it.
/* exported workerLink */
"use strict";

/**
 * @typedef {{enabled: boolean, levels: Record<string, number>, revision: number}} Settings
 * @typedef {{category: string, level: number, source: string}} Finding
 * @typedef {{text: string, hide: boolean, findings: Finding[]}} Verdict
 * @typedef {{remove: ByteRange[], verdicts: Verdict[], total: number, settings: Settings}} Judgement
 *
 * @typedef {{type: "content:hello"}
 *   | {type: "content:judge-reply", stream: string, base64: string}
 *   | {type: "content:judge-texts", stream: string | null, texts: string[]}} ContentMessage
 *
 * @typedef {{type: "worker:settings", settings: Settings}
 *   | {type: "popup:report"}
 *   | {type: "popup:reload-player"}} TabMessage
 */

const workerLink = new (class extends EventTarget {
  /** @type {Settings | null} Null until the daemon has answered. */
  settings = null;

  /**
   * @param {ContentMessage} message
   * @returns {Promise<Judgement | null>} Null on any failure; the popup explains it.
   */
  async ask(message) {
    try {
      /** @type {Judgement | null} */
      const judgement = await chrome.runtime.sendMessage(message);
      const settings = judgement?.settings;
      if (settings && JSON.stringify(settings) !== JSON.stringify(this.settings)) this.adopt(settings);
      return judgement;
    } catch {
      // The worker stopped while answering, or the extension was updated under this page.
      return null;
    }
  }

  /** @param {Settings} settings */
  adopt(settings) {
    this.settings = settings;
    this.dispatchEvent(new Event("settings"));
  }
})();

chrome.runtime.onMessage.addListener((/** @type {TabMessage} */ message) => {
  if (message.type === "worker:settings") workerLink.adopt(message.settings);
});

// Waking the worker and pairing now keeps both out of the player's wait.
void workerLink.ask({ type: "content:hello" });
