// Draws a text's opinions as labelled brackets over it, and lists them in words.

import { element, say } from "./dom.js";

/**
 * @typedef {[start: number, end: number]} Span In code points.
 * @typedef {"positive" | "negative" | "neutral"} Polarity
 * @typedef {{holder: Span | null, target: Span | null, expression: Span, polarity: Polarity}} Opinion
 *
 * @typedef {{span: Span, role: string}} Part
 * @typedef {{span: Span, parts: Part[], number: number, polarity: Polarity}} Track Parts that one line joins.
 */

const ROLES = /** @type {const} */ (["holder", "target", "expression"]);
const SIGNS = { positive: "+", negative: "−", neutral: "=" };
// In code points. A piece cannot wrap, so it has to fit a narrow window.
const LONGEST_PIECE = 8;

/** @type {(a: Span, b: Span) => boolean} */
const overlap = (a, b) => a[0] < b[1] && b[0] < a[1];

/**
 * Where the text's graphemes or words begin and end, in code points.
 * @param {string} text
 * @param {"grapheme" | "word"} granularity
 */
function edgesOf(text, granularity) {
  let place = 0;
  const segments = [...new Intl.Segmenter(undefined, { granularity }).segment(text)];
  return [0, ...segments.map(({ segment }) => (place += [...segment].length))];
}

/**
 * Spans grow to whole graphemes, because one emoji can be many code points.
 * @param {Opinion} opinion
 * @param {number[]} graphemes
 * @returns {Part[]}
 */
function partsOf(opinion, graphemes) {
  return ROLES.flatMap((role) => {
    const span = opinion[role];
    if (!span) return [];
    const start = graphemes.findLast((edge) => edge <= span[0]) ?? 0;
    const end = graphemes.find((edge) => edge >= span[1]) ?? start;
    return [{ role, span: [start, end] }];
  });
}

/**
 * Puts each item in the first lane where it overlaps nothing.
 * @template {{span: Span}} Item
 * @param {Item[]} items
 */
function inLanes(items) {
  /** @type {Item[][]} */
  const lanes = [];
  for (const item of items) {
    const free = lanes.find((lane) => !lane.some(({ span }) => overlap(span, item.span)));
    if (free) free.push(item);
    else lanes.push([item]);
  }
  return lanes;
}

/**
 * Cuts at the ends of every part, and otherwise between words, so that the drawing wraps as text does.
 * @param {Part[]} parts
 * @param {number[]} graphemes
 * @param {number[]} words
 * @returns {Span[]}
 */
function piecesOf(parts, graphemes, words) {
  const ends = new Set([...parts.flatMap(({ span }) => span), graphemes.at(-1)]);
  const wordEnds = new Set(words);
  let start = 0;
  return graphemes.slice(1).flatMap((edge) => {
    const length = edge - start;
    const isFull = length >= (wordEnds.has(edge) ? LONGEST_PIECE : 2 * LONGEST_PIECE);
    if (!ends.has(edge) && !isFull) return [];
    start = edge;
    return [[edge - length, edge]];
  });
}

/**
 * What one lane shows over one piece: a stretch of a bracket, the line between two, or nothing.
 * @param {Track[]} lane
 * @param {Span} piece
 */
function cell(lane, piece) {
  const track = lane.find(({ span }) => overlap(span, piece));
  if (!track) return element("span", "lane");
  const part = track.parts.find(({ span }) => overlap(span, piece));
  if (!part) return element("span", `lane link ${track.polarity}`);
  const [isFirst, isLast] = [part.span[0] === piece[0], part.span[1] === piece[1]];
  const name = part.role === "expression" ? polarityName(track.polarity) : say.roles[part.role];
  const bracket = element("span", `lane ${part.role} ${track.polarity}`);
  if (isFirst) bracket.append(element("b", "number", `${track.number}`), name);
  bracket.classList.toggle("first", isFirst);
  bracket.classList.toggle("last", isLast);
  return bracket;
}

/** @param {Polarity} polarity */
const polarityName = (polarity) => `${SIGNS[polarity]} ${say.polarities[polarity]}`;

/**
 * @param {string} text
 * @param {Opinion[]} opinions
 * @returns {HTMLElement[]}
 */
export function drawOpinions(text, opinions) {
  if (opinions.length === 0) return [element("p", "quiet", say.noOpinions)];
  const characters = [...text];
  const graphemes = edgesOf(text, "grapheme");
  const wordsAt = (/** @type {Span} */ span) => characters.slice(...span).join("");
  const numbered = opinions.map((opinion, index) => ({
    number: index + 1,
    polarity: opinion.polarity,
    parts: partsOf(opinion, graphemes),
  }));

  // An opinion whose own parts overlap takes more than one track.
  const tracks = numbered.flatMap((opinion) =>
    inLanes(opinion.parts).map((parts) => {
      const ends = parts.flatMap(({ span }) => span);
      return { ...opinion, parts, span: /** @type {Span} */ ([Math.min(...ends), Math.max(...ends)]) };
    }),
  );
  const lanes = inLanes(tracks);
  const allParts = numbered.flatMap(({ parts }) => parts);
  const pieces = piecesOf(allParts, graphemes, edgesOf(text, "word")).map((piece) => {
    const height = lanes.findLastIndex((lane) => lane.some(({ span }) => overlap(span, piece))) + 1;
    const cells = lanes.slice(0, height).map((lane) => cell(lane, piece));
    return element("span", "piece", element("span", "words", wordsAt(piece)), ...cells);
  });
  // The list says the same in an order that can be read aloud.
  const drawing = Object.assign(element("div", "drawing", ...pieces), { ariaHidden: "true", dir: "auto" });

  const rows = numbered.map(({ number, polarity, parts }) =>
    element(
      "li",
      "",
      element("strong", polarity, element("b", "number", `${number}`), polarityName(polarity)),
      ...parts.map(({ role, span }) =>
        element("span", "", element("small", "", say.roles[role]), " ", element("bdi", "", wordsAt(span))),
      ),
    ),
  );
  return [drawing, element("ol", "", ...rows)];
}
