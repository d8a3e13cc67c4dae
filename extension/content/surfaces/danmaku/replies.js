// Has the page's danmaku replies judged. Any script in the page can send these messages, so each is checked,
// and the only answer is a list of edits to the page's own bytes.

import { Policy } from "../../../shared/policy.js";
import { asId, pageFacts } from "../../core/page-facts.js";
import { pageLink } from "../../core/page-link.js";
import { verdicts } from "../../core/verdicts.js";
import { workerLink } from "../../core/worker-link.js";
import { knownTexts, repliesUnderWay } from "./known-texts.js";
import { policyName } from "./reloading.js";
import { Reply } from "./video.js";
import { videos } from "./videos.js";
import { checkHook } from "./withholding.js";

/** @import { ByteEdit, ReplyJudgement } from "../../../shared/messages.js" */
/** @import { ForgottenHandle, ReplyRequest } from "../../../shared/messages.js" */

// The largest reply seen from the site has 3.3 MB.
const MAX_REPLY_BYTES = 8 * 2 ** 20;
const MAX_PENDING_BYTES = 32 * 2 ** 20;
const MAX_KEPT_BYTES = 64 * 2 ** 20;
const MAX_PENDING_REPLIES = 64;
const MAX_PART_LENGTH = 100;
// Well within the 30 idle seconds after which the browser stops the worker.
const WORKER_AWAKE_MS = 5000;
// Half of the player's deadline.
const DESCRIPTION_TIMEOUT_MS = 750;

/** @type {Promise<boolean | null> | undefined} */
let blobProbe;
let wokenAt = -Infinity;

/** @param {Blob} body */
function hasRoomFor({ size }) {
  const pendingBytes = [...repliesUnderWay.values()].reduce((sum, bytes) => sum + bytes, size);
  const withinBacklog = repliesUnderWay.size < MAX_PENDING_REPLIES && pendingBytes <= MAX_PENDING_BYTES;
  return size <= MAX_REPLY_BYTES && withinBacklog;
}

/** Older Chromium turns messages into JSON, which has no bytes. Only trying tells. */
async function carriesBlobs() {
  const answer = await (blobProbe ??= workerLink.send({ type: "content:probe", blob: new Blob() }));
  if (answer === null) blobProbe = undefined;
  return answer;
}

/**
 * @param {Blob} body
 * @returns {Promise<string>}
 */
function toBase64(body) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    // Without its type, which the page chose and which may hold a comma.
    reader.readAsDataURL(body.slice());
  });
}

/**
 * A hover preview shows another video than the player, and the page does not say whose.
 * @param {string} stream
 */
const isPreview = (stream) => pageFacts.stream !== stream;

/**
 * Has a reply judged and takes in the answer. Its bytes are sent only if the daemon does not have them.
 * @param {string} stream
 * @param {Reply} reply
 * @param {Blob | undefined} body
 * @param {boolean} [edits] Whether the reply is to be cut.
 * @returns {Promise<ReplyJudgement | null>}
 */
export async function judgeReply(stream, reply, body, edits = false) {
  const ofPage = pageFacts.context(stream);
  const known = isPreview(stream) ? { stream, ...(ofPage.viewer && { viewer: ofPage.viewer }) } : ofPage;
  const facts = pageFacts.latest;
  const request = { context: { ...known, merge: true }, hurry: reply.isAwaited, edits };

  /** @type {(source: Partial<ReplyRequest>) => Promise<ReplyJudgement | ForgottenHandle | null>} */
  const ask = (source) => workerLink.ask({ type: "content:judge-reply", ...request, ...source });

  let answer = reply.handle ? await ask({ handle: reply.handle }) : null;
  if (answer && "isForgotten" in answer) reply.handle = undefined;
  if (!reply.handle && body) {
    const packed = (await carriesBlobs()) ? body : await toBase64(body).catch(() => null);
    answer = packed === null ? null : await ask({ body: packed });
  }
  if (!answer || "isForgotten" in answer) return null;
  const stamp = verdicts.stamp(answer.revision, facts);
  reply.adopt(answer, stamp);
  knownTexts.learn(answer, stamp);
  return answer;
}

export function announceVerdicts() {
  verdicts.emit("repaint");
  verdicts.emit("change");
}

/**
 * @param {string} stream
 * @param {Reply} reply
 * @param {Blob} body
 * @param {boolean} edits
 */
async function judgeNewReply(stream, reply, body, edits) {
  if (!isPreview(stream)) await pageFacts.settled(DESCRIPTION_TIMEOUT_MS);
  return judgeReply(stream, reply, body, edits);
}

/** @param {MessageEvent} event */
async function receiveReply({ data: { stream, part, start, body }, ports: [port] }) {
  if (!port) return;
  const streamIsValid = typeof stream === "string" && asId(stream) !== null;
  const partIsValid = typeof part === "string" && part.length <= MAX_PART_LENGTH;
  if (!streamIsValid || !partIsValid || !(body instanceof Blob)) return port.postMessage([]);

  pageFacts.read();
  pageFacts.lastLoaded = stream;
  checkHook();
  const video = videos.open(stream);
  const reply = new Reply(typeof start === "number" ? start : 0);
  video.add(part, reply);

  let playerWaits = !video.isHooked || isPreview(stream);
  if (!playerWaits) port.postMessage([]);
  port.onmessage = ({ data: deadline }) => {
    if (!reply.isAwaited && deadline?.isAnswered) return;
    playerWaits = reply.isAwaited = false;
    reply.uncut();
    announceVerdicts();
  };

  let judgement = null;
  if (hasRoomFor(body)) {
    const judging = judgeNewReply(stream, reply, body, playerWaits);
    repliesUnderWay.set(judging, body.size);
    judgement = await judging;
    repliesUnderWay.delete(judging);
    const keptBytes = videos.allReplies().reduce((sum, kept) => sum + (kept.body?.size ?? 0), body.size);
    if (keptBytes <= MAX_KEPT_BYTES) reply.body = body;
  }
  if (!judgement) Object.assign(reply, { isAwaited: false, hasFailed: true });
  if (playerWaits) port.postMessage(judgement ? editsFor(stream, reply, judgement) : []);
  announceVerdicts();
}

/**
 * @param {Reply} reply
 * @param {ReplyJudgement} judgement
 * @param {ByteEdit[]} cuts
 * @returns {ByteEdit[]}
 */
function withCounts(reply, { verdicts: all, edits = [] }, cuts) {
  const counted = all.filter(({ count }) => count);
  reply.noteCounts(counted);
  for (const verdict of counted) knownTexts.noteCounted(verdict);
  return [...cuts, ...edits].sort(([a], [b]) => a - b);
}

/**
 * @param {string} stream
 * @param {Reply} reply
 * @param {ReplyJudgement} judgement
 */
function editsFor(stream, reply, judgement) {
  if (isPreview(stream)) {
    const cuts = reply.cut(judgement, ({ findings }) => findings, "preview");
    return withCounts(reply, judgement, cuts);
  }
  pageFacts.read();
  checkHook();
  // The player may have built its engine meanwhile.
  if (videos.open(stream).isHooked) return [];
  const policy = new Policy(judgement.settings, pageFacts.scope);
  // The daemon's ranges are for the uploader and series that were known when it was asked.
  const name = policyName(judgement.revision, judgement.context);
  const cuts = reply.cut(judgement, (verdict) => policy.reasons(verdict, "danmaku"), name);
  return policy.levelsOn("danmaku").repeat ? withCounts(reply, judgement, cuts) : cuts;
}

export function startJudgingReplies() {
  pageLink.onMessage("reply", receiveReply);
  pageLink.onMessage("expect-reply", () => {
    if (performance.now() - wokenAt < WORKER_AWAKE_MS) return;
    wokenAt = performance.now();
    void carriesBlobs();
    void workerLink.ask({ type: "content:hello" });
  });
}
