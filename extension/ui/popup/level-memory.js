// The level that each switch returns to. The general switch, an uploader's and a series' each have their own.

import { BALANCED } from "../categories.js";

/** @import { Override } from "../../shared/messages.js" */

/** @typedef {Pick<Override, "scope" | "id"> | undefined} Owner */

/**
 * @param {string} category
 * @param {Owner} [owner]
 */
const keyOf = (category, owner) => ["level", category, ...(owner ? [owner.scope, owner.id] : [])].join(":");

export class LevelMemory {
  #storage;

  /** @param {Pick<Storage, "getItem" | "setItem">} storage */
  constructor(storage) {
    this.#storage = storage;
  }

  /**
   * @param {string} category
   * @param {number} level
   * @param {Owner} [owner]
   */
  remember(category, level, owner) {
    if (level > 0) this.#storage.setItem(keyOf(category, owner), `${level}`);
  }

  /**
   * @param {string} category
   * @param {Owner} [owner]
   */
  recall(category, owner) {
    const stored = this.#storage.getItem(keyOf(category, owner)) ?? this.#storage.getItem(keyOf(category));
    return Number(stored ?? BALANCED);
  }
}
