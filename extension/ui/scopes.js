// The levels that an uploader or a series has of its own.

/**
 * @param {Settings} settings
 * @param {PageReport | null} report
 * @returns {Override[]} The page's uploader and series, weaker first. Their `levels` may be empty.
 */
export function scopesOf({ overrides = [] }, report) {
  return /** @type {const} */ (["uploader", "series"]).flatMap((scope) => {
    const named = report?.[scope];
    if (!named) return [];
    const saved = overrides.find((override) => override.scope === scope && override.id === named.id);
    return { scope, id: named.id, name: named.name || (saved?.name ?? ""), levels: saved?.levels ?? {} };
  });
}

/**
 * @param {Settings} settings
 * @param {Override[]} scopes
 * @returns {Settings["levels"]}
 */
export function levelsWith(settings, scopes) {
  return Object.assign({}, settings.levels, ...scopes.map(({ levels }) => levels));
}
