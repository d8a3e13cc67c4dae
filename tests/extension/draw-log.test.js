import assert from "node:assert/strict";
import { test } from "node:test";

import { DrawLog } from "../../extension/content/surfaces/danmaku/draw-log.js";

test("elements get the ids of their text in the order of asking, each once", () => {
  const log = new DrawLog();
  log.admit("1", "a", 0);
  log.admit("2", "b", 0);
  log.admit("3", "a", 0);
  assert.deepEqual(
    ["a", "a", "a", "b"].map((text) => log.claim(text, 1)),
    ["1", "3", undefined, "2"],
  );
});

test("a line that was never drawn does not lend its id to a later copy", () => {
  const log = new DrawLog();
  log.admit("1", "a", 0);
  log.admit("2", "a", 5000);
  assert.equal(log.claim("a", 5000), "2");
});

for (const [refusals, leaks, isIgnored] of [
  [0, 2, false],
  [0, 3, true],
  [5, 5, true],
  [40, 5, false],
]) {
  test(`after ${leaks} leaks in ${refusals} refusals, the predicate is ignored: ${isIgnored}`, () => {
    const log = new DrawLog();
    for (let id = 0; id < refusals; id++) log.refuse(`${id}`);
    for (let leak = 0; leak < leaks; leak++) log.noteLeak();
    assert.equal(log.isIgnored, isIgnored);
  });
}
