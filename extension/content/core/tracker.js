// Keeps a set of the site's elements in step with the verdicts on the lines that they show.

import { verdicts } from "./verdicts.js";

/** @import { CheckQueue } from "./check-queue.js" */
/** @import { Line } from "./line.js" */

/** @typedef {{line: Line | null, hold: Animation | null}} Binding */

export class LineTracker {
  // With the frame that then paints it, a line is at most 200 ms late.
  #HOLD_MS = 180;
  #queueFor;
  #paint;
  /** @type {WeakMap<Element, Binding>} */
  #bindings = new WeakMap();
  /** @type {Set<Element>} */
  #elements = new Set();
  #pruneAt = 0;

  /**
   * @param {CheckQueue} queue
   * @param {(element: Element, line: Line | null) => void} paint Must be cheap when nothing changes.
   * @param {CheckQueue[]} [otherQueues] Those that some lines name as theirs.
   */
  constructor(queue, paint, otherQueues = []) {
    this.#queueFor = (/** @type {Line} */ line) => line.queue ?? queue;
    this.#paint = paint;
    for (const each of [queue, ...otherQueues]) {
      each.on("judged", () => {
        this.#repaint();
        verdicts.emit("change");
      });
    }
    verdicts.on("repaint", () => this.#repaint());
  }

  /** Includes elements that have left the page and are not forgotten yet. */
  get size() {
    return this.#elements.size;
  }

  /** @param {Element} element */
  lineOf(element) {
    return this.#bindings.get(element)?.line ?? null;
  }

  lines() {
    return this.elements().flatMap((element) => this.lineOf(element) ?? []);
  }

  elements() {
    for (const element of this.#elements) if (!element.isConnected) this.#elements.delete(element);
    this.#pruneAt = 2 * this.#elements.size + 100;
    return [...this.#elements];
  }

  /**
   * A line that is new to its element is held until its verdict comes, so that it does not flash first.
   * @param {Element} element
   * @param {Line | null} line
   */
  show(element, line) {
    let binding = this.#bindings.get(element);
    if (binding?.line !== line) {
      binding?.hold?.cancel();
      const isAwaited = line && verdicts.needsVerdict(line);
      binding = { line, hold: isAwaited && this.#queueFor(line).isPrompt ? this.#hold(element) : null };
      this.#bindings.set(element, binding);
      if (line && (isAwaited || line.provisional)) this.#queueFor(line).add(line);
    }
    if (this.#elements.size > this.#pruneAt) this.elements();
    this.#elements.add(element);
    this.#refresh(element, binding);
  }

  /**
   * Tells more about the line that an element already shows, without holding it anew.
   * @param {Element} element
   * @param {Line} line
   */
  refine(element, line) {
    const binding = this.#bindings.get(element);
    if (!binding) return;
    line.verdict ??= binding.line?.verdict;
    binding.line = line;
    if (verdicts.needsVerdict(line)) this.#queueFor(line).add(line);
    this.#refresh(element, binding);
  }

  #repaint() {
    for (const element of this.elements()) {
      const binding = this.#bindings.get(element);
      if (binding) this.#refresh(element, binding);
    }
  }

  /**
   * An animation and not a timer: it ends even if this script is stopped or starved.
   * @param {Element} element
   */
  #hold(element) {
    /** @type {KeyframeAnimationOptions} */
    const timing = { duration: this.#HOLD_MS, fill: "backwards" };
    const hold = element.animate({ visibility: ["hidden", "hidden"] }, timing);
    // Otherwise it would count from the next frame.
    hold.startTime = performance.now();
    return hold;
  }

  /**
   * @param {Element} element
   * @param {Binding} binding
   */
  #refresh(element, binding) {
    const { line, hold } = binding;
    if (line) this.#queueFor(line).renew(line);
    this.#paint(element, line);
    if (hold && line && !verdicts.needsVerdict(line) && !line.tentative && !line.provisional) {
      hold.cancel();
      binding.hold = null;
    }
  }
}
