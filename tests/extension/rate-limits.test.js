import assert from "node:assert/strict";
import { test } from "node:test";

import { answerContent } from "../../extension/worker/for-content.js";

/** How many batches a tab is refused in a minute. Those that are admitted fail, for want of a browser. */
async function refusals(context, tabId, linesPerBatch) {
  const message = { type: "content:judge-lines", context: {}, items: Array(linesPerBatch).fill({}) };
  const answers = [];
  let now = 0;
  context.mock.method(performance, "now", () => now);
  for (; now < 60_000; now += 30) {
    // The list and the overlay, each at its fastest pace, and both being asked about again.
    for (let batch = 0; batch < 3; batch++) answers.push(answerContent(message, tabId).catch(String));
  }
  return (await Promise.all(answers)).filter((answer) => answer === null).length;
}

test("a room with 200 lines a second is admitted", async (context) => {
  assert.equal(await refusals(context, 1, 6), 0);
});

test("a flood is not", async (context) => {
  assert.ok((await refusals(context, 2, 200)) > 4000);
});
