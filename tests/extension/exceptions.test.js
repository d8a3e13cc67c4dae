import assert from "node:assert/strict";
import { test } from "node:test";

import { exceptionsTo } from "../../extension/ui/popup/exceptions.js";

/** The exceptions to `junk` as shown for everywhere, the uploader and the series. */
function exceptions({ general = 2, surfaces = {}, uploader, series, category = "junk" }) {
  const scopes = Object.entries({ uploader, series }).map(([scope, level]) => ({
    scope,
    id: "1",
    levels: level === undefined ? {} : { [category]: level },
  }));
  const settings = { enabled: true, levels: { [category]: general }, surfaces, overrides: scopes };
  return [0, 1, 2].map((depth) =>
    exceptionsTo(settings, scopes, depth, category)
      .map(({ source, level }) => `${source} ${level}`)
      .join(),
  );
}

test("a stronger scope is named wherever its level differs from the one shown", () => {
  assert.deepEqual(exceptions({}), ["", "", ""]);
  assert.deepEqual(exceptions({ uploader: 0, series: 2 }), ["", "series 2", ""]);
  assert.deepEqual(exceptions({ general: 0, uploader: 3 }), ["uploader 3", "", ""]);
  assert.deepEqual(exceptions({ uploader: 1, series: 0 }), ["series 0", "series 0", ""]);
});

test("surfaces are named only while their levels are in force", () => {
  const surfaces = { comment: { junk: 3 }, live: { junk: 0 }, danmaku: { junk: 2 } };
  assert.deepEqual(exceptions({ surfaces }), Array(3).fill("comment 3,live 0"));
  assert.deepEqual(exceptions({ surfaces, general: 0 }), ["", "", ""]);
  assert.deepEqual(exceptions({ surfaces, uploader: 2 }), ["", "", ""]);
  assert.deepEqual(exceptions({ surfaces: { comment: { repeat: 0 } }, category: "repeat" }), ["", "", ""]);
});
