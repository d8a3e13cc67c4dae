// Shows what a finding carries: the marked words, the rule, a hidden message, an opinion.

import { sourceInWords } from "../shared/sources.js";
import { make, say } from "./dom.js";

/** @import { Finding, Opinion, Span } from "../shared/messages.js" */
/** @import { Draft } from "./daemon.js" */

const SHORT_CHARACTERS = 16;
// The severities from which an insult is called harsh, and vicious.
const [HARSH, VICIOUS] = [0.1, 0.5];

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

/** @param {Draft} rule */
function subjectOf({ type, pattern, note, person }) {
  const isPerson = type === "sender" || type === "user";
  return (isPerson && (person || note)) || pattern;
}

/** @param {Draft} rule */
export const ruleName = (rule) => say("labelled", say(`type_${rule.type}`), subjectOf(rule));

/** @param {Draft} rule */
export function shortName(rule) {
  const characters = [...subjectOf(rule)];
  return characters.slice(0, SHORT_CHARACTERS).join("") + (characters.length > SHORT_CHARACTERS ? "…" : "");
}

/** @param {{findings: Finding[], severity?: number}} line */
export function severityInWords({ findings, severity }) {
  if (severity === undefined || !findings.some(({ category }) => category === "abuse")) return "";
  if (severity >= VICIOUS) return say("severity_vicious");
  return say(severity >= HARSH ? "severity_harsh" : "severity_mild");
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
export function findingDetail(text, finding, rules) {
  const { message, opinion, rule } = finding;
  const known = rules.get(Number(rule));
  const details = [
    message && say("hiddenMessage", message),
    opinion && opinionInWords(text, opinion),
    known && ruleName(known),
    sourceInWords(finding),
  ];
  return details.filter(Boolean).join(" · ");
}
