// A list that draws a page of rows at a time, and keeps the keyboard's place when it changes.

import { button, make, say, setText } from "../dom.js";

/** @import { Item } from "../../shared/messages.js" */

const PAGE_SIZE = 100;
const CONTROLS = "button, input, select";

/** @template Item */
export class PagedList {
  #draw;
  #rows = make("ul", {});
  #empty = make("p", { className: "empty", hidden: true });
  #more = button("", () => this.#showMore());
  #limit = PAGE_SIZE;
  /** @type {Item[]} */
  #items = [];
  /** @type {Map<string, HTMLLIElement>} By the item's JSON, so that only changed rows are drawn again. */
  #drawn = new Map();

  /**
   * @param {HTMLElement} container
   * @param {(item: Item) => HTMLLIElement} draw
   */
  constructor(container, draw) {
    this.#draw = draw;
    this.#more.hidden = true;
    container.append(this.#rows, this.#empty, this.#more);
  }

  /**
   * @param {Item[]} items
   * @param {string} [whenEmpty]
   */
  show(items, whenEmpty = "") {
    this.#items = items;
    setText(this.#empty, whenEmpty);
    this.#empty.hidden = items.length > 0 || !whenEmpty;
    this.#redraw();
  }

  /** Goes back to one page, as a new search should. */
  rewind() {
    this.#limit = PAGE_SIZE;
  }

  #showMore() {
    const firstNew = this.#limit;
    this.#limit += PAGE_SIZE;
    this.#redraw();
    this.#focus(firstNew, 0);
  }

  #redraw() {
    const focused = document.activeElement;
    const place = [...this.#rows.children].findIndex((row) => row.contains(focused));
    const fromEnd = this.#controls(place)
      .reverse()
      .findIndex((control) => control === focused);

    const earlier = this.#drawn;
    this.#drawn = new Map();
    for (const item of this.#items.slice(0, this.#limit)) {
      let key = JSON.stringify(item);
      while (this.#drawn.has(key)) key += "+";
      this.#drawn.set(key, earlier.get(key) ?? this.#draw(item));
    }
    for (const [key, row] of earlier) if (!this.#drawn.has(key)) row.remove();
    let next = this.#rows.firstElementChild;
    for (const row of this.#drawn.values()) {
      if (row === next) next = row.nextElementSibling;
      else this.#rows.insertBefore(row, next);
    }

    const left = this.#items.length - this.#drawn.size;
    this.#more.hidden = left === 0;
    setText(this.#more, say("showMore", left));
    if (place >= 0 && document.activeElement !== focused) {
      this.#focus(Math.min(place, this.#drawn.size - 1), -1 - fromEnd);
    }
  }

  /** @param {number} place */
  #controls(place) {
    return /** @type {HTMLElement[]} */ ([...(this.#rows.children[place]?.querySelectorAll(CONTROLS) ?? [])]);
  }

  /**
   * @param {number} place
   * @param {number} control Counted from the row's end if negative.
   */
  #focus(place, control) {
    this.#controls(place).at(control)?.focus({ preventScroll: true });
  }
}
