// Shows what a finding carries: the marked words, the rule, a hidden message, an opinion.

import { make, say } from "./dom.js";

/** @import { Finding, Opinion, Span } from "../shared/messages.js" */

/**
 * @param {string} text
 * @param {Finding[]} findings
 * @returns {(Node | string)[]}
 */
export function markedText(text, findings) {
  // Spans count code points, and may overlap.
  const characters = [...text];
  const marked = characters.map(() => false);
  for (const [start, end] of findings.flatMap(({ spans }) => spans ?? [])) marked.fill(true, start, end);

  const pieces = [];
  for (let start = 0, end = 1; end <= characters.length; end++) {
    if (marked[end] === marked[start]) continue;
    const piece = characters.slice(start, end).join("");
    pieces.push(marked[start] ? make("mark", {}, piece) : piece);
    start = end;
  }
  return pieces;
}

/** @param {import("./daemon.js").Draft} rule */
export function ruleName({ type, pattern, note }) {
  const isPerson = type === "sender" || type === "user";
  return say("labelled", say(`type_${type}`), isPerson && note ? note : pattern);
}

/**
 * @param {string} text
 * @param {Opinion} opinion
 */
function opinionInWords(text, { holder, target, expression }) {
  const words = (/** @type {Span} */ span) => [...text].slice(...span).join("");
  const said = say(target ? "opinion" : "opinion_noTarget", words(expression), target ? words(target) : "");
  return holder ? say("opinion_heldBy", said, words(holder)) : said;
}

/**
 * @param {string} text
 * @param {Finding} finding
 * @param {Map<number, import("./daemon.js").Rule>} rules
 * @returns {string} Empty if the category says it all.
 */
export function findingDetail(text, { message, opinion, rule }, rules) {
  const known = rules.get(Number(rule));
  const details = [
    message && say("hiddenMessage", message),
    opinion && opinionInWords(text, opinion),
    known && ruleName(known),
  ];
  return details.filter(Boolean).join(" · ");
}
