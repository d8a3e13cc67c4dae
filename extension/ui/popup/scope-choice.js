// Whose levels the popup shows and changes: the general ones, or this uploader's or series'.

import { levelsInForce } from "../../shared/policy.js";
import { find, make, say } from "../dom.js";
import { scopesOf } from "../scopes.js";
import { exceptionsTo, idsOf } from "./exceptions.js";

/** @import { Levels, Override, PageReport, Settings } from "../../shared/messages.js" */

/**
 * @typedef {object} ShownLevels
 * @property {Levels} levels
 * @property {Override | undefined} override Whose they are, unless they are the general ones.
 * @property {(category: string) => import("./exceptions.js").Exception[]} exceptions
 */

/** @param {Override} scope */
const hasOwn = ({ levels }) => Object.keys(levels).length > 0;

export class ScopeChoice {
  #onChoice;
  #changeSettings;
  /** @type {Override[]} */
  #scopes = [];
  /** @type {number} How many of the scopes count. With none, the general levels are shown. */
  #depth = 0;
  #drawn = "";

  /**
   * @param {() => void} onChoice
   * @param {(changes: Partial<Settings>) => unknown} changeSettings
   */
  constructor(onChoice, changeSettings) {
    this.#onChoice = onChoice;
    this.#changeSettings = changeSettings;
    find("#reset-scope", HTMLButtonElement).onclick = () => {
      if (this.#chosen) changeSettings({ overrides: [{ ...this.#chosen, levels: {} }] });
      find("#scopes :checked", HTMLElement).focus();
    };
  }

  get #chosen() {
    return this.#scopes[this.#depth - 1];
  }

  /**
   * @param {Settings} settings
   * @param {PageReport | null} report
   * @returns {ShownLevels}
   */
  show(settings, report) {
    this.#scopes = scopesOf(settings, report);
    const names = JSON.stringify(this.#scopes.map(({ id, name }) => [id, name]));
    if (names !== this.#drawn) this.#draw();
    this.#drawn = names;
    find("#reset-scope", HTMLButtonElement).disabled = !this.#chosen || !hasOwn(this.#chosen);
    return {
      levels: levelsInForce(settings, idsOf(this.#scopes.slice(0, this.#depth))),
      override: this.#chosen,
      exceptions: (category) => exceptionsTo(settings, this.#scopes, this.#depth, category),
    };
  }

  /** @param {Override["scope"]} scope */
  choose(scope) {
    const radio = find(`#scopes [value=${scope}]`, HTMLInputElement);
    radio.click();
    radio.focus();
  }

  /**
   * @param {string} category
   * @param {number} level
   */
  setLevel(category, level) {
    const chosen = this.#chosen;
    if (!chosen) return this.#changeSettings({ levels: { [category]: level } });
    // Kept here too, because the next click may come before the daemon's answer.
    chosen.levels[category] = level;
    return this.#changeSettings({ overrides: [chosen] });
  }

  #draw() {
    // It opens on the levels that are in force.
    this.#depth = this.#scopes.findLastIndex(hasOwn) + 1;
    const choices = [undefined, ...this.#scopes].map((each, depth) => {
      const short = each ? say(`this_${each.scope}`) : say("scope_all");
      const full = each?.name ? say("labelled", say(`scope_${each.scope}`), each.name) : short;
      const radio = make("input", { type: "radio", name: "scope", title: full, ariaLabel: full });
      radio.value = each?.scope ?? "all";
      radio.checked = depth === this.#depth;
      radio.onchange = () => {
        this.#depth = depth;
        this.#onChoice();
      };
      // Two names do not fit side by side.
      return make("label", {}, radio, make("span", {}, this.#scopes.length > 1 ? short : full));
    });
    find("#scopes .segments", HTMLElement).replaceChildren(...choices);
  }
}
