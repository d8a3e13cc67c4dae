// A report for when the site seems to have changed. It holds no text, name or address.

import { find, say } from "../dom.js";
import { askFrames } from "../tab.js";

const panel = find("#diagnostics", HTMLElement);
const copyButton = find("#copy-report", HTMLButtonElement);

/** @param {number} tabId */
export async function showDiagnostics(tabId) {
  const frames = await askFrames(tabId, { type: "popup:diagnostics" });
  const { version } = chrome.runtime.getManifest();
  const report = JSON.stringify({ version, browser: navigator.userAgent, frames }, null, 1);
  find("pre", HTMLElement, panel).textContent = report;
  copyButton.textContent = say("copy");
  copyButton.onclick = async () => {
    await navigator.clipboard.writeText(report);
    copyButton.textContent = say("copied");
  };
  find("#close-report", HTMLButtonElement).onclick = () => {
    panel.hidden = true;
    find("#diagnose", HTMLButtonElement).focus();
  };
  panel.hidden = false;
  copyButton.focus();
}
