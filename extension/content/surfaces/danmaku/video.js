// One video's danmaku replies, and what became of their lines.

import { isMerged } from "../../../shared/policy.js";

/** @import { ByteRange, Finding, HiddenLine, ReplyJudgement, Verdict } from "../../../shared/messages.js" */
/** @import { Line } from "../../core/line.js" */

/**
 * @typedef {object} Judge What a video needs to know of the rest of the frame.
 * @property {(verdict: Verdict | undefined) => Finding[]} reasonsIn
 * @property {(text: string) => Line | undefined} lineOf What is known of a text alone.
 * @property {(line: Line | undefined) => Finding[]} reasonsFor
 * @property {() => boolean} merges
 * @property {() => string} stamp
 */

const MAX_REPLIES = 200;
const MAX_PUSHED = 10_000;
const SECONDS_EARLY = 2;
const SECONDS_ON_SCREEN = 20;
const CONTEXT_CATEGORIES = ["flood", "cover", "repeat", "density"];
const PERSON_RULES = ["sender", "user"];

/**
 * Whether a finding holds for every copy of a text, whoever sent it and when.
 * @param {Finding} finding
 */
export function followsFromText({ category, rule_type: ruleType = "" }) {
  return !CONTEXT_CATEGORIES.includes(category) && !PERSON_RULES.includes(ruleType);
}

/** @param {Finding} finding Of a text that the large model has yet to see. */
const mayBeCleared = ({ category, source }) => category === "abuse" && source !== "lexicon";

/** @param {Verdict} verdict */
const keyOf = ({ id, time, text }) => `${id} ${time} ${text}`;

export class Reply {
  /** @type {Map<string, Verdict>} What the player never got. */
  #cut = new Map();
  /** @type {Map<string, Verdict>} The lines whose counts the player got in their texts. */
  #counted = new Map();

  /** Neither its verdicts nor the deadline have come yet. */
  isAwaited = true;
  hasFailed = false;
  total = 0;
  /** @type {Blob | undefined} Kept for when the daemon has forgotten the handle. */
  body;
  /** @type {string | undefined} */
  handle;
  /** @type {string | undefined} */
  stamp;
  /** @type {string | undefined} Names the policy under which it was cut, if it was. */
  cutUnder;
  /** @type {Map<string, Verdict | undefined>} Every line, by id. One without findings has no verdict. */
  byId = new Map();
  /** @type {Map<string, Verdict[]>} */
  byText = new Map();
  /** @type {Set<string>} Texts whose verdicts are provisional. */
  pending = new Set();

  /** @param {number} start Where in the video it begins, in seconds. */
  constructor(start) {
    this.start = start;
  }

  /**
   * @param {Pick<ReplyJudgement, "verdicts" | "ids" | "pending" | "total" | "handle">} judgement
   * @param {string} stamp
   */
  adopt({ verdicts, ids, pending, total, handle }, stamp) {
    Object.assign(this, { total, handle, stamp, isAwaited: false, hasFailed: false });
    this.byId = new Map(ids.map((id) => [id, undefined]));
    for (const verdict of verdicts) this.byId.set(`${verdict.id}`, verdict);
    // What a reply says of lines without an id.
    for (const id of ["", "0"]) this.byId.delete(id);
    const flagged = new Set(this.#cut.size > 0 ? verdicts.map(keyOf) : []);
    const cleared = [...this.#cut].flatMap(([key, old]) =>
      flagged.has(key) ? [] : { ...old, findings: [] },
    );
    this.byText = new Map();
    for (const verdict of [...verdicts, ...cleared]) {
      const text = verdict.text.trim();
      if (!this.byText.get(text)?.push(verdict)) this.byText.set(text, [verdict]);
    }
    this.pending = new Set(pending.map((text) => text.trim()));
  }

  /**
   * Picks from the daemon's ranges. A verdict that may yet change is left to the elements, which come back.
   * @param {Pick<ReplyJudgement, "verdicts" | "remove">} judgement One that it has adopted.
   * @param {(verdict: Verdict) => Finding[]} reasonsIn
   * @param {string} policyName
   * @returns {ByteRange[]}
   */
  cut({ verdicts, remove }, reasonsIn, policyName) {
    const hidden = verdicts.filter(({ hide }) => hide);
    this.cutUnder = policyName;
    return remove.filter((_range, index) => {
      const verdict = hidden[index];
      if (!verdict) return false;
      const isFinal = !this.pending.has(verdict.text.trim());
      const isSure = reasonsIn(verdict).some((reason) => isFinal || !mayBeCleared(reason));
      if (isSure) this.#cut.set(keyOf(verdict), verdict);
      return isSure;
    });
  }

  /** @param {Verdict[]} counted Their counts have been written into it. */
  noteCounts(counted) {
    this.#counted = new Map(counted.map((verdict) => [keyOf(verdict), verdict]));
  }

  /** @param {(verdict: Verdict) => boolean} isShown */
  hasWrongCount(isShown) {
    return [...this.#counted].some(([key, { text, count }]) => {
      const now = this.byText.get(text.trim())?.find((verdict) => keyOf(verdict) === key);
      return !now || (now.count !== count && isShown(now));
    });
  }

  /** The ranges reached the page after its deadline. */
  uncut() {
    this.#cut.clear();
    this.#counted.clear();
    this.cutUnder = undefined;
  }

  get hasCuts() {
    return this.#cut.size > 0;
  }

  /** @param {Verdict} verdict */
  wasCut(verdict) {
    return this.hasCuts && this.#cut.has(keyOf(verdict));
  }
}

export class Video {
  #judge;
  /** @type {Map<string, Reply>} By part. */
  #replies = new Map();
  /** @type {Map<string, number>} When each text was first hidden that no reply has a verdict on. */
  #pushed = new Map();
  /** @type {Map<string, string | null>} By the id of a line that the player blocks: the copy in its place. */
  #standIns = new Map();

  /** Its player withholds lines by id, so nothing need be cut. */
  isHooked = false;

  /** @param {Judge} judge */
  constructor(judge) {
    this.#judge = judge;
  }

  get replies() {
    return [...this.#replies.values()];
  }

  /** The texts of the hidden lines that came outside any reply. */
  get pushedTexts() {
    return [...this.#pushed.keys()];
  }

  /**
   * A part that is loaded again replaces its earlier reply.
   * @param {string} part
   * @param {Reply} reply
   */
  add(part, reply) {
    if (this.#replies.has(part) || this.#replies.size < MAX_REPLIES) this.#replies.set(part, reply);
  }

  /** Its player is about to load everything anew. */
  forgetReplies() {
    this.#replies.clear();
  }

  /**
   * @param {string} id
   * @param {string} text
   * @returns {Finding[] | null} Why that line is hidden, if it is. Null if no judged reply has it.
   */
  reasonsById(id, text) {
    const reply = this.replies.find(({ byId }) => byId.has(id));
    if (!reply) return null;
    const verdict = reply.byId.get(id);
    const reasons = this.#judge.reasonsIn(this.#current(reply, text, verdict));
    return isMerged(reasons) && this.#standIns.get(`${verdict?.merged_into}`) === id ? [] : reasons;
  }

  /**
   * @param {string} id Of a line that is shown.
   * @returns {number} How many lines it stands for.
   */
  countById(id) {
    const verdict = this.#judge.merges() ? this.#verdictById(id) : undefined;
    const standsIn = this.#standIns.get(`${verdict?.merged_into}`) === id;
    return (standsIn ? verdict?.merged_count : verdict?.count) ?? 1;
  }

  /** @param {string} id Of a line that the player's own filters block. Its copies must not go with it. */
  noteBlocked(id) {
    if (!this.#standIns.has(id) && this.#verdictById(id)?.count) this.#standIns.set(id, null);
  }

  /** @param {string} id Of a line that the player would draw. It takes the place of a blocked one. */
  offerAsStandIn(id) {
    if (this.#standIns.size === 0) return;
    const first = `${this.#verdictById(id)?.merged_into}`;
    if (this.#standIns.get(first) === null) this.#standIns.set(first, id);
  }

  /**
   * @param {string} text
   * @param {number} now In seconds of the video.
   * @param {(finding: Finding) => boolean} [counts] Which reasons do.
   * @returns {boolean} Whether a hidden line with this text would be on screen.
   */
  hidesNear(text, now, counts = () => true) {
    /** @param {Verdict} verdict */
    const isDue = ({ time = NaN }) => time < now + SECONDS_EARLY && time > now - SECONDS_ON_SCREEN;
    return this.replies.some((reply) => {
      const due = reply.byText.get(text)?.filter((verdict) => isDue(verdict) && !reply.wasCut(verdict));
      return due?.some((verdict) => this.#judge.reasonsIn(verdict).some(counts));
    });
  }

  /**
   * @param {string} text Has just been hidden by its words alone.
   * @param {number} time
   */
  notePushed(text, time) {
    if (!text || this.#pushed.has(text) || this.#pushed.size >= MAX_PUSHED || this.#isDelivered(text)) return;
    this.#pushed.set(text, time);
  }

  /**
   * @returns {{hidden: HiddenLine[], removable: number, mismatched: Set<Reply>}}
   *   `mismatched`: the replies in which only a reload can hide or show some line, or correct its count.
   */
  outcome() {
    const { reasonsIn, reasonsFor, lineOf } = this.#judge;
    /** @type {ReturnType<Video["outcome"]>} */
    const outcome = { hidden: [], removable: 0, mismatched: new Set() };
    /** @type {(line: Omit<Verdict, "hide" | "findings">, findings: Finding[], cut: boolean) => void} */
    const list = ({ id, text, time, sender, severity, truncated }, findings, cut) => {
      const details = { severity, findings, reason: findings[0] ?? null, cut, merged: isMerged(findings) };
      outcome.hidden.push({ kind: "danmaku", id, text, time, sender, truncated, ...details });
    };

    for (const reply of this.replies) {
      if (reply.hasWrongCount((verdict) => reasonsIn(verdict).length === 0)) outcome.mismatched.add(reply);
      for (const [text, copies] of reply.byText) {
        const canHide = this.isHooked || reasonsFor(lineOf(text)).length > 0;
        for (const verdict of copies) {
          const reasons = reasonsIn(this.#current(reply, text, verdict));
          const wasCut = reply.wasCut(verdict);
          if (wasCut || (canHide && reasons.length > 0)) list(verdict, reasons, wasCut);
          else if (reasons.length > 0) outcome.removable += 1;
          if (wasCut ? reasons.length === 0 : reasons.length > 0 && !canHide) outcome.mismatched.add(reply);
        }
      }
    }
    for (const [text, time] of this.#pushed) {
      const line = lineOf(text);
      const reasons = reasonsFor(line);
      // A reply that was judged after a text was shown may turn out to be where it came from.
      if (reasons.length > 0 && !this.#isDelivered(text)) {
        list({ text, time, severity: line?.verdict?.severity }, reasons, false);
      }
    }
    return outcome;
  }

  /** @param {string} id */
  #verdictById(id) {
    return this.replies.find(({ byId }) => byId.has(id))?.byId.get(id);
  }

  /** @param {string} text */
  #isDelivered(text) {
    return this.replies.some((reply) => reply.byText.get(text)?.some((verdict) => !reply.wasCut(verdict)));
  }

  /**
   * A text can have a newer verdict than its reply: the large model's, or one under newer rules.
   * @param {Reply} reply
   * @param {string} text
   * @param {Verdict | undefined} verdict
   * @returns {Verdict | undefined}
   */
  #current(reply, text, verdict) {
    const stamp = this.#judge.stamp();
    if (reply.stamp === stamp && !reply.pending.has(text)) return verdict;
    const line = this.#judge.lineOf(text);
    if (!line?.verdict || line.stamp !== stamp || line.provisional) return verdict;
    const ofContext = verdict?.findings.filter((finding) => !followsFromText(finding)) ?? [];
    return {
      ...(verdict ?? line.verdict),
      findings: [...line.verdict.findings, ...ofContext],
      allowed_by: verdict?.allowed_by ?? line.verdict.allowed_by,
    };
  }
}
