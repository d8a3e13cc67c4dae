// Turns findings into "hidden" or "shown": the counterpart of localguard/core/policy.py, and the only such
// place in the extension. Both answer the cases in tests/core/policy_cases.json alike.

import { rank } from "./category-order.js";

/** @import { Finding, Kind, Levels, Override, Settings, Verdict } from "./messages.js" */

/**
 * @typedef {{uploader?: string | null, series?: string | null}} Scope Whose levels count, by id.
 * @typedef {Pick<Settings, "enabled" | "levels" | "surfaces" | "overrides">} PolicySettings
 */

/**
 * @param {PolicySettings} settings
 * @param {Override["scope"]} scope
 * @param {string | null | undefined} id
 */
export function overrideFor({ overrides = [] }, scope, id) {
  return overrides.find((override) => override.scope === scope && override.id === id);
}

/**
 * The general levels, then the surface's, then the uploader's, then the series'.
 * @param {PolicySettings} settings
 * @param {Scope} scope
 * @param {Kind} [kind]
 * @returns {Levels}
 */
export function levelsInForce(settings, { uploader, series }, kind) {
  const ofSurface = Object.entries((kind && settings.surfaces?.[kind]) ?? {});
  return {
    ...settings.levels,
    // A category's switch turns it off on every surface.
    ...Object.fromEntries(ofSurface.filter(([category]) => settings.levels[category])),
    ...overrideFor(settings, "uploader", uploader)?.levels,
    ...overrideFor(settings, "series", series)?.levels,
  };
}

/**
 * A copy that another line stands for is not hidden in the viewer's eyes, and is counted apart.
 * @param {Finding[]} reasons
 */
export function isMerged(reasons) {
  return reasons.length > 0 && reasons.every(({ category }) => category === "repeat");
}

/** The settings as they apply on one page. */
export class Policy {
  #settings;
  #scope;
  /** @type {Partial<Record<Kind, Levels>>} */
  #levels = {};

  /**
   * @param {PolicySettings} settings
   * @param {Scope} [scope]
   */
  constructor(settings, scope = {}) {
    this.#settings = settings;
    this.#scope = scope;
  }

  /**
   * @param {Kind} kind
   * @returns {Levels} None while paused.
   */
  levelsOn(kind) {
    if (!this.#settings.enabled) return {};
    return (this.#levels[kind] ??= levelsInForce(this.#settings, this.#scope, kind));
  }

  /**
   * @param {Pick<Verdict, "findings" | "own" | "allowed_by"> | undefined} verdict
   * @param {Kind} kind
   * @returns {Finding[]} Those that hide the line, the surest first. None if it is shown.
   */
  reasons(verdict, kind) {
    if (!verdict || verdict.own || typeof verdict.allowed_by === "number") return [];
    const levels = this.levelsOn(kind);
    const applying = verdict.findings.filter(({ category, level }) => (levels[category] ?? 0) >= level);
    return applying.sort((a, b) => a.level - b.level || rank(a.category) - rank(b.category));
  }
}
