// The ways to take back the latest change: the button that names it, the toast's, and Ctrl+Z.

import { find, say, setText } from "../dom.js";
import { undoHistory } from "./history.js";
import { announce } from "./toast.js";

async function undo() {
  const undone = await undoHistory.undo();
  if (undone) announce(say(undone.wasThere ? "undone" : "undoGone", undone.label));
}

export function setUpUndo() {
  const button = find("#undo", HTMLButtonElement);
  button.onclick = find("#toast-undo", HTMLButtonElement).onclick = undo;

  undoHistory.addEventListener("change", () => {
    const { latest } = undoHistory;
    button.hidden = !latest;
    setText(button, latest ? say("undoStep", latest.label) : "");
  });

  document.addEventListener("keydown", ({ ctrlKey, metaKey, shiftKey, key, repeat, target }) => {
    const isUndo = (ctrlKey || metaKey) && !shiftKey && key.toLowerCase() === "z";
    const isTyping = target instanceof HTMLElement && target.matches("input.field");
    if (isUndo && !isTyping && !repeat) void undo();
  });
}
