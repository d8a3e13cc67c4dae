// Lends the player object, which only the page's world can see, to the content scripts.
"use strict";

window.addEventListener("localguard:ask-stream", () => {
  window.dispatchEvent(new CustomEvent("localguard:stream", { detail: localGuardSite.playingStream() }));
});

window.addEventListener("localguard:reload-player", () => localGuardSite.reloadPlayer());
