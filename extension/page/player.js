// Lends the player and the page's state, which only the page's world can see, to the content scripts.
"use strict";

window.addEventListener("localguard:ask-facts", () => {
  try {
    // A string, because no object crosses between the worlds in every browser.
    const detail = JSON.stringify(localGuardSite.facts());
    window.dispatchEvent(new CustomEvent("localguard:facts", { detail }));
  } catch {
    // A player that is being built or torn down throws. It is asked again within a second.
  }
});

window.addEventListener("localguard:seek", (event) => {
  localGuardSite.seek(Number(/** @type {CustomEvent} */ (event).detail));
});

window.addEventListener("localguard:reload-player", () => localGuardSite.reloadPlayer());
