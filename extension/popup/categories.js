// One row for each category that the daemon lists: a switch, a level and this page's count.

import { find, say, setText, translate } from "./dom.js";

const BALANCED = 2;
// The daemon's order is not fixed. Categories that are missing here come last.
const ORDER = ["abuse", "quarrel", "lewd", "ad", "junk", "spoiler", "flood", "cover"];

/** @param {string} category */
const rank = (category) => (ORDER.includes(category) ? ORDER.indexOf(category) : ORDER.length);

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
    const name = say(`category_${category}`) || category;
    translate(row);
    row.dataset.category = category;
    find(".name", HTMLElement, row).textContent = name;
    find(".hint", HTMLElement, row).textContent = say(`hint_${category}`);
    const levels = find(".levels", HTMLElement, row);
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

  /** @param {number} level */
  showLevel(level) {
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

  /** @param {Settings["levels"]} levels */
  showLevels(levels) {
    const categories = Object.keys(levels).sort((a, b) => rank(a) - rank(b));
    if (categories.join() !== [...this.#rows.keys()].join()) {
      this.#rows = new Map(categories.map((category) => [category, new Row(category, this.#onLevel)]));
      find("#categories", HTMLElement).replaceChildren(...[...this.#rows.values()].map((row) => row.element));
    }
    for (const [category, row] of this.#rows) row.showLevel(levels[category] ?? 0);
  }

  /** @param {PageReport["hidden"]} hidden */
  showCounts(hidden) {
    for (const [category, row] of this.#rows) row.showCount(hidden[category] ?? 0);
  }
}
