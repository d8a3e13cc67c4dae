import assert from "node:assert/strict";
import { test } from "node:test";

import { splitAliases } from "../../extension/ui/options/aliases.js";
import { foldCopies, inListOrder, pageLines, withoutArrivals } from "../../extension/ui/options/lines.js";
import { personOf, senderOf } from "../../extension/ui/options/people.js";

// Node 20 lacks it.
Map.groupBy ??= (items, keyOf) =>
  items.reduce((map, item) => map.set(keyOf(item), [...(map.get(keyOf(item)) ?? []), item]), new Map());

const live = (text, time) => ({ kind: "live", text, time });
const danmaku = (text, time, id) => ({ kind: "danmaku", text, time, id });
const textsOf = (lines) => lines.map(({ text }) => text).join("");

test("danmaku are listed by time, live chat newest first, and comments as they stand", () => {
  const comments = ["y", "x"].map((text) => ({ kind: "comment", text }));
  const lines = [...comments, live("d", 5), live("e", 5), live("c", 9), danmaku("b", 7), danmaku("a", 1)];
  assert.equal(textsOf(inListOrder(lines)), "abcdeyx");
});

test("a danmaku is hidden by its id or, if it came in no reply, by its text", () => {
  const kept = [danmaku("a", 1, 11), danmaku("a", 2, "12"), danmaku("a", null), danmaku("pushed", null)];
  const frame = { items: [{ ...live("c", 1), hidden: false }], hiddenIds: ["11"], hiddenTexts: ["pushed"] };
  assert.deepEqual(
    pageLines(kept, [frame]).map(({ text, hidden }) => `${text} ${hidden}`),
    ["a true", "a false", "pushed true", "c false"],
  );
});

test("copies from several people name nobody to block", () => {
  const lines = ["1", "2"].map((sender) => ({ ...live("a", 1), sender, name: sender }));
  const [{ line, copies }] = foldCopies(lines, ({ text }) => text);
  assert.deepEqual([copies, line.sender, line.name], [2, undefined, undefined]);
});

test("chat that arrives, even in the same second, waits", () => {
  const shown = [live("b", 5), live("a", 4)];
  assert.equal(textsOf(withoutArrivals([live("d", 6), live("c", 5), ...shown], shown)), "ba");
});

test("a uid and its hash are one person, and the hash 0 is nobody", () => {
  assert.equal(personOf({ type: "user", pattern: "1" }), senderOf({ kind: "danmaku", sender: "83dcefb7" }));
  assert.equal(senderOf({ kind: "danmaku", sender: "0" }), undefined);
});

test("a slash is part of an alias", () => {
  const aliases = splitAliases("Fate/Zero，命运／零、乱马1/2|FZ", []);
  assert.deepEqual(aliases, ["Fate/Zero", "命运／零", "乱马1/2", "FZ"]);
});
