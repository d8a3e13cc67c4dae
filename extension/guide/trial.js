// Lets the viewer try a line, and shows what the daemon makes of it.

import { categoryName } from "../ui/categories.js";
import { askDaemon, Refusal } from "../ui/daemon.js";
import { button, find, make, say } from "../ui/dom.js";
import { findingDetail, markedText } from "../ui/finding.js";

// Chinese in either language, as most danmaku are.
const SAMPLES = ["前面的是不是脑残", "卧槽这也太强了", "前排打卡"];

const input = find("#trial-text", HTMLInputElement);
const result = find("#verdict", HTMLElement);

/**
 * @param {Verdict} verdict
 * @param {Settings["levels"]} levels
 */
function describe({ text, hide, findings }, levels) {
  const reasons = hide ? findings.filter(({ category, level }) => (levels[category] ?? 0) >= level) : [];
  return [
    make("strong", {}, say(hide ? "guide_hidden" : "guide_shown")),
    make("span", {}, ...markedText(text, reasons)),
    ...reasons.flatMap((finding) => [
      make("span", { className: "tag" }, categoryName(finding.category)),
      make("span", { className: "quiet" }, findingDetail(finding, new Map())),
    ]),
  ];
}

async function tryLine() {
  const text = input.value.toWellFormed();
  try {
    const { verdicts } = await askDaemon("/v1/check", { json: { items: [{ text }] } });
    const { levels } = await askDaemon("/v1/settings");
    if (text === input.value.toWellFormed()) result.replaceChildren(...describe(verdicts[0], levels));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    result.replaceChildren(error.message);
  }
}

export function setUpTrial() {
  find("#trial", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    void tryLine();
  };
  for (const sample of SAMPLES) {
    const choose = () => {
      input.value = sample;
      return tryLine();
    };
    find("#samples", HTMLElement).append(Object.assign(button(sample, choose), { lang: "zh-CN" }));
  }
}
