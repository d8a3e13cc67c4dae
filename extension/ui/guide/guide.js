// The first run: finds the daemon, asks about spoilers and crowded screens, and lets the viewer try a line.

import { watchAccess } from "../access.js";
import { BALANCED } from "../categories.js";
import { find, say, setText, translatePage } from "../dom.js";
import { StatusLink } from "../status.js";
import { portForm, troublePanel } from "../trouble.js";
import { drawPicture } from "./picture.js";
import { setUpTrial } from "./trial.js";

// The categories that the guide asks about. Each is the id of its question.
const QUESTIONS = ["spoiler", "density"];

const beginButton = find("#begin", HTMLButtonElement);
const trial = setUpTrial();
/** @type {number | undefined} */
let revision;
let lastAnswered = "";

const link = new StatusLink((status) => {
  showTrouble(status);
  showPort(status);
  const { settings, refusal } = status;
  find("#found", HTMLElement).hidden = !settings;
  for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = !settings;
  if (lastAnswered && refusal !== undefined) showSaved(lastAnswered, false);
  if (settings && settings.revision !== revision) void trial.repeat();
  revision = settings?.revision;
  for (const category of QUESTIONS) {
    const answer = settings && (settings.levels[category] ? "on" : "off");
    for (const radio of document.querySelectorAll("input")) {
      if (radio.name === category) radio.checked = radio.value === answer;
    }
  }
});
const showTrouble = troublePanel(find("#state", HTMLElement), find("#trouble", HTMLElement), link);
const showPort = portForm(find("#port-form", HTMLFormElement), link);

/**
 * @param {string} category
 * @param {boolean} isSaved
 */
function showSaved(category, isSaved) {
  setText(find(`#${category} .not-saved`, HTMLElement), isSaved ? "" : say("notSaved"));
}

function begin() {
  beginButton.hidden = true;
  find("main", HTMLElement).hidden = false;
  find("#first-step", HTMLElement).focus();
  void link.poll();
}

/** Only a release knows where it is published. Whoever has another build has the source too. */
function showDownload() {
  const { homepage_url: homepage } = chrome.runtime.getManifest();
  find("#from-installer", HTMLElement).hidden = !homepage;
  find("#from-source", HTMLElement).hidden = Boolean(homepage);
  if (homepage) find("#download", HTMLAnchorElement).href = `${homepage}/releases/latest`;
}

/** Firefox has no such mode, and a store's copy does not depend on it. */
async function showDeveloperMode() {
  const { installType } = await chrome.management.getSelf();
  const matters = installType === "development" && location.protocol === "chrome-extension:";
  find("#developer-mode", HTMLElement).hidden = !matters;
}

translatePage();
watchAccess(find("main", HTMLElement));
drawPicture();
showDownload();
void showDeveloperMode();
for (const category of QUESTIONS) {
  find(`#${category}`, HTMLElement).onchange = () => {
    const isOn = find(`#${category} [value=on]`, HTMLInputElement).checked;
    showSaved((lastAnswered = category), true);
    void link.changeSettings({ levels: { [category]: isOn ? BALANCED : 0 } });
  };
}

// A page that opened by itself connects to nothing until the viewer says so.
if (location.hash === "#installed") {
  beginButton.hidden = false;
  beginButton.onclick = begin;
  beginButton.focus();
} else {
  begin();
}
