// What keeps the viewer's rules from hiding anything, and its removal.

import { describeObstacles, fixLabel } from "../../shared/obstacles.js";
import { askDaemon } from "../daemon.js";
import { find, setText } from "../dom.js";
import { chosenPage } from "./chosen-page.js";
import { undoHistory } from "./history.js";
import { saveRules, takeBack } from "./saved-rules.js";
import { saveSettings } from "./saved-settings.js";
import { announce } from "./toast.js";

/** @import { Obstacle } from "../../shared/obstacles.js" */

// The daemon names the obstacles to any block rule, with or without lines to try it on.
const ANY_RULE = { type: "word", pattern: "any" };

/** @param {Obstacle[]} obstacles */
export function removeObstacles(obstacles) {
  return undoHistory.perform(async (record) => {
    /** @type {(() => Promise<unknown>)[]} */
    const undos = [];
    try {
      for (const { fix } of obstacles) if (fix) undos.unshift(await saveSettings(fix));
      const changes = obstacles.flatMap(({ rule }) => (rule ? { id: rule.id, enabled: false } : []));
      const addition = changes.length > 0 && (await saveRules({ changes }));
      if (addition) undos.unshift(() => takeBack(addition));
    } finally {
      const undo = async () => {
        for (const part of undos) await part();
      };
      if (undos.length > 0) record({ label: fixLabel(obstacles), undo });
    }
    announce("");
  });
}

let latestQuestion = 0;

export async function showObstacles() {
  const question = ++latestQuestion;
  /** @type {{obstacles: Obstacle[]}} */
  const { obstacles } = await askDaemon("/v1/rules/preview", {
    json: { rules: [ANY_RULE], items: [], context: chosenPage.context },
  });
  if (question !== latestQuestion) return;
  const notice = find("#obstacles", HTMLElement);
  const fix = find("button", HTMLButtonElement, notice);
  notice.hidden = obstacles.length === 0;
  setText(find("p", HTMLElement, notice), describeObstacles(obstacles));
  setText(fix, fixLabel(obstacles));
  fix.onclick = () => removeObstacles(obstacles);
}
