// One click further in: a level for each category on each surface, and the account level that comments need.

import { levelsInForce } from "../../shared/policy.js";
import { categoryName, hasLevels, inOrder, levelName, surfacesOf } from "../categories.js";
import { SURFACES } from "../daemon.js";
import { find, make, say, setText } from "../dom.js";
import { idsOf } from "./exceptions.js";

/** @import { Kind, Override, Settings } from "../../shared/messages.js" */

const ACCOUNT_LEVELS = [1, 2, 3, 4, 5, 6];

export class SurfaceLevels {
  #changeSettings;
  #panel = find("#surface-levels", HTMLElement);
  #authorLevel = find("#author-level", HTMLSelectElement);
  /** @type {{category: string, kind: Kind, select: HTMLSelectElement}[]} */
  #cells = [];
  #drawn = "";

  /** @param {(changes: Partial<Settings>) => unknown} changeSettings */
  constructor(changeSettings) {
    this.#changeSettings = changeSettings;
    this.#authorLevel.append(
      new Option(say("authorLevel_any"), "0"),
      ...ACCOUNT_LEVELS.map((level) => new Option(say("authorLevel_below", level), `${level}`)),
    );
    this.#authorLevel.onchange = () => changeSettings({ min_author_level: Number(this.#authorLevel.value) });

    const opener = find("#open-surfaces", HTMLButtonElement);
    opener.onclick = () => this.open();
    find("#close-surfaces", HTMLButtonElement).onclick = () => {
      this.#panel.hidden = true;
      opener.focus();
    };
  }

  open() {
    this.#panel.hidden = false;
    find("#close-surfaces", HTMLButtonElement).focus();
  }

  /**
   * @param {Settings} settings
   * @param {Override[]} scopes The page's uploader and series.
   * @param {string[]} off The categories whose models failed.
   */
  show(settings, scopes, off) {
    const categories = inOrder(Object.keys(settings.levels));
    if (categories.join() !== this.#drawn) {
      this.#cells = [];
      const rows = categories.map((category) => this.#newRow(category));
      find("tbody", HTMLElement, this.#panel).replaceChildren(...rows);
    }
    this.#drawn = categories.join();

    for (const { category, kind, select } of this.#cells) {
      const general = off.includes(category) ? 0 : (settings.levels[category] ?? 0);
      const own = general > 0 ? settings.surfaces?.[kind]?.[category] : undefined;
      setText(find("option", HTMLOptionElement, select), say("asGeneral", levelName(category, general)));
      // A category that is only on or off may be on at any level.
      choose(select, `${own && !hasLevels(category) ? 2 : (own ?? "")}`);
      select.disabled = general === 0;
      select.title = general === 0 ? say("switchOnFirst", categoryName(category)) : "";
      select.classList.toggle("changed", own !== undefined);
    }

    choose(this.#authorLevel, `${settings.min_author_level ?? 0}`);
    const isIdle = settings.min_author_level && !levelsInForce(settings, idsOf(scopes), "comment").rule;
    const hint = find("#author-level-hint", HTMLElement);
    setText(hint, say(isIdle ? "authorLevel_idle" : "authorLevel_hint", categoryName("rule")));
    hint.classList.toggle("warning", Boolean(isIdle));

    const isOverruled = scopes.some(({ levels }) => Object.keys(levels).length > 0);
    const note = find("#surfaces-hint", HTMLElement);
    setText(note, say(isOverruled ? "surfaces_overruled" : "surfaces_hint"));
    note.classList.toggle("warning", isOverruled);
  }

  /** @param {string} category */
  #newRow(category) {
    const cells = SURFACES.map((kind) =>
      make("td", {}, surfacesOf(category).includes(kind) ? this.#newSelect(category, kind) : "–"),
    );
    return make("tr", {}, make("th", { scope: "row" }, categoryName(category)), ...cells);
  }

  /**
   * @param {string} category
   * @param {Kind} kind
   */
  #newSelect(category, kind) {
    const levels = hasLevels(category) ? [0, 1, 2, 3] : [0, 2];
    const select = make(
      "select",
      { className: "field", ariaLabel: say("labelled", categoryName(category), say(`surface_${kind}`)) },
      new Option("", ""),
      ...levels.map((level) => new Option(levelName(category, level), `${level}`)),
    );
    select.onchange = () => {
      // Null removes the surface's own level.
      const level = /** @type {number} */ (select.value === "" ? null : Number(select.value));
      this.#changeSettings({ surfaces: { [kind]: { [category]: level } } });
    };
    this.#cells.push({ category, kind, select });
    return select;
  }
}

/**
 * Setting even the same value would move the highlight in an open list.
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
function choose(select, value) {
  if (select.value !== value) select.value = value;
}
