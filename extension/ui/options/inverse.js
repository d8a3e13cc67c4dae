// What takes back a change of settings.

import { overrideFor } from "../../shared/policy.js";

/** @import { Kind, Settings } from "../../shared/messages.js" */

/**
 * @param {object} changed
 * @param {(key: string) => unknown} earlier
 */
const mapKeys = (changed, earlier) =>
  Object.fromEntries(Object.keys(changed).map((key) => [key, earlier(key)]));

/**
 * Names only what `changes` names, which leaves alone what the popup changes meanwhile.
 * @param {Settings} before
 * @param {Partial<Settings>} changes
 * @returns {Partial<Settings>}
 */
export function inverseOf(before, changes) {
  const { levels = {}, surfaces = {}, overrides = [] } = changes;
  /** @type {Record<string, unknown>} */
  const earlier = {
    ...before,
    levels: mapKeys(levels, (category) => before.levels[category]),
    surfaces: mapKeys(surfaces, (name) => {
      const kind = /** @type {Kind} */ (name);
      return mapKeys(surfaces[kind] ?? {}, (category) => before.surfaces?.[kind]?.[category] ?? null);
    }),
    overrides: overrides.map((each) => overrideFor(before, each.scope, each.id) ?? { ...each, levels: {} }),
  };
  return mapKeys(changes, (field) => earlier[field]);
}
