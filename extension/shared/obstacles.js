// Words for why a rule that was just made does not act on its line, and for the button that puts it right.

/** @import { Kind, Settings } from "./messages.js" */

/**
 * @typedef {object} Obstacle As the daemon names it.
 * @property {"paused" | "rules_off" | "allowed" | "own" | "no_match"} reason
 * @property {"general" | "surface" | "uploader" | "series"} [scope] Where "My rules" is off.
 * @property {Kind} [kind] That surface.
 * @property {string} [name] That uploader's or series'.
 * @property {Partial<Settings>} [fix] The change of settings that removes it.
 * @property {{id: number, type?: string, pattern?: string, person?: string}} [rule] The allow rule.
 *
 * @typedef {{applies: boolean, obstacles: Obstacle[]}} Effect
 */

/** @type {(name: string, ...words: string[]) => string} */
const say = (name, ...words) => chrome.i18n.getMessage(name, words);

/** @param {Obstacle} obstacle */
function whereRulesAreOff({ scope, kind, name }) {
  if (scope === "surface") return say("obstacle_offOn", say(`surface_${kind}`));
  if (scope === "general") return say("obstacle_off");
  return say("obstacle_offFor", name || say(`this_${scope}`));
}

/** @param {Obstacle} obstacle */
function sentence(obstacle) {
  const { reason, rule } = obstacle;
  if (reason === "paused") return say("obstacle_paused");
  if (reason === "rules_off") return whereRulesAreOff(obstacle);
  if (reason === "own") return say("obstacle_own");
  if (reason !== "allowed") return say("obstacle_noMatch");
  const characters = [...(rule?.person || rule?.pattern || "")];
  const name = characters.length > 30 ? `${characters.slice(0, 30).join("")}…` : characters.join("");
  return name ? say("obstacle_allowedBy", name) : say("obstacle_allowed");
}

/** @param {Obstacle[]} obstacles */
export function describeObstacles(obstacles) {
  return obstacles.map(sentence).join(say("language") === "en" ? " " : "");
}

/**
 * @param {Obstacle[]} obstacles
 * @returns {string} Empty if some obstacle cannot be removed. Otherwise the button applies each `fix`, and
 *   switches off each `rule`.
 */
export function fixLabel(obstacles) {
  const [first] = obstacles;
  if (!first || !obstacles.every(({ fix, rule }) => fix || rule)) return "";
  if (obstacles.some(({ reason }) => reason !== first.reason)) return say("fix_all");
  if (first.reason === "allowed") return say("fix_allowed");
  return say(first.reason === "paused" ? "fix_paused" : "fix_off");
}

/**
 * @param {Effect} effect
 * @param {string} done What to say if nothing is in the way.
 */
export function describeEffect({ applies, obstacles }, done) {
  return applies ? done : say("obstacle_saved", describeObstacles(obstacles));
}
