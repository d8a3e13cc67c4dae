// One row for each category that the daemon lists: a switch, a level and this page's count.

import { categoryName, hasLevels, inOrder, levelName } from "../categories.js";
import { button, find, say, setText, translate } from "../dom.js";
import { LevelMemory } from "./level-memory.js";

/** @import { Override, PageReport, Settings } from "../../shared/messages.js" */
/** @import { Exception } from "./exceptions.js" */
/** @import { ShownLevels } from "./scope-choice.js" */

/** @typedef {(category: string, level: number) => unknown} OnLevel */

// Their levels differ in what they do, not in how sure they are, so each has words of its own.
const EXPLAINED_BY_LEVEL = ["repeat", "density"];
const memory = new LevelMemory(localStorage);

class Row {
  #category;
  #onLevel;
  #switch;
  #radios;
  #count;
  #level = 0;
  /** @type {Override | undefined} Whose level is shown, unless it is the general one. */
  #override;

  /**
   * @param {string} category
   * @param {OnLevel} onLevel
   */
  constructor(category, onLevel) {
    const template = find("#category-row", HTMLTemplateElement).content;
    const row = document.importNode(find("li", HTMLLIElement, template), true);
    const name = categoryName(category);
    translate(row);
    row.dataset.category = category;
    find(".name", HTMLElement, row).textContent = name;
    const levels = find(".segments", HTMLElement, row);
    levels.hidden = !hasLevels(category);
    levels.ariaLabel = say("levelOf", name);

    this.element = row;
    this.#category = category;
    this.#onLevel = onLevel;
    this.#count = find(".count", HTMLElement, row);
    this.#switch = find(".switch", HTMLInputElement, row);
    this.#switch.ariaLabel = name;
    this.#switch.onchange = () => this.flip(this.#switch.checked);
    this.#radios = [...levels.querySelectorAll("input")];
    for (const radio of this.#radios) {
      radio.name = category;
      radio.title = this.#explain(Number(radio.value)) || say(`level${radio.value}_hint`);
      radio.onchange = () => onLevel(category, (this.#level = Number(radio.value)));
    }
  }

  /** @param {number} level */
  #explain(level) {
    const hasWords = level > 0 && EXPLAINED_BY_LEVEL.includes(this.#category);
    return hasWords ? say(`hint_${this.#category}${level}`) : "";
  }

  /** @param {boolean} isOn */
  flip(isOn) {
    if (!isOn) memory.remember(this.#category, this.#level, this.#override);
    this.#level = isOn ? memory.recall(this.#category, this.#override) : 0;
    return this.#onLevel(this.#category, this.#level);
  }

  /**
   * @param {number} level
   * @param {Override | undefined} override
   */
  showLevel(level, override) {
    [this.#level, this.#override] = [level, override];
    setText(find("p.hint", HTMLElement, this.element), this.#explain(level) || say(`hint_${this.#category}`));
    find(".own", HTMLElement, this.element).hidden = override?.levels[this.#category] === undefined;
    this.#switch.checked = level > 0;
    for (const radio of this.#radios) radio.checked = Number(radio.value) === level;
  }

  /**
   * Takes the description's place, and leads to the level that is in force.
   * @param {Exception[]} exceptions
   * @param {(source: Exception["source"]) => unknown} open
   */
  showExceptions(exceptions, open) {
    const note = find(".exception", HTMLButtonElement, this.element);
    const [first] = exceptions;
    note.hidden = !first;
    if (!first) return;
    const parts = exceptions.map(({ source, level }) =>
      say(`exception_${source}`, levelName(this.#category, level)),
    );
    setText(note, (note.title = parts.join(" · ")));
    note.onclick = () => open(first.source);
  }

  /** @param {boolean} isOff Its model failed. The viewer's level is kept for when it works again. */
  showOff(isOff) {
    this.element.toggleAttribute("data-off", isOff);
    this.#switch.disabled = isOff;
    if (isOff) this.#switch.checked = false;
  }

  /** @param {number} count */
  showCount(count) {
    setText(this.#count, count > 0 ? count.toLocaleString() : "");
  }
}

/** Without a name to protect, `negativity` hides nothing. It then shows as off, and leads to the names. */
class NamesRow extends Row {
  #openNames;
  #add = button(say("addNames"), () => this.flip(true), "link");
  #manage;
  #level = 0;
  #nameCount = 0;

  /**
   * @param {OnLevel} onLevel
   * @param {() => unknown} openNames
   */
  constructor(onLevel, openNames) {
    super("negativity", onLevel);
    this.#openNames = openNames;
    this.#manage = button("", openNames, "hint link");
    find(".hint", HTMLElement, this.element).after(this.#manage);
    find(".segments", HTMLElement, this.element).after(this.#add);
  }

  /** @param {boolean} isOn */
  async flip(isOn) {
    if (this.#nameCount > 0) return super.flip(isOn);
    // The level first: the popup closes as soon as another tab opens.
    if (this.#level === 0) await super.flip(true);
    return this.#openNames();
  }

  /**
   * @param {number} level
   * @param {Override | undefined} override
   * @param {number} [nameCount]
   */
  showLevel(level, override, nameCount = 0) {
    [this.#level, this.#nameCount] = [level, nameCount];
    const hasNames = nameCount > 0;
    super.showLevel(hasNames ? level : 0, override);
    setText(this.#manage, say("namesProtected", nameCount));
    find("p.hint", HTMLElement, this.element).hidden = this.#add.hidden = hasNames;
    find(".segments", HTMLElement, this.element).hidden = this.#manage.hidden = !hasNames;
  }
}

export class CategoryList {
  #onLevel;
  #openNames;
  #openException;
  /** @type {Map<string, Row | NamesRow>} */
  #rows = new Map();

  /**
   * @param {OnLevel} onLevel
   * @param {() => unknown} openNames
   * @param {(source: Exception["source"]) => unknown} openException
   */
  constructor(onLevel, openNames, openException) {
    this.#openException = openException;
    this.#onLevel = onLevel;
    this.#openNames = openNames;
  }

  /**
   * @param {ShownLevels} shown
   * @param {Settings} settings
   * @param {string[]} off The categories whose models failed.
   */
  showLevels({ levels, override, exceptions }, settings, off) {
    const categories = inOrder(Object.keys(levels));
    if (categories.join() !== [...this.#rows.keys()].join()) {
      this.#rows = new Map(categories.map((category) => [category, this.#newRow(category)]));
      find("#categories", HTMLElement).replaceChildren(...[...this.#rows.values()].map((row) => row.element));
    }
    for (const [category, row] of this.#rows) {
      memory.remember(category, settings.levels[category] ?? 0);
      row.showLevel(levels[category] ?? 0, override, settings.name_count);
      const isIdle = off.includes(category) || (category === "negativity" && !settings.name_count);
      row.showExceptions(isIdle ? [] : exceptions(category), this.#openException);
      row.showOff(off.includes(category));
    }
  }

  /** @param {PageReport | null} report */
  showCounts(report) {
    /** @type {PageReport["hidden"]} */
    const hidden = { ...report?.hidden, repeat: report?.merged ?? 0 };
    for (const [category, row] of this.#rows) row.showCount(hidden[category] ?? 0);
  }

  /** @param {string} category */
  #newRow(category) {
    if (category === "negativity") return new NamesRow(this.#onLevel, this.#openNames);
    return new Row(category, this.#onLevel);
  }
}
