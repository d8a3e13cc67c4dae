// The categories' names and order.

import { rank } from "../shared/category-order.js";
import { SURFACES } from "./daemon.js";
import { say } from "./dom.js";

/** @import { Kind } from "../shared/messages.js" */

export const BALANCED = 2;
/** @type {Record<string, Kind[]>} Those that are about a screen or a stream, which comments are not. */
const SURFACES_OF = {
  flood: ["danmaku", "live"],
  cover: ["danmaku"],
  repeat: ["danmaku", "live"],
  density: ["danmaku", "live"],
};

/** @param {Iterable<string>} categories */
export const inOrder = (categories) => [...categories].sort((a, b) => rank(a) - rank(b));

/** @param {string} category */
export const categoryName = (category) => say(`category_${category}`) || category;

/**
 * A rule matches or does not, so its category is only on or off.
 * @param {string} category
 */
export const hasLevels = (category) => category !== "rule";

/**
 * @param {string} category
 * @returns {Kind[]}
 */
export const surfacesOf = (category) => SURFACES_OF[category] ?? SURFACES;

/**
 * @param {string} category
 * @param {number} level
 */
export function levelName(category, level) {
  if (level === 0) return say("off");
  return hasLevels(category) ? say(`level${level}`) : say("on");
}
