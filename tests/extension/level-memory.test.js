import assert from "node:assert/strict";
import { test } from "node:test";

import { LevelMemory } from "../../extension/ui/popup/level-memory.js";

const UPLOADER = { scope: "uploader", id: "7" };

function memoryWith(entries) {
  const stored = new Map(Object.entries(entries));
  return new LevelMemory({
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
  });
}

test("one uploader's level reaches neither the general switch nor another's", () => {
  const memory = memoryWith({});
  memory.remember("junk", 3, UPLOADER);
  memory.remember("junk", 0, UPLOADER);
  const owners = [UPLOADER, undefined, { ...UPLOADER, id: "8" }, { ...UPLOADER, scope: "series" }];
  assert.deepEqual(
    owners.map((owner) => memory.recall("junk", owner)),
    [3, 2, 2, 2],
  );
});

test("a level that version 0.1.0 stored is the general one, on which the others fall back", () => {
  const memory = memoryWith({ "level:junk": "1" });
  assert.deepEqual([memory.recall("junk"), memory.recall("junk", UPLOADER)], [1, 1]);
});
