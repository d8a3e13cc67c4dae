// The daemon's state, and what the viewer can do about it.

import { find, say, setText } from "./dom.js";

/** @typedef {import("../worker/for-popup.js").Status} Status */

const UNPAIRED_STATES = ["pairing", "denied", "expired"];

/** @param {Status} status */
function badgeFor({ state, settings }) {
  if (settings) return settings.enabled ? "ready" : "paused";
  if (UNPAIRED_STATES.includes(state)) return "unpaired";
  return state === "starting" || state === "stopped" ? state : "unavailable";
}

/** @param {Status} status */
export function showDaemonState(status) {
  const { state, port, detail, settings } = status;
  const badge = badgeFor(status);
  Object.assign(document.body.dataset, { state, badge });
  setText(find("#state", HTMLElement), say(`badge_${badge}`));
  for (const selector of ["#enabled", "#controls", "#status-page"]) {
    find(selector, HTMLElement).hidden = !settings;
  }
  find("#trouble", HTMLElement).hidden = Boolean(settings);
  if (settings) return;

  setText(find("#trouble-title", HTMLElement), say(`title_${state}`, `${port}`));
  setText(find("#trouble-advice", HTMLElement), say(`advice_${state}`, `${port}`));
  setText(find("#trouble-detail", HTMLElement), commandFor(status) ?? detail);
  find("#pair", HTMLElement).hidden = state !== "denied" && state !== "expired";
}

/** @param {Status} status */
function commandFor({ state, port }) {
  if (state === "stopped") return `python3 start.py serve --port ${port}`;
  if (state === "foreign") return `python3 start.py serve --port ${port < 65535 ? port + 1 : port - 1}`;
  return null;
}
