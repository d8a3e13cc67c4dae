// Why the daemon is not ready, what the viewer can do about it, and the port to look on.

import { button, make, say, setText } from "./dom.js";

/**
 * @typedef {import("./status.js").Status} Status
 * @typedef {import("./status.js").StatusLink} StatusLink
 */

const UNPAIRED_STATES = ["pairing", "denied", "expired"];
const STARTABLE_STATES = ["exited", "quit", "unstartable"];
const START_SCRIPT = `${navigator.userAgent.includes("Windows") ? "py" : "python3"} start.py`;

/** @param {Status} status */
function badgeFor({ state, enabled }) {
  if (enabled === false) return "paused";
  if (state === "ready") return state;
  if (UNPAIRED_STATES.includes(state)) return "unpaired";
  if (STARTABLE_STATES.includes(state)) return "stopped";
  return state === "starting" || state === "stopped" ? state : "unavailable";
}

/** @param {Status} status */
function detailFor({ state, port, detail }) {
  const start = `${START_SCRIPT} serve --port`;
  if (state === "stopped") return `${start} ${port}`;
  if (state === "foreign") return `${start} ${port < 65535 ? port + 1 : port - 1}`;
  if (state.startsWith("old_")) return say("versions", detail, chrome.runtime.getManifest().version);
  return detail;
}

/**
 * @param {HTMLElement} badge Shows the state in a word.
 * @param {HTMLElement} panel Is filled with advice, and hidden while the daemon is ready.
 * @param {StatusLink} link
 * @returns {(status: Status) => void}
 */
export function troublePanel(badge, panel, link) {
  const title = make("h2", { id: "trouble-title" });
  const advice = make("p", { id: "trouble-advice" });
  const detail = make("code", { id: "trouble-detail" });
  const pair = button(say("pairAgain"), () => link.act({ type: "popup:pair" }), "primary");
  const start = button(say("start"), () => link.act({ type: "popup:start" }), "primary");
  panel.prepend(title, advice, detail, pair, start);

  return (status) => {
    const { state, port, settings } = status;
    Object.assign(document.body.dataset, { state, badge: badgeFor(status) });
    setText(badge, say(`badge_${badgeFor(status)}`));
    panel.hidden = Boolean(settings);
    if (settings) return;
    setText(title, say(`title_${state}`, `${port}`));
    setText(advice, say(`advice_${state}`, `${port}`, START_SCRIPT));
    setText(detail, detailFor(status));
    pair.hidden = state !== "denied" && state !== "expired";
    start.hidden = !STARTABLE_STATES.includes(state);
  };
}

/**
 * @param {HTMLFormElement} form Is filled with the port's field.
 * @param {StatusLink} link
 * @returns {(status: Status) => void}
 */
export function portForm(form, link) {
  const input = make("input", { type: "number", min: "1", max: "65535", required: true });
  const save = make("button", { className: "link", hidden: true }, say("save"));
  form.classList.add("port");
  form.append(make("label", {}, say("port"), input), save);
  input.oninput = () => (save.hidden = input.value === input.defaultValue);
  form.onsubmit = (event) => {
    event.preventDefault();
    save.hidden = true;
    void link.act({ type: "popup:set-port", port: input.valueAsNumber });
  };
  return ({ port }) => {
    // The default value, so that a port being typed is not overwritten.
    if (input.defaultValue !== `${port}`) input.defaultValue = `${port}`;
  };
}
