// The guide's box for trying a line, with some lines to start from.

import { button, find } from "../dom.js";
import { trialBox } from "../trial.js";

// Chinese in either language, as most danmaku are.
const SAMPLES = ["前面的是不是脑残", "卧槽这也太强了", "前排打卡", "剧透一下，凶手就是管家"];

export function setUpTrial() {
  const form = find("#trial", HTMLFormElement);
  const trial = trialBox(form, find("#verdict", HTMLElement));
  for (const sample of SAMPLES) {
    const choose = () => {
      find("#trial-text", HTMLInputElement).value = sample;
      form.requestSubmit();
    };
    find("#samples", HTMLElement).append(Object.assign(button(sample, choose), { lang: "zh-CN" }));
  }
  return trial;
}
