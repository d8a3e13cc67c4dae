// The service worker: the only part that talks to the daemon or sees the token.

import { answerContent } from "./for-content.js";
import { answerPopup } from "./for-popup.js";
import { DaemonError } from "./http.js";
import { forgetSettings } from "./settings.js";

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  const fromOwnPage = sender.url?.startsWith(chrome.runtime.getURL(""));
  const answering = fromOwnPage ? answerPopup(message) : answerContent(message, sender.tab?.id ?? -1);
  answering.then(respond, (error) => {
    respond(null);
    forgetSettings();
    if (!(error instanceof DaemonError)) throw error;
  });
  return true;
});
