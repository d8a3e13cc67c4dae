import assert from "node:assert/strict";
import { test } from "node:test";

import { adoptVerdict, describe } from "../../extension/content/core/line.js";

const junk = (level) => ({ findings: [{ category: "junk", source: "spam", level }] });
const FINAL = { stamp: "first", provisional: false };

test("a provisional verdict does not replace a final one under the same stamp", () => {
  const line = { text: "a" };
  adoptVerdict(line, { findings: [] }, FINAL);
  adoptVerdict(line, junk(1), { ...FINAL, provisional: true });
  assert.deepEqual([line.verdict.findings, line.provisional], [[], false]);
  adoptVerdict(line, junk(1), { stamp: "second", provisional: true });
  assert.deepEqual([line.verdict.findings, line.provisional], [junk(1).findings, true]);
});

test("a crowd's pardon holds for every copy", () => {
  const line = { text: "a" };
  for (const level of [1, 3, 1]) adoptVerdict(line, junk(level), FINAL);
  assert.equal(line.verdict.findings[0].level, 3);
});

test("an allow rule holds for every copy until the rules change", () => {
  const line = { text: "a" };
  adoptVerdict(line, { ...junk(1), allowed_by: 7 }, FINAL);
  adoptVerdict(line, junk(1), FINAL);
  assert.equal(line.verdict.allowed_by, 7);
  adoptVerdict(line, junk(1), { ...FINAL, stamp: "second" });
  assert.equal(line.verdict.allowed_by, undefined);
});

test("only new context has a line judged again", () => {
  const line = { text: "a", author: { name: "甲" }, stamp: "first" };
  describe(line, { author: { name: "甲" }, parent: undefined });
  assert.equal(line.stamp, "first");
  describe(line, { author: { name: "甲", level: 0 } });
  assert.equal(line.stamp, undefined);
});
