// Says what just happened or went wrong, and offers what may follow from it.

import { Refusal } from "../daemon.js";
import { find, say } from "../dom.js";
import { undoHistory } from "./history.js";

/** @typedef {{label: string, act: () => unknown}} Offer */

const SHOWN_MS = 15_000;

const toast = find("#toast", HTMLElement);
const words = find("p", HTMLElement, toast);
const offerButton = find("#toast-offer", HTMLButtonElement);
const undoButton = find("#toast-undo", HTMLButtonElement);
let fading = 0;
let serial = 0;

/**
 * @param {string} text Empty to clear.
 * @param {{canUndo?: boolean, offer?: Offer}} [extras] `canUndo`: it tells of the history's latest step.
 * @returns {(offer: Offer) => void} Adds an offer later, unless something else has been said by then.
 */
export function announce(text, { canUndo = false, offer } = {}) {
  const own = ++serial;
  words.textContent = text;
  toast.className = "";
  undoButton.hidden = !canUndo;
  undoButton.title = say("undoStep", undoHistory.latest?.label ?? "");
  offerButton.hidden = true;
  clearTimeout(fading);
  if (text && !canUndo) fading = setTimeout(() => announce(""), SHOWN_MS);

  /** @param {Offer} offer */
  function addOffer({ label, act }) {
    if (own !== serial) return;
    clearTimeout(fading);
    Object.assign(offerButton, { hidden: false, textContent: label, onclick: act });
  }
  if (offer) addOffer(offer);
  return addOffer;
}

find("#dismiss", HTMLButtonElement).onclick = () => announce("");

// The words are about a step that is no longer the latest.
undoHistory.addEventListener("change", () => (undoButton.hidden = true));

// Every action's refusal ends here, so no handler needs a `catch` of its own.
window.addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  announce(event.reason.message);
  toast.className = "failed";
});
