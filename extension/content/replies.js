// Carries danmaku replies from the page to the service worker. Any script in the page can send
// these messages, so each is checked, and the only answer is a list of byte ranges.
/* exported repliesJudged, askAboutReply */
"use strict";

// The largest reply seen from the site has 3.3 MB.
const MAX_REPLY_BYTES = 8 * 2 ** 20;
const MAX_PENDING_BYTES = 32 * 2 ** 20;
const MAX_KEPT_BYTES = 64 * 2 ** 20;
const MAX_PENDING_REPLIES = 64;
const MAX_PART_LENGTH = 100;
// Well within the 30 idle seconds after which the browser stops the worker.
const WORKER_AWAKE_MS = 5000;

/** @type {Map<Promise<unknown>, number>} The size of each reply that awaits judgement. */
const pendingReplies = new Map();
/** @type {Map<string, (remove: ByteRange[]) => void>} By ticket: the players that wait. */
const awaitingRanges = new Map();
/** @type {Promise<boolean | null> | undefined} */
let blobProbe;
let wokenAt = -Infinity;

/** Settles once the replies that are being judged now have been. */
function repliesJudged() {
  return Promise.allSettled(pendingReplies.keys());
}

/** @param {Blob} body */
function hasRoomFor({ size }) {
  const pendingBytes = [...pendingReplies.values()].reduce((sum, bytes) => sum + bytes, size);
  const withinBacklog = pendingReplies.size < MAX_PENDING_REPLIES && pendingBytes <= MAX_PENDING_BYTES;
  return size <= MAX_REPLY_BYTES && withinBacklog;
}

/** Older Chromium turns messages into JSON, which has no bytes. Only trying tells. */
function carriesBlobs() {
  return (blobProbe ??= workerLink.send({ type: "content:probe", blob: new Blob() }));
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
 * @param {string} stream
 * @param {Blob} body
 * @param {boolean} again Whether the player has this reply already.
 * @param {string} [ticket] Comes back with the ranges, if they are sent ahead.
 */
async function askAboutReply(stream, body, again, ticket = "") {
  const packed = (await carriesBlobs()) ? body : await toBase64(body).catch(() => null);
  if (packed === null) return null;
  const context = pageFacts.context(stream);
  const { identity, latest } = pageFacts;
  // A hover preview shows another uploader's video, whose levels are not known.
  const isPreview = latest.stream !== null && latest.stream !== stream;
  if (isPreview) for (const key of /** @type {const} */ (["uploader", "series"])) delete context[key];
  const request = { context, body: packed, again, ticket };
  const judgement = await workerLink.ask({ type: "content:judge-reply", ...request });
  return judgement && { judgement, stamp: verdicts.stamp(judgement.revision, identity) };
}

/**
 * @param {string} stream
 * @param {Blob} body
 * @param {(remove: ByteRange[]) => void} release Lets the player go on. It is called once.
 */
async function judgeReply(stream, body, release) {
  const ticket = crypto.randomUUID();
  awaitingRanges.set(ticket, release);
  const judging = askAboutReply(stream, body, false, ticket);
  pendingReplies.set(judging, body.size);
  const answer = await judging;
  pendingReplies.delete(judging);
  releasePlayer(ticket, answer?.judgement.remove ?? []);
  return answer;
}

/**
 * @param {string} ticket
 * @param {ByteRange[]} remove
 */
function releasePlayer(ticket, remove) {
  awaitingRanges.get(ticket)?.(remove);
  awaitingRanges.delete(ticket);
}

chrome.runtime.onMessage.addListener((/** @type {TabMessage} */ message) => {
  if (message.type === "worker:ranges") releasePlayer(message.ticket, message.remove);
});

window.addEventListener("localguard:expect-reply", () => {
  if (performance.now() - wokenAt < WORKER_AWAKE_MS) return;
  wokenAt = performance.now();
  void carriesBlobs();
  void workerLink.ask({ type: "content:hello" });
});

window.addEventListener("message", async (event) => {
  if (event.source !== window || event.data?.type !== "localguard:reply") return;
  const { stream, part, body } = event.data;
  const [port] = event.ports;
  if (!port) return;
  const streamIsValid = typeof stream === "string" && pageFacts.asId(stream) !== null;
  const partIsValid = typeof part === "string" && part.length <= MAX_PART_LENGTH;
  if (!streamIsValid || !partIsValid || !(body instanceof Blob)) return port.postMessage([]);

  /** @type {Reply} */
  const reply = { late: false, failed: false, total: 0, verdicts: [] };
  port.onmessage = () => (reply.late = true);
  pageFacts.read();
  videos.addReply({ stream, part }, reply);

  if (!hasRoomFor(body)) {
    reply.failed = true;
    return port.postMessage([]);
  }
  let wasCut = false;
  const answer = await judgeReply(stream, body, (remove) => {
    port.postMessage(remove);
    wasCut = remove.length > 0;
  });
  const keptBytes = videos.allReplies().reduce((sum, kept) => sum + (kept.body?.size ?? 0), body.size);
  if (keptBytes <= MAX_KEPT_BYTES) reply.body = body;
  if (!answer) return void Object.assign(reply, { failed: true, cutUnexplained: wasCut });
  const { judgement, stamp } = answer;
  Object.assign(reply, { total: judgement.total, verdicts: judgement.verdicts, stamp });
  knownTexts.learn(judgement, stamp);
  verdicts.announce();
});
