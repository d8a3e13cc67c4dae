// Offers the senders of two or more hidden lines for blocking.

import { button, find, make, say, setText } from "../dom.js";
import { blockSender } from "./line-actions.js";
import { PagedList } from "./paged-list.js";
import { personOf, senderOf } from "./people.js";
import { exampleChips } from "./reach.js";
import { savedRules } from "./saved-rules.js";

/** @import { HiddenLine } from "../../shared/messages.js" */

/** @typedef {{line: HiddenLine, count: number, examples: string[]}} Offer */

const FEWEST_LINES = 2;
const EXAMPLES = 3;
// These say nothing against a sender.
const BLAMELESS = ["repeat", "density", "author_level"];

/**
 * @param {HiddenLine[]} lines
 * @returns {Offer[]}
 */
function offersFor(lines) {
  const blamed = lines.filter(({ findings }) => findings.some(({ source }) => !BLAMELESS.includes(source)));
  const settled = new Set([...savedRules.rules.values()].filter(({ enabled }) => enabled).map(personOf));
  return [...Map.groupBy(blamed, senderOf)]
    .filter(([person, theirs]) => person && theirs.length >= FEWEST_LINES && !settled.has(person))
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([, theirs]) => ({
      // One with a uid and a name, if there is one.
      line: /** @type {HiddenLine} */ (theirs.find(({ kind }) => kind !== "danmaku") ?? theirs[0]),
      count: theirs.length,
      examples: [...new Set(theirs.map(({ text }) => text))].slice(0, EXAMPLES),
    }));
}

/** @param {Offer} offer */
function row({ line, count, examples }) {
  const { kind, name, sender = "" } = line;
  const shownName = name || say("labelled", say(kind === "danmaku" ? "type_sender" : "type_user"), sender);
  const about = make(
    "div",
    { className: "grow" },
    make("p", { className: "text" }, shownName),
    exampleChips(examples),
  );
  const block = button(say("blockSender"), () => blockSender(line));
  block.ariaDescription = shownName;
  return make("li", {}, about, make("span", { className: "quiet" }, say("linesHidden", count)), block);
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
