import assert from "node:assert/strict";
import { test } from "node:test";

import { countHidden } from "../../extension/content/core/counts.js";

test("the count has the listed, the unlisted and the restorable, and the merged are apart", () => {
  const abuse = { reason: { category: "abuse" } };
  const tallies = [
    { kind: "danmaku", hidden: [abuse, { reason: null }, { reason: { category: "repeat" }, merged: true }] },
    { kind: "comment", hidden: [] },
    { kind: "live", hidden: [abuse], unlisted: { abuse: 3, junk: 4, repeat: 20 } },
  ];
  assert.deepEqual(countHidden(tallies), {
    count: 10,
    merged: 21,
    hidden: { abuse: 5, junk: 4 },
    hiddenOn: { danmaku: 2, live: 8 },
    restorable: 1,
  });
});
