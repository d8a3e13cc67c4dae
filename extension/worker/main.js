// The service worker: the only part that talks to the daemon or sees the token.

import { forgetTab, showState } from "./badge.js";
import { answerContent } from "./for-content.js";
import { answerPopup } from "./for-popup.js";
import { DaemonError } from "./http.js";
import { relay } from "./relay.js";
import { subscribe } from "./revision.js";
import { noteFailure, togglePause } from "./settings.js";
import { startDaemon } from "./starting.js";

/**
 * @param {any} message
 * @param {chrome.runtime.MessageSender} sender
 */
function answer(message, { url, tab, frameId }) {
  const fromOwnPage = url?.startsWith(chrome.runtime.getURL(""));
  if (!fromOwnPage) return answerContent(message, tab?.id ?? -1, frameId ?? 0);
  return message.type === "popup:call" ? relay(message) : answerPopup(message);
}

/** @param {unknown} error */
function onFailure(error) {
  noteFailure(error);
  if (!(error instanceof DaemonError)) throw error;
  if (error.state === "stopped") void startDaemon();
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  answer(message, sender).then(respond, (error) => {
    respond(null);
    onFailure(error);
  });
  return true;
});

chrome.runtime.onConnect.addListener(subscribe);

chrome.runtime.onStartup.addListener(() => showState());

chrome.runtime.onInstalled.addListener(({ reason }) => {
  void showState();
  if (reason === "install") void chrome.tabs.create({ url: "/ui/guide/guide.html#installed" });
});

chrome.tabs.onRemoved.addListener(forgetTab);

chrome.commands.onCommand.addListener((command) => {
  if (command === "toggle-pause") togglePause().catch(onFailure);
});
