// Where the open page does not follow a level that the popup shows.

import { levelsInForce } from "../../shared/policy.js";
import { surfacesOf } from "../categories.js";

/** @import { Kind, Override } from "../../shared/messages.js" */
/** @import { PolicySettings } from "../../shared/policy.js" */

/**
 * @typedef {object} Exception
 * @property {Override["scope"] | Kind} source Whose level is in force instead.
 * @property {number} level
 */

/** @param {Override[]} scopes */
export const idsOf = (scopes) => Object.fromEntries(scopes.map(({ scope, id }) => [scope, id]));

/**
 * @param {PolicySettings} settings
 * @param {Override[]} scopes The page's uploader and series, weaker first.
 * @param {number} depth How many of them count in the level that is shown.
 * @param {string} category
 * @returns {Exception[]} One stronger scope, or some surfaces.
 */
export function exceptionsTo(settings, scopes, depth, category) {
  const shown = levelsInForce(settings, idsOf(scopes.slice(0, depth)))[category];
  const strongest = scopes.findLast(({ levels }) => category in levels);
  const differing = surfacesOf(category)
    .map((kind) => ({ source: kind, level: levelsInForce(settings, idsOf(scopes), kind)[category] ?? 0 }))
    .filter(({ level }) => level !== shown);
  if (!strongest) return differing;
  return differing.slice(0, 1).map(({ level }) => ({ source: strongest.scope, level }));
}
