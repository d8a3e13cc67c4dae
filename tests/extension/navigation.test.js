import assert from "node:assert/strict";
import { test } from "node:test";

import { Navigation } from "../../extension/content/core/navigation.js";

/** Each step is a stream, a description, a time, and whether the page confirms it. */
function staleness(...steps) {
  const navigation = new Navigation();
  return steps.map(([stream, description, now, isConfirmed]) =>
    navigation.isStale({ stream, description, isConfirmed }, now),
  );
}

test("the last video's description is stale until it changes", () => {
  assert.deepEqual(staleness(["1", "a", 0], ["2", "a", 10], ["2", "a", 300], ["2", "b", 310]), [
    false,
    true,
    true,
    false,
  ]);
});

test("a description that changed while there was no player is fresh", () => {
  assert.deepEqual(staleness(["1", "a", 0], [null, "b", 10], ["2", "b", 20]), [false, false, false]);
});

test("an unchanged one counts once it is confirmed, or has lasted", () => {
  assert.deepEqual(staleness(["1", "a", 0], ["2", "a", 10, true]), [false, false]);
  assert.deepEqual(staleness(["1", "a", 0], ["2", "a", 10], ["2", "a", 5010]), [false, true, false]);
});

test("a second move before the page has caught up is stale too", () => {
  assert.deepEqual(staleness(["1", "a", 0], ["2", "a", 10], ["3", "a", 20]), [false, true, true]);
});
