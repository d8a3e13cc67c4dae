// The categories' names and order.

import { say } from "./dom.js";

// The daemon's order is not fixed. Categories that are missing here come last.
const ORDER = [
  "abuse",
  "quarrel",
  "lewd",
  "ad",
  "junk",
  "spoiler",
  "acrostic",
  "negativity",
  "flood",
  "cover",
  "rule",
];

export const BALANCED = 2;

/** @param {string} category */
const rank = (category) => (ORDER.includes(category) ? ORDER.indexOf(category) : ORDER.length);

/** @param {Iterable<string>} categories */
export const inOrder = (categories) => [...categories].sort((a, b) => rank(a) - rank(b));

/** @param {string} category */
export const categoryName = (category) => say(`category_${category}`) || category;

/**
 * A rule matches or does not, so its category is only on or off.
 * @param {string} category
 */
export const hasLevels = (category) => category !== "rule";
