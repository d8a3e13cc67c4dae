// Says what just happened or went wrong, and offers to undo it.

import { Refusal } from "../daemon.js";
import { find, say } from "../dom.js";

const SHOWN_MS = 15_000;

const toast = find("#toast", HTMLElement);
const words = find("p", HTMLElement, toast);
const undoButton = find("button", HTMLButtonElement, toast);
let fading = 0;

/**
 * @param {string} text Empty to clear.
 * @param {() => Promise<unknown>} [undo]
 */
export function announce(text, undo) {
  words.textContent = text;
  toast.className = "";
  undoButton.hidden = !undo;
  undoButton.onclick = async () => {
    announce("");
    await undo?.();
    announce(say("undone"));
  };
  clearTimeout(fading);
  // An offer to undo does not fade: it may be the only way back.
  if (text && !undo) fading = setTimeout(() => announce(""), SHOWN_MS);
}

/**
 * Changes the words, and keeps the offer to undo.
 * @param {string} text
 */
export function amend(text) {
  words.textContent = text;
}

find("#dismiss", HTMLButtonElement).onclick = () => announce("");

// Every action's refusal ends here, so no handler needs a `catch` of its own.
window.addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  announce(event.reason.message);
  toast.className = "failed";
});

document.addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  const isTyping = event.target instanceof HTMLElement && event.target.matches("input.field");
  if (isUndo && !isTyping && !undoButton.hidden) undoButton.click();
});
