// What the daemon says of itself: where its models run, which of them failed, and damage to its data.

import { categoryName } from "../categories.js";
import { find, listOf, say, setText } from "../dom.js";
import { showNotice } from "./page-summary.js";

/** @typedef {import("../../worker/for-popup.js").Condition} Condition */

// A damaged file stays in the data folder, and so in every answer.
const DISMISSED = "dismissed-damage";

/** @param {Condition["device"] | undefined} device */
function showDevice(device) {
  const line = find("#device", HTMLElement);
  line.hidden = !device;
  if (!device) return;
  setText(line, say(`device_${device.reason}`) || device.message);
  line.title = device.reason === "cuda_failed" ? device.message : "";
}

/**
 * @param {Condition["models"]} models
 * @param {string[]} off
 */
function showFailedModels(models, off) {
  const problems = models.filter(({ state }) => state === "failed").map(({ problem }) => problem);
  const text = off.length > 0 ? say("modelFailed_off", listOf(off.map(categoryName))) : say("modelFailed");
  showNotice("#model-failed", problems.length > 0 && text);
  find("#model-failed", HTMLElement).title = problems.join("\n");
}

/** @param {string[]} paths */
function showDamage(paths) {
  const listed = paths.join("\n");
  showNotice("#set-aside", paths.length > 0 && localStorage.getItem(DISMISSED) !== listed && say("setAside"));
  find("#set-aside", HTMLElement).title = listed;
  find("#set-aside button", HTMLButtonElement).onclick = () => {
    localStorage.setItem(DISMISSED, listed);
    showDamage(paths);
  };
}

/** @param {Condition | null} condition */
export function showCondition(condition) {
  showDevice(condition?.device);
  showFailedModels(condition?.models ?? [], condition?.categories_off ?? []);
  showDamage(condition?.set_aside ?? []);
}
