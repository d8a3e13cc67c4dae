// Bars over the video's length, for how many danmaku were hidden where. A bar picks its stretch.

import { find, make, say, setText } from "../dom.js";
import { clock } from "./line-row.js";

/** @import { Item } from "../../shared/messages.js" */

const BARS = 60;
const LOWEST_PERCENT = 8;

export class Timeline {
  #bars = Array.from({ length: BARS }, () => make("button", { type: "button" }));
  #duration = 0;
  /** @type {number | null} */
  #picked = null;

  /** @param {() => void} onPick */
  constructor(onPick) {
    const toolbar = find("#bars", HTMLElement);
    toolbar.append(...this.#bars);
    this.#bars.forEach((bar, index) => {
      bar.onclick = () => {
        this.#picked = this.#picked === index ? null : index;
        onPick();
      };
    });
    toolbar.onkeydown = (event) => {
      const usable = this.#bars.filter((bar) => !bar.disabled);
      const at = usable.findIndex((bar) => bar === event.target);
      const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: usable.length - 1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      usable[next]?.focus();
      this.#keepOneTabStop();
    };
  }

  clear() {
    this.#picked = null;
  }

  /** The picked stretch in words, or "". */
  get stretch() {
    return this.#picked === null ? "" : this.#label(this.#picked);
  }

  /** @param {Item} line */
  includes(line) {
    return this.#picked === null || this.#barOf(line) === this.#picked;
  }

  /**
   * @param {Item[]} lines
   * @param {number} duration 0 for no timeline.
   */
  show(lines, duration) {
    this.#duration = duration;
    find("#timeline", HTMLElement).hidden = duration === 0;
    if (duration === 0) return this.clear();
    setText(find("#length", HTMLElement), clock(duration));

    const byBar = Map.groupBy(lines, (line) => this.#barOf(line));
    const counts = this.#bars.map((_, index) => byBar.get(index)?.length ?? 0);
    const most = Math.max(...counts);
    this.#bars.forEach((bar, index) => {
      const count = counts[index] ?? 0;
      bar.style.setProperty("--height", `${count && Math.max(LOWEST_PERCENT, (100 * count) / most)}%`);
      bar.disabled = count === 0;
      bar.ariaPressed = `${index === this.#picked}`;
      bar.title = bar.ariaLabel = say("timeline_bar", count, this.#label(index));
    });
    this.#keepOneTabStop();
  }

  #keepOneTabStop() {
    const usable = this.#bars.filter((bar) => !bar.disabled);
    const stop = usable.find((bar) => bar === document.activeElement) ?? usable[0];
    for (const bar of this.#bars) bar.tabIndex = bar === stop ? 0 : -1;
  }

  /** @param {Item} line */
  #barOf({ kind, time }) {
    if (kind !== "danmaku" || time === undefined) return null;
    return Math.max(0, Math.min(BARS - 1, Math.floor((time * BARS) / this.#duration)));
  }

  /** @param {number} index */
  #label(index) {
    return [index, index + 1].map((edge) => clock((edge * this.#duration) / BARS)).join("–");
  }
}
