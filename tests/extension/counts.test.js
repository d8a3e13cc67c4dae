import assert from "node:assert/strict";
import { test } from "node:test";

import { countHidden } from "../../extension/content/core/counts.js";

test("the count has the listed, the unlisted and those that only a reload brings back", () => {
  const abuse = { reason: { category: "abuse" } };
  const tallies = [
    { kind: "danmaku", hidden: [abuse, { reason: null }] },
    { kind: "comment", hidden: [] },
    { kind: "live", hidden: [abuse], unlisted: { abuse: 3, junk: 4 } },
  ];
  assert.deepEqual(countHidden(tallies), {
    count: 10,
    hidden: { abuse: 5, junk: 4 },
    hiddenOn: { danmaku: 2, live: 8 },
    restorable: 1,
  });
});
