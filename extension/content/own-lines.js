// Notes what the viewer sends, because the element that then flies over the video does not say whose it is.
"use strict";

{
  /** @param {Event} event */
  function noteDrafts(event) {
    if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== "Enter")) return;
    for (const box of document.querySelectorAll(localGuardSite.selectors.sendBox)) {
      const text = elements.tidy(/** @type {HTMLInputElement} */ (box).value ?? "");
      if (text) verdicts.noteOwn(text);
    }
  }

  // While capturing, because the site empties the box as it sends.
  window.addEventListener("keydown", noteDrafts, true);
  window.addEventListener("click", noteDrafts, true);
}
