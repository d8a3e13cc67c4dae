// Notes what the viewer sends, because the element that then flies over the video does not say whose it is.

import { site } from "../../shared/site.js";
import { elements } from "./elements.js";
import { verdicts } from "./verdicts.js";

/** @type {((text: string) => unknown)[]} */
const listeners = [];

/** @param {(text: string) => unknown} listener Told of a draft whenever the viewer may be sending it. */
export function onSend(listener) {
  listeners.push(listener);
}

/** @param {Event} event */
function noteDrafts(event) {
  if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== "Enter")) return;
  for (const box of document.querySelectorAll(site.selectors.sendBox)) {
    const text = elements.tidy(/** @type {HTMLInputElement} */ (box).value ?? "");
    if (!text) continue;
    verdicts.noteOwn(text);
    for (const listener of listeners) listener(text);
  }
}

export function watchDrafts() {
  // While capturing, because the site empties the box as it sends.
  window.addEventListener("keydown", noteDrafts, true);
  window.addEventListener("click", noteDrafts, true);
}
