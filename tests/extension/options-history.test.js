import assert from "node:assert/strict";
import { test } from "node:test";

import { UndoHistory } from "../../extension/ui/options/history.js";
import { inverseOf } from "../../extension/ui/options/inverse.js";

test("an undo that comes while a change is being saved takes back that change", async () => {
  const [history, undone] = [new UndoHistory(), []];
  const step = (label) => ({ label, undo: () => undone.push(label) });
  await history.perform((record) => record(step("import")));
  let finishSaving;
  const saving = new Promise((resolve) => (finishSaving = resolve));
  void history.perform((record) => saving.then(() => record(step("switch"))));
  const undoing = history.undo();
  finishSaving();
  assert.deepEqual(await undoing, { label: "switch", wasThere: true });
  assert.deepEqual([undone, history.latest.label], [["switch"], "import"]);
});

test("neither a failed change nor a failed undo loses a step", async () => {
  const history = new UndoHistory();
  let isDown = true;
  const undo = () => isDown && Promise.reject(new Error("down"));
  await history.perform((record) => record({ label: "removal", undo }));
  await assert.rejects(history.perform(() => Promise.reject(new Error("refused"))));
  await assert.rejects(history.undo());
  isDown = false;
  assert.deepEqual(await history.undo(), { label: "removal", wasThere: false });
  assert.equal(await history.undo(), null);
});

test("the steps of a closed review are forgotten, and no others", async () => {
  const [history, owner] = [new UndoHistory(), {}];
  await history.perform((record) => record({ label: "rule", undo() {} }));
  await history.perform((record) => record({ label: "draft", undo() {}, owner }));
  history.forget(owner);
  assert.equal(history.latest.label, "rule");
});

test("the inverse of a change names only what changed, and removes what was new", () => {
  const known = { scope: "uploader", id: "7", name: "甲", levels: { junk: 3 } };
  const fresh = { scope: "series", id: "7", name: "乙", levels: { rule: 1 } };
  const before = {
    enabled: false,
    comments: "fold",
    levels: { rule: 0, junk: 2 },
    surfaces: { live: { rule: 0, junk: 1 }, comment: {} },
    overrides: [known],
  };
  const changes = {
    enabled: true,
    levels: { rule: 1 },
    surfaces: { live: { rule: null }, comment: { junk: 3 } },
    overrides: [{ ...known, levels: {} }, fresh],
  };
  assert.deepEqual(inverseOf(before, changes), {
    enabled: false,
    levels: { rule: 0 },
    surfaces: { live: { rule: 0 }, comment: { junk: null } },
    overrides: [known, { ...fresh, levels: {} }],
  });
});
