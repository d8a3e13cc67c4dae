// Connects the popup's controls to the service worker and the open tab.

import { sleep } from "../../shared/timing.js";
import { watchAccess } from "../access.js";
import { find, say, translatePage } from "../dom.js";
import { scopesOf } from "../scopes.js";
import { StatusLink } from "../status.js";
import { reportOf } from "../tab.js";
import { portForm, troublePanel } from "../trouble.js";
import { CategoryList } from "./categories.js";
import { showCondition } from "./condition.js";
import { showDiagnostics } from "./diagnostics.js";
import { showNotice, showPage } from "./page-summary.js";
import { ScopeChoice } from "./scope-choice.js";
import { SurfaceLevels } from "./surface-levels.js";

/** @import { PageReport, TabMessage } from "../../shared/messages.js" */
/** @import { Status } from "../status.js" */

const TAB_TIMEOUT_MS = 1500;
const NOT_SAVED_MS = 8000;

translatePage();
// The popup could cover the browser's question, so the guide asks it.
watchAccess(find("main", HTMLElement), () => chrome.tabs.create({ url: "/ui/guide/guide.html" }));
// Firefox would leave the toolbar's popup open over a tab that it has just opened.
if (!(await chrome.tabs.getCurrent())) chrome.tabs.onActivated.addListener(() => window.close());

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const tabId = tab?.id ?? 0;
/** @type {Status | undefined} */
let status;
/** @type {PageReport | null} */
let report = null;
let notSavedTimer = 0;

const masterSwitch = find("#enabled", HTMLInputElement);
const link = new StatusLink(showStatus);
const showTrouble = troublePanel(find("#state", HTMLElement), find("#trouble", HTMLElement), link);
const showPort = portForm(find("#port-form", HTMLFormElement), link);
const scopes = new ScopeChoice(showLevels, (changes) => link.changeSettings(changes));
const surfaces = new SurfaceLevels((changes) => link.changeSettings(changes));
const categories = new CategoryList(
  (category, level) => scopes.setLevel(category, level),
  () => openOptions("names"),
  (source) => (source === "uploader" || source === "series" ? scopes.choose(source) : surfaces.open()),
);

function showLevels() {
  if (!status?.settings) return;
  const { settings, condition } = status;
  const off = condition?.categories_off ?? [];
  categories.showLevels(scopes.show(settings, report), settings, off);
  surfaces.show(settings, scopesOf(settings, report), off);
}

/** @param {TabMessage} [message] */
async function askTab(message) {
  report = await reportOf(tabId, message);
  showReport();
}

function showReport() {
  if (!status) return;
  showPage(report, Boolean(status.settings));
  categories.showCounts(report);
}

/** @param {string} refusal */
function showRefusal(refusal) {
  showNotice("#not-saved", say("notSaved"));
  find("#not-saved", HTMLElement).title = refusal;
  clearTimeout(notSavedTimer);
  notSavedTimer = setTimeout(() => showNotice("#not-saved", false), NOT_SAVED_MS);
}

/** @param {Status} latest */
function showStatus(latest) {
  const { settings, enabled, refusal } = latest;
  if (status && !status.settings && settings) document.body.classList.add("recovered");
  status = latest;
  showTrouble(status);
  showCondition(status.condition);
  showPort(status);
  if (refusal !== undefined) showRefusal(refusal);
  for (const selector of ["#controls", "#status-page", "#options"]) {
    find(selector, HTMLElement).hidden = !settings;
  }
  for (const selector of ["#port-form", "#guide"]) find(selector, HTMLElement).hidden = Boolean(settings);
  masterSwitch.hidden = enabled === null;
  masterSwitch.checked = Boolean(enabled);
  showLevels();
  showReport();
  void askTab();
}

/** @param {string} view */
function openOptions(view) {
  const url = chrome.runtime.getURL(`ui/options/options.html?tab=${tabId}#${view}`);
  return chrome.tabs.create({ url, index: tab && tab.index + 1 });
}

// A frame tells its count whenever that changes, and also each time that it is asked.
/** @type {Map<number | undefined, string>} */
const frameCounts = new Map();
chrome.runtime.onMessage.addListener((message, sender) => {
  if (message.type !== "content:count" || sender.tab?.id !== tabId) return;
  const counts = `${message.count} ${message.merged}`;
  const earlier = frameCounts.get(sender.frameId) ?? counts;
  frameCounts.set(sender.frameId, counts);
  if (earlier !== counts) void askTab();
});

masterSwitch.onchange = () => {
  // The word beside the switch must not wait for a daemon that may never answer.
  if (status) showTrouble({ ...status, enabled: masterSwitch.checked });
  void link.setEnabled(masterSwitch.checked);
};
find("#status-page", HTMLButtonElement).onclick = () => link.act({ type: "popup:open-status-page" });
find("#reload", HTMLButtonElement).onclick = () => askTab({ type: "popup:reload-player" });
find("#diagnose", HTMLButtonElement).onclick = () => showDiagnostics(tabId);
find("#see-hidden", HTMLButtonElement).onclick = () => openOptions("hidden");
find("#merged-count", HTMLButtonElement).onclick = () => openOptions("merged");
find("#options", HTMLButtonElement).onclick = () => openOptions("rules");

// A frozen daemon takes seconds to be found out, and Pause does not need it.
const { paused } = await chrome.storage.local.get("paused");
masterSwitch.hidden = paused === undefined;
masterSwitch.checked = !paused;

// The tab first: what it tells moves the switches, and decides whose levels they stand for.
await Promise.race([askTab(), sleep(TAB_TIMEOUT_MS)]);
void link.poll();
