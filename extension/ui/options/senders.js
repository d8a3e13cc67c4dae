// Offers the senders of two or more hidden lines for blocking.

import { SURFACES } from "../daemon.js";
import { button, find, make, say, setText } from "../dom.js";
import { PagedList } from "./paged-list.js";
import { addRule, rulebook } from "./rulebook.js";

/** @import { HiddenLine } from "../../shared/messages.js" */

/**
 * @typedef {object} Offer
 * @property {"sender" | "user"} type
 * @property {string} pattern
 * @property {string} name
 * @property {number} count
 * @property {string[]} examples
 */

const FEWEST_LINES = 2;
const EXAMPLES = 3;

/**
 * The site's hash of a uid, its CRC-32, so that one person's danmaku and comments count together.
 * @param {string} uid
 */
function hashOf(uid) {
  let crc = -1;
  for (const digit of uid) {
    crc ^= digit.charCodeAt(0);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16);
}

function hashesWithRules() {
  const rules = [...rulebook.rules.values()].filter(({ enabled }) => enabled);
  return new Set(
    rules.map(({ type, pattern }) => (type === "user" ? hashOf(pattern) : type === "sender" && pattern)),
  );
}

/**
 * @param {HiddenLine[]} lines
 * @returns {Offer[]}
 */
function offersFor(lines) {
  const known = lines.filter(({ sender, reason }) => reason && sender);
  const byHash = Map.groupBy(known, ({ kind, sender = "" }) =>
    kind === "danmaku" ? sender : hashOf(sender),
  );
  const settled = hashesWithRules();
  return [...byHash]
    .filter(([hash, theirs]) => theirs.length >= FEWEST_LINES && !settled.has(hash))
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([hash, theirs]) => {
      const withUid = theirs.find(({ kind }) => kind !== "danmaku");
      return {
        type: withUid ? "user" : "sender",
        pattern: withUid?.sender ?? hash,
        name: withUid?.name ?? "",
        count: theirs.length,
        examples: [...new Set(theirs.map(({ text }) => text))].slice(0, EXAMPLES),
      };
    });
}

/** @param {Offer} offer */
function row({ type, pattern, name, count, examples }) {
  const shownName = name || say("labelled", say(`type_${type}`), pattern);
  const block = () =>
    addRule(
      { action: "block", type, pattern, note: name, surfaces: SURFACES, enabled: true, origin: "typed" },
      say("senderBlocked", shownName),
    );
  const about = make(
    "div",
    { className: "grow" },
    make("p", { className: "text" }, shownName),
    make("p", { className: "examples" }, ...examples.map((text) => make("span", { title: text }, text))),
  );
  const blockButton = Object.assign(button(say("blockSender"), block), { ariaDescription: shownName });
  return make("li", {}, about, make("span", { className: "quiet" }, say("linesHidden", count)), blockButton);
}

const panel = find("#senders", HTMLElement);
const list = new PagedList(find(".list", HTMLElement, panel), row);

/** @param {HiddenLine[]} lines */
export function offerSenders(lines) {
  const offers = offersFor(lines);
  panel.hidden = offers.length === 0;
  setText(find("summary", HTMLElement, panel), say("senders", offers.length));
  list.show(offers);
}
