// One row for each category that the daemon lists: a switch, a level and this page's count.

import { BALANCED, categoryName, hasLevels, inOrder } from "../categories.js";
import { button, find, say, setText, translate } from "../dom.js";

/** @typedef {(category: string, level: number) => unknown} OnLevel */

class Row {
  #category;
  #onLevel;
  #switch;
  #radios;
  #count;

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
    find(".hint", HTMLElement, row).textContent = say(`hint_${category}`);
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
      radio.title = say(`level${radio.value}_hint`);
      radio.onchange = () => onLevel(category, Number(radio.value));
    }
  }

  /** @param {boolean} isOn */
  flip(isOn) {
    return this.#onLevel(this.#category, isOn ? this.#lastLevel() : 0);
  }

  /**
   * @param {number} level
   * @param {boolean} isOwn Set for this uploader or series alone.
   */
  showLevel(level, isOwn) {
    find(".own", HTMLElement, this.element).hidden = !isOwn;
    if (level > 0) localStorage.setItem(`level:${this.#category}`, `${level}`);
    this.#switch.checked = level > 0;
    for (const radio of this.#radios) radio.checked = Number(radio.value) === level;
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

  #lastLevel() {
    return Number(localStorage.getItem(`level:${this.#category}`) ?? BALANCED);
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
   * @param {boolean} isOwn
   * @param {number} [nameCount]
   */
  showLevel(level, isOwn, nameCount = 0) {
    [this.#level, this.#nameCount] = [level, nameCount];
    const hasNames = nameCount > 0;
    super.showLevel(hasNames ? level : 0, isOwn);
    setText(this.#manage, say("namesProtected", nameCount));
    find("p.hint", HTMLElement, this.element).hidden = this.#add.hidden = hasNames;
    find(".segments", HTMLElement, this.element).hidden = this.#manage.hidden = !hasNames;
  }
}

export class CategoryList {
  #onLevel;
  #openNames;
  /** @type {Map<string, Row | NamesRow>} */
  #rows = new Map();

  /**
   * @param {OnLevel} onLevel
   * @param {() => unknown} openNames
   */
  constructor(onLevel, openNames) {
    this.#onLevel = onLevel;
    this.#openNames = openNames;
  }

  /**
   * @param {Settings["levels"]} levels
   * @param {Settings["levels"]} own Those among them that an uploader or a series has of its own.
   * @param {string[]} off The categories whose models failed.
   * @param {number} [nameCount]
   */
  showLevels(levels, own, off, nameCount) {
    const categories = inOrder(Object.keys(levels));
    if (categories.join() !== [...this.#rows.keys()].join()) {
      this.#rows = new Map(categories.map((category) => [category, this.#newRow(category)]));
      find("#categories", HTMLElement).replaceChildren(...[...this.#rows.values()].map((row) => row.element));
    }
    for (const [category, row] of this.#rows) {
      row.showLevel(levels[category] ?? 0, category in own, nameCount);
      row.showOff(off.includes(category));
    }
  }

  /** @param {PageReport["hidden"]} hidden */
  showCounts(hidden) {
    for (const [category, row] of this.#rows) row.showCount(hidden[category] ?? 0);
  }

  /** @param {string} category */
  #newRow(category) {
    if (category === "negativity") return new NamesRow(this.#onLevel, this.#openNames);
    return new Row(category, this.#onLevel);
  }
}
