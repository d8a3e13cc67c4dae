// The categories' names and order.

import { rank } from "../shared/category-order.js";
import { say } from "./dom.js";

export const BALANCED = 2;

/** @param {Iterable<string>} categories */
export const inOrder = (categories) => [...categories].sort((a, b) => rank(a) - rank(b));

/** @param {string} category */
export const categoryName = (category) => say(`category_${category}`) || category;

/**
 * A rule matches or does not, so its category is only on or off.
 * @param {string} category
 */
export const hasLevels = (category) => category !== "rule";
