// One row for each category that the daemon lists: a switch, a level and this page's count.

import { BALANCED, categoryName, hasLevels, inOrder } from "../ui/categories.js";
import { find, say, setText, translate } from "../ui/dom.js";

/** @typedef {(category: string, level: number) => void} OnLevel */

class Row {
  #category;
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
    this.#count = find(".count", HTMLElement, row);
    this.#switch = find(".switch", HTMLInputElement, row);
    this.#switch.ariaLabel = name;
    this.#switch.onchange = () => onLevel(category, this.#switch.checked ? this.#lastLevel() : 0);
    this.#radios = [...levels.querySelectorAll("input")];
    for (const radio of this.#radios) {
      radio.name = category;
      radio.title = say(`level${radio.value}_hint`);
      radio.onchange = () => onLevel(category, Number(radio.value));
    }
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

  /** @param {number} count */
  showCount(count) {
    setText(this.#count, count > 0 ? count.toLocaleString() : "");
  }

  #lastLevel() {
    return Number(localStorage.getItem(`level:${this.#category}`) ?? BALANCED);
  }
}

export class CategoryList {
  #onLevel;
  /** @type {Map<string, Row>} */
  #rows = new Map();

  /** @param {OnLevel} onLevel */
  constructor(onLevel) {
    this.#onLevel = onLevel;
  }

  /**
   * @param {Settings["levels"]} levels
   * @param {Settings["levels"]} own Those among them that an uploader or a series has of its own.
   */
  showLevels(levels, own) {
    const categories = inOrder(Object.keys(levels));
    if (categories.join() !== [...this.#rows.keys()].join()) {
      this.#rows = new Map(categories.map((category) => [category, new Row(category, this.#onLevel)]));
      find("#categories", HTMLElement).replaceChildren(...[...this.#rows.values()].map((row) => row.element));
    }
    for (const [category, row] of this.#rows) row.showLevel(levels[category] ?? 0, category in own);
  }

  /** @param {PageReport["hidden"]} hidden */
  showCounts(hidden) {
    for (const [category, row] of this.#rows) row.showCount(hidden[category] ?? 0);
  }
}
