import assert from "node:assert/strict";
import { test } from "node:test";

import { Lane } from "../../extension/content/core/lane.js";

test("lines leave in batches, each once, and past the capacity the oldest are given up", async () => {
  const batches = [];
  await new Promise((resolve) => {
    const lane = new Lane({ capacity: 5, batchSize: 2, gapMs: 0, parallel: 1 }, async (lines) => {
      batches.push(lines);
      return () => lane.size === 0 && resolve();
    });
    for (const line of "abcdeffg") lane.add(line);
  });
  assert.deepEqual(batches, [["c", "d"], ["e", "f"], ["g"]]);
});
