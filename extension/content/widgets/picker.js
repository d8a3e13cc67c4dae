// Puts a small button beside the line that the viewer points at or tabs into.

import { site } from "../../shared/site.js";
import { elements } from "../core/elements.js";
import { verdicts } from "../core/verdicts.js";
import { workerLink } from "../core/worker-link.js";
import { corrections } from "./corrections.js";
import { widgets } from "./widgets.js";

/** @import { Line } from "../core/line.js" */
/** @import { LineTracker } from "../core/tracker.js" */

/**
 * @typedef {object} Pointer
 * @property {Element[]} path From the innermost element outwards, through shadow roots.
 * @property {number} x
 * @property {number} y
 *
 * @typedef {object} Target
 * @property {Element} element
 * @property {Line} line
 * @property {{right: number, top: number}} corner
 * @property {DOMRect} [box] Where a row of moving chat was when the pointer came to it.
 */

export const picker = new (class {
  #SIZE = 24;
  #REST_MS = 200;
  #LINGER_MS = 4000;
  #RULES = `
    button {
      inset: auto; width: ${this.#SIZE}px; height: ${this.#SIZE}px; overflow: visible;
      border: 1px solid var(--edge); border-radius: 50%; background: var(--paper);
      box-shadow: 0 1px 4px #0003;
    }
    button:hover { border-color: var(--accent); }
    .shield { margin: auto; }
    .held {
      inset: auto; padding: 0 32px 0 6px; overflow: hidden; align-content: center;
      border: 1px solid var(--accent); border-radius: 6px; background: var(--paper); color: var(--ink);
      text-overflow: ellipsis; white-space: nowrap;
    }`;

  #button = widgets.button("", (button) => this.#choose(button), widgets.make("span", "shield"));
  #held = widgets.make("div", "held");
  #host = widgets.create("picker", this.#RULES, widgets.make("div", "", this.#held, this.#button));
  /** @type {((pointer: Pointer) => Target | null)[]} */
  #rowFinders = [];
  /** @type {((pointer: Pointer) => Target | null)[]} */
  #flyingFinders = [];
  /** @type {Target | null} */
  #target = null;
  #resting = 0;
  #leaving = 0;
  /** @type {{tracker: LineTracker, element: Element} | null} The row that the keyboard entered last. */
  #focusedRow = null;
  #usesPointer = false;

  constructor() {
    this.#button.popover = this.#held.popover = "manual";
    window.addEventListener("pointermove", (event) => this.#follow(event), { capture: true, passive: true });
    window.addEventListener("pointerdown", () => (this.#usesPointer = true), true);
    window.addEventListener("keydown", () => (this.#usesPointer = false), true);
    // Tabbing scrolls the page too, and the button must then stay with its row.
    window.addEventListener("scroll", () => this.#place(this.#keyboardTarget()), { passive: true });
    // The focus may have entered a row before the daemon had answered.
    verdicts.on("policy", () => this.#target || this.#place(this.#keyboardTarget()));
  }

  /**
   * For lines that stand in a list.
   * @param {LineTracker} tracker
   * @param {{isMoving?: boolean}} [list] Whether it scrolls by itself.
   */
  addRows(tracker, { isMoving = false } = {}) {
    this.#rowFinders.push(({ path }) => {
      const element = path.find((candidate) => tracker.lineOf(candidate));
      const target = element ? this.#row(tracker, element) : null;
      return target && isMoving ? { ...target, box: target.element.getBoundingClientRect() } : target;
    });
  }

  /**
   * For lines that fly over a video, which the pointer passes through.
   * @param {LineTracker} tracker
   */
  addFlying(tracker) {
    const { player, danmakuOnScreen } = site.selectors;
    this.#flyingFinders.push(({ path, x, y }) => {
      if (!path.some((element) => element.matches(player))) return null;
      for (const element of tracker.elements()) {
        const line = this.#offerable(tracker, element);
        if (!line || !element.matches(danmakuOnScreen)) continue;
        const { left, right, top, bottom } = element.getBoundingClientRect();
        if (x < left || x > right || y < top || y > bottom) continue;
        const corner = { right: right + this.#SIZE + 2, top: (top + bottom - this.#SIZE) / 2 };
        return { element, line, corner };
      }
      return null;
    });
  }

  /**
   * Keyboard focus has entered a row.
   * @param {LineTracker} tracker
   * @param {Element} element
   */
  offerRow(tracker, element) {
    clearTimeout(this.#resting);
    clearTimeout(this.#leaving);
    this.#focusedRow = { tracker, element };
    this.#place(this.#row(tracker, element));
  }

  /**
   * The row that has the keyboard's focus keeps its button, or the next Tab would skip it. `:focus-within`
   * cannot tell: it does not reach out of a popover, which the button is.
   */
  #keyboardTarget() {
    // A click moves the focus too, but the pointer then decides.
    if (!this.#focusedRow || this.#usesPointer) return null;
    const { tracker, element } = this.#focusedRow;
    // From the panel, the focus returns to the button.
    const hasFocus = element.shadowRoot?.activeElement || corrections.hasFocus;
    return hasFocus ? this.#row(tracker, element) : null;
  }

  /**
   * @param {LineTracker} tracker
   * @param {Element} element
   */
  #offerable(tracker, element) {
    const line = tracker.lineOf(element);
    const isVisible = [null, "opened"].includes(elements.markOf(element));
    return line && isVisible && workerLink.settings?.enabled && !verdicts.isOwn(line) ? line : null;
  }

  /**
   * @param {LineTracker} tracker
   * @param {Element} element
   * @returns {Target | null}
   */
  #row(tracker, element) {
    const line = this.#offerable(tracker, element);
    return line && { element, line, corner: this.#cornerOf(element) };
  }

  /** @param {Element} row */
  #cornerOf(row) {
    const body = row.shadowRoot?.querySelector(site.selectors.commentBody) ?? row;
    const { right, top, height } = body.getBoundingClientRect();
    return { right: right - 4, top: top + Math.min(16, (height - this.#SIZE) / 2) };
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    if (!event.isTrusted) return;
    clearTimeout(this.#resting);
    clearTimeout(this.#leaving);
    const path = event.composedPath().filter((node) => node instanceof Element);
    if (path.includes(this.#host)) return;
    const pointer = { path, x: event.clientX, y: event.clientY };
    const isOverPanel = path[0]?.getAttribute("data-localguard-widget") === "panel";
    /** @param {((pointer: Pointer) => Target | null)[]} finders */
    const aimedAt = (finders) => (isOverPanel ? null : finders.map((find) => find(pointer)).find(Boolean));
    // Now, because the chat may have moved on by the time that the pointer has rested.
    const row = aimedAt(this.#rowFinders);
    this.#resting = setTimeout(() => {
      this.#place(row ?? aimedAt(this.#flyingFinders) ?? this.#keyboardTarget());
      this.#leaving = setTimeout(() => this.#place(this.#keyboardTarget()), this.#LINGER_MS);
    }, this.#REST_MS);
  }

  /** @param {Target | null} target */
  #place(target) {
    this.#target = target;
    if (!target || !(target.box || target.element.isConnected)) return this.#host.remove();
    // Inside a comment, Tab reaches the button after the comment's own links.
    const parent = target.element.shadowRoot ?? widgets.stage();
    if (this.#host.parentNode !== parent) parent.append(this.#host);
    this.#button.title = this.#button.ariaLabel = widgets.say("page_menu");
    this.#held.togglePopover(false);
    widgets.float(this.#button, target.corner);
    if (target.box) this.#holdOnceMoved(target, target.box);
  }

  /**
   * When the chat moves on, a copy of the row stays under the pointer, beside the button that acts on it.
   * @param {Target} target
   * @param {DOMRect} box
   */
  #holdOnceMoved(target, box) {
    if (this.#target !== target) return;
    if (Math.abs(target.element.getBoundingClientRect().top - box.top) < 1) {
      return void window.requestAnimationFrame(() => this.#holdOnceMoved(target, box));
    }
    this.#held.textContent = corrections.quote(target.line);
    Object.assign(this.#held.style, { width: `${box.width}px`, height: `${box.height}px` });
    // The popover that was shown last is on top.
    this.#button.togglePopover(false);
    widgets.float(this.#held, box);
    widgets.float(this.#button, target.corner);
  }

  /** @param {HTMLButtonElement} button */
  #choose(button) {
    if (!this.#target) return;
    const byKeyboard = button.matches(":focus-visible");
    corrections.offer(this.#target.line, button);
    // The keyboard's focus returns to the button; under the pointer, the rows are about to shift.
    if (!byKeyboard) this.#place(null);
  }
})();
