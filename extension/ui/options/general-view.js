// What happens to a flagged comment, the backup, and the ways to the shortcut and the daemon.

import { askDaemon, Refusal } from "../daemon.js";
import { find, say, setText } from "../dom.js";
import { download } from "../download.js";
import { revertOnFailure } from "./controls.js";
import { asDataUrl, chooseFilesWith } from "./files.js";
import { undoHistory } from "./history.js";
import { changeSettings, savedSettings } from "./saved-settings.js";
import { announce } from "./toast.js";

/** @import { Settings } from "../../shared/messages.js" */

const chooseButton = find("#choose-backup", HTMLButtonElement);
const question = find("#restore-choice", HTMLElement);

async function backUp() {
  const day = new Date().toLocaleDateString("sv"); // Swedish dates are year-month-day.
  download(`localguard-backup-${day}.json`, JSON.stringify(await askDaemon("/v1/backup"), null, 1));
}

/**
 * @param {Blob} backup
 * @returns {Promise<{rules: number}>}
 */
async function restore(backup) {
  const answer = await askDaemon("/v1/restore", { file: await asDataUrl(backup), changes: true });
  savedSettings.dispatchEvent(new Event("change"));
  return answer;
}

function closeQuestion() {
  question.hidden = true;
  chooseButton.focus();
}

/** @param {File[]} files */
function askToRestore([file]) {
  if (!file) return;
  setText(find("#restore-question", HTMLElement), say("restoreQuestion", file.name));
  question.hidden = false;
  const confirmButton = find("#confirm-restore", HTMLButtonElement);
  confirmButton.focus();
  confirmButton.onclick = () => {
    closeQuestion();
    return undoHistory.perform(async (record) => {
      const before = new Blob([JSON.stringify(await askDaemon("/v1/backup"))]);
      const { rules } = await restore(file).catch((error) => {
        throw error instanceof Refusal ? new Refusal(say("backupUnread", file.name, error.message)) : error;
      });
      record({ label: say("step_restore", file.name), undo: () => restore(before) });
      announce(say("restored", rules), { canUndo: true });
    });
  };
}

async function showShortcut() {
  const keys = (await chrome.commands.getAll()).find(({ name }) => name === "toggle-pause")?.shortcut;
  setText(find("#shortcut", HTMLElement), keys ? say("shortcut", keys) : say("noShortcut"));
}

/** @param {import("../status.js").StatusLink} link */
export function generalView(link) {
  const group = find("#comments", HTMLElement);
  const radios = [...group.querySelectorAll("input")];
  for (const radio of radios) {
    const comments = radio.value === "remove" ? "remove" : "fold";
    radio.onchange = () => revertOnFailure(group, changeSettings({ comments }, say("step_comments")));
  }
  find("#back-up", HTMLButtonElement).onclick = backUp;
  chooseFilesWith(chooseButton, find("#backup-file", HTMLInputElement), askToRestore);
  find("#cancel-restore", HTMLButtonElement).onclick = closeQuestion;
  question.onkeydown = ({ key }) => void (key === "Escape" && closeQuestion());
  find("#status-page", HTMLButtonElement).onclick = () => link.act({ type: "popup:open-status-page" });
  void showShortcut();

  return (/** @type {Settings} */ { comments }) => {
    for (const radio of radios) radio.checked = radio.defaultChecked = radio.value === comments;
  };
}
