// Connects the popup's controls to the service worker and the open tab.

import { CategoryList } from "./categories.js";
import { showDaemonState } from "./daemon-state.js";
import { find, say, translate } from "./dom.js";
import { showPage } from "./page-summary.js";

const POLL_MS = 1000;

const masterSwitch = find("#enabled", HTMLInputElement);
const portInput = find("#port", HTMLInputElement);
const savePort = find("#save-port", HTMLButtonElement);
const categories = new CategoryList((category, level) => changeSettings({ levels: { [category]: level } }));

let latestQuestion = 0;
/** @type {Promise<unknown>} */
let actions = Promise.resolve();

/** @param {TabMessage} message */
async function askTab(message) {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  // On other sites nothing listens.
  /** @type {PageReport | undefined} */
  const report = await chrome.tabs.sendMessage(tab?.id ?? 0, message).catch(() => undefined);
  showPage(report ?? null);
  categories.showCounts(report?.hidden ?? {});
}

/**
 * @param {import("../worker/for-popup.js").PopupMessage} message
 * @param {number} question
 */
async function askWorker(message, question) {
  /** @type {import("../worker/for-popup.js").Status} */
  const status = await chrome.runtime.sendMessage(message);
  // An overtaken answer would flip a switch back under the viewer's hand.
  if (question !== latestQuestion) return;
  showDaemonState(status);
  // The default value, so that a port being typed is not overwritten.
  if (portInput.defaultValue !== `${status.port}`) portInput.defaultValue = `${status.port}`;
  if (!status.settings) return;
  masterSwitch.checked = status.settings.enabled;
  categories.showLevels(status.settings.levels);
  void askTab({ type: "popup:report" });
}

/**
 * Actions run one after another, so that the last click is the one that stays.
 * @param {import("../worker/for-popup.js").PopupMessage} message
 */
function act(message) {
  const question = ++latestQuestion;
  actions = actions.then(() => askWorker(message, question)).catch(reportError);
}

/** @param {Partial<Settings>} changes */
function changeSettings(changes) {
  act({ type: "popup:change-settings", changes });
}

async function poll() {
  const question = latestQuestion;
  await actions;
  await askWorker({ type: "popup:status" }, question).catch(reportError);
  setTimeout(poll, POLL_MS);
}

document.documentElement.lang = say("language");
translate(document);

masterSwitch.onchange = () => changeSettings({ enabled: masterSwitch.checked });
find("#pair", HTMLButtonElement).onclick = () => act({ type: "popup:pair" });
find("#status-page", HTMLButtonElement).onclick = () => act({ type: "popup:open-status-page" });
find("#reload", HTMLButtonElement).onclick = () => askTab({ type: "popup:reload-player" });
portInput.oninput = () => (savePort.hidden = portInput.value === portInput.defaultValue);
find("#port-form", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  savePort.hidden = true;
  act({ type: "popup:set-port", port: portInput.valueAsNumber });
};

void poll();
