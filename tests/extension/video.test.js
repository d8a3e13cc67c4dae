import assert from "node:assert/strict";
import { test } from "node:test";

import { Reply, Video } from "../../extension/content/surfaces/danmaku/video.js";
import { Policy } from "../../extension/shared/policy.js";

const ABUSE = { category: "abuse", level: 1 };
const FLOOD = { category: "flood", level: 1 };
const VERDICTS = [
  { id: "1", text: "insult", time: 5, hide: true, findings: [ABUSE] },
  { id: "2", text: "chant", time: 6, hide: true, findings: [FLOOD] },
];
const RANGES = [
  [0, 10],
  [10, 20],
];

/** A video with one judged reply, in which line 3 is a harmless copy of line 2. */
function setUp({ isHooked = true, pending = [] } = {}) {
  const levels = { abuse: 2, flood: 2 };
  const texts = new Map([["insult", { verdict: VERDICTS[0], stamp: "first" }]]);
  const frame = { stamp: "first" };
  const reasonsIn = (verdict) => new Policy({ enabled: true, levels }).reasons(verdict, "danmaku");
  const video = new Video({
    reasonsIn,
    reasonsFor: (line) => reasonsIn(line?.verdict),
    lineOf: (text) => texts.get(text),
    merges: () => Boolean(levels.repeat),
    stamp: () => frame.stamp,
  });
  video.isHooked = isHooked;
  const reply = new Reply(0);
  const judgement = { verdicts: VERDICTS, ids: ["0", "1", "2", "3"], pending, remove: RANGES };
  reply.adopt(judgement, "first");
  video.add("part", reply);
  const cut = () => reply.cut(judgement, reasonsIn, "policy");
  const listed = () => video.outcome().hidden.map(({ text, reason }) => `${text} ${reason?.category}`);
  return { video, reply, judgement, levels, texts, frame, cut, listed };
}

test("copies of a text are told apart by id, and a line without one is unknown", () => {
  const { video } = setUp();
  const reasons = ["2", "3", "4", "0"].map((id) => video.reasonsById(id, "chant"));
  assert.deepEqual(reasons, [[FLOOD], [], null, null]);
});

test("a withheld line follows its level without a reload", () => {
  const { video, levels, listed } = setUp();
  assert.deepEqual(listed(), ["insult abuse", "chant flood"]);
  levels.flood = 0;
  assert.deepEqual(listed(), ["insult abuse"]);
  assert.equal(video.outcome().mismatched.size, 0);
});

test("a cut line stays listed until a reload, even when its findings are gone", () => {
  const { video, reply, judgement, cut, listed } = setUp({ isHooked: false });
  assert.deepEqual(cut(), RANGES);
  assert.equal(video.outcome().mismatched.size, 0);
  reply.adopt({ ...judgement, verdicts: [VERDICTS[1]] }, "first");
  assert.deepEqual(listed(), ["chant flood", "insult undefined"]);
  assert.deepEqual([...video.outcome().mismatched], [reply]);
});

test("of an uncut reply, only what its text cannot hide needs a reload", () => {
  const { video, reply, cut, levels, listed } = setUp({ isHooked: false });
  cut();
  reply.uncut();
  assert.deepEqual([listed(), video.outcome().removable], [["insult abuse"], 1]);
  levels.flood = 0;
  assert.equal(video.outcome().mismatched.size, 0);
});

test("nothing is cut for a finding that the large model may yet clear, or that no longer applies", () => {
  assert.deepEqual(setUp({ pending: ["insult", "chant"] }).cut(), [RANGES[1]]);
  const { cut, levels } = setUp();
  levels.flood = 0;
  assert.deepEqual(cut(), [RANGES[0]]);
});

test("a text's newer verdict reaches its copies, which keep what only their reply knows", () => {
  const { video, texts, frame } = setUp();
  texts.set("chant", { verdict: { findings: [ABUSE] }, stamp: "second" });
  assert.deepEqual(video.reasonsById("3", "chant"), []);
  frame.stamp = "second";
  assert.deepEqual(video.reasonsById("3", "chant"), [ABUSE]);
  assert.deepEqual(video.reasonsById("2", "chant"), [ABUSE, FLOOD]);
});

test("a pushed line counts once, and not beside its reply", () => {
  const { video, texts, listed } = setUp();
  texts.set("pushed", { verdict: { findings: [ABUSE] } });
  for (const text of ["pushed", "pushed", "insult"]) video.notePushed(text, 9);
  assert.deepEqual(listed(), ["insult abuse", "chant flood", "pushed abuse"]);
});
