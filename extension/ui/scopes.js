// The levels that an uploader or a series has of its own.

import { overrideFor } from "../shared/policy.js";

/** @import { Override, PageReport, Settings } from "../shared/messages.js" */

/**
 * @param {Settings} settings
 * @param {PageReport | null} report
 * @returns {Override[]} The page's uploader and series, weaker first. Their `levels` may be empty.
 */
export function scopesOf(settings, report) {
  return /** @type {const} */ (["uploader", "series"]).flatMap((scope) => {
    const named = report?.[scope];
    if (!named) return [];
    const saved = overrideFor(settings, scope, named.id);
    return { scope, id: named.id, name: named.name || (saved?.name ?? ""), levels: saved?.levels ?? {} };
  });
}
