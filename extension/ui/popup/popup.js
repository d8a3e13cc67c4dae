// Connects the popup's controls to the service worker and the open tab.

import { sleep } from "../../shared/timing.js";
import { watchAccess } from "../access.js";
import { find, translatePage } from "../dom.js";
import { StatusLink } from "../status.js";
import { reportOf } from "../tab.js";
import { portForm, troublePanel } from "../trouble.js";
import { CategoryList } from "./categories.js";
import { showCondition } from "./condition.js";
import { showDiagnostics } from "./diagnostics.js";
import { showPage } from "./page-summary.js";
import { ScopeChoice } from "./scope-choice.js";

/** @import { PageReport, Settings, TabMessage } from "../../shared/messages.js" */

const TAB_TIMEOUT_MS = 1500;

translatePage();
// The popup could cover the browser's question, so the guide asks it.
watchAccess(find("main", HTMLElement), () => chrome.tabs.create({ url: "/ui/guide/guide.html" }));
// Firefox would leave the toolbar's popup open over a tab that it has just opened.
if (!(await chrome.tabs.getCurrent())) chrome.tabs.onActivated.addListener(() => window.close());

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const tabId = tab?.id ?? 0;
/** @type {Settings | null} */
let settings = null;
/** @type {PageReport | null} */
let report = null;
/** @type {string[]} */
let categoriesOff = [];

const masterSwitch = find("#enabled", HTMLInputElement);
const link = new StatusLink(showStatus);
const showTrouble = troublePanel(find("#state", HTMLElement), find("#trouble", HTMLElement), link);
const showPort = portForm(find("#port-form", HTMLFormElement), link);
const scopes = new ScopeChoice(showLevels, (changes) => link.changeSettings(changes));
const categories = new CategoryList(
  (category, level) => scopes.setLevel(category, level),
  () => openOptions("names"),
);

function showLevels() {
  if (settings) categories.showLevels(scopes.show(settings, report), settings, categoriesOff);
}

/** @param {TabMessage} [message] */
async function askTab(message) {
  report = await reportOf(tabId, message);
  showReport();
}

function showReport() {
  if (!settings) return;
  showPage(report, settings);
  categories.showCounts(report?.hidden ?? {});
}

/** @param {import("../status.js").Status} status */
function showStatus(status) {
  settings = status.settings;
  categoriesOff = status.condition?.categories_off ?? [];
  showTrouble(status);
  showCondition(status.condition);
  showPort(status);
  for (const selector of ["#enabled", "#controls", "#status-page", "#options"]) {
    find(selector, HTMLElement).hidden = !settings;
  }
  find("#guide", HTMLElement).hidden = Boolean(settings);
  if (!settings) return;
  masterSwitch.checked = settings.enabled;
  showLevels();
  showReport();
  void askTab();
}

/**
 * @param {string} view
 * @param {string} [query]
 */
function openOptions(view, query = "") {
  const url = chrome.runtime.getURL(`ui/options/options.html?tab=${tabId}${query}#${view}`);
  return chrome.tabs.create({ url, index: tab && tab.index + 1 });
}

// A frame tells its count whenever that changes, and also each time that it is asked.
/** @type {Map<number | undefined, number>} */
const frameCounts = new Map();
chrome.runtime.onMessage.addListener((message, sender) => {
  if (message.type !== "content:count" || sender.tab?.id !== tabId) return;
  const earlier = frameCounts.get(sender.frameId) ?? message.count;
  frameCounts.set(sender.frameId, message.count);
  if (earlier !== message.count) void askTab();
});

masterSwitch.onchange = () => link.changeSettings({ enabled: masterSwitch.checked });
find("#status-page", HTMLButtonElement).onclick = () => link.act({ type: "popup:open-status-page" });
find("#reload", HTMLButtonElement).onclick = () => askTab({ type: "popup:reload-player" });
find("#diagnose", HTMLButtonElement).onclick = () => showDiagnostics(tabId);
find("#see-hidden", HTMLButtonElement).onclick = () => openOptions("hidden");
find("#see-stopped", HTMLButtonElement).onclick = () => openOptions("rules", "&stopped");
find("#options", HTMLButtonElement).onclick = () => openOptions("rules");

// The tab first: what it tells moves the switches, and decides whose levels they stand for.
await Promise.race([askTab(), sleep(TAB_TIMEOUT_MS)]);
void link.poll();
