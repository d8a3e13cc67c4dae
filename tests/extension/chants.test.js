import assert from "node:assert/strict";
import { test } from "node:test";

import { ChantCounts, StandIns } from "../../extension/content/surfaces/live/chants.js";
import { LivePairs } from "../../extension/content/surfaces/live/pairs.js";
import { sizeStep, withoutCountMark } from "../../extension/content/widgets/count.js";

const first = { id: "1", stamp: "a", verdict: {} };
const copy = (id, total, stamp = "a") => ({ id, stamp, verdict: { merged_into: "1", merged_count: total } });

test("a count never falls for a late answer, and starts afresh after a change", () => {
  const counts = new ChantCounts();
  for (const line of [first, copy("3", 3), copy("2", 2), copy("2", 2, "b")]) counts.note(line);
  assert.deepEqual([counts.of(first), counts.of({ ...first, stamp: "b" })], [3, 2]);
});

test("one copy takes the place of a first line that is gone, and gives it back", () => {
  const present = new Set(["first", "second", "third"]);
  const standIns = new StandIns((slot) => present.has(slot));
  const copies = (mayTakeOver) =>
    ["second", "third"].map((slot) => standIns.settle(slot, copy(slot), mayTakeOver));
  assert.ok(standIns.settle("first", first, false));
  assert.deepEqual(copies(true), [false, false]);
  present.delete("first");
  assert.deepEqual(copies(false), [false, false]);
  assert.deepEqual(copies(true), [true, false]);
  present.add("first");
  standIns.settle("first", first, false);
  assert.deepEqual(copies(true), [false, false]);
});

test("equal lines pair in their order, passing over one that the other side skipped", (context) => {
  let now = 0;
  context.mock.method(performance, "now", () => now);
  const pairs = new LivePairs();
  pairs.offer("hello", "skipped");
  now = 3000;
  for (const partner of ["own", "stranger"]) pairs.offer("hello", partner);
  assert.deepEqual([pairs.claim("hello"), pairs.claim("hello")], ["own", "stranger"]);
  now = 6000;
  assert.deepEqual([pairs.claim("hello"), pairs.size], [undefined, 0]);
});

test("pakku's marks come off, and a line stops growing", () => {
  const texts = ["₍₁₂₎泪目", "泪目 [x3]", "↑[×4]泪目", "泪目 ×3"];
  assert.deepEqual(texts.map(withoutCountMark), ["泪目", "泪目", "泪目", "泪目 ×3"]);
  assert.deepEqual([1, 2, 3, 12, 5000].map(sizeStep), [0, 0, 1, 2, 4]);
});
