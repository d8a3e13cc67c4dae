// Folds a flagged comment or Super Chat to one line that names the reason.

import { elements } from "../core/elements.js";
import { verdicts } from "../core/verdicts.js";
import { corrections } from "./corrections.js";
import { widgets } from "./widgets.js";

/** @import { Finding, Span } from "../../shared/messages.js" */
/** @import { Mark } from "../core/elements.js" */
/** @import { Line } from "../core/line.js" */

/**
 * @typedef {object} FoldView
 * @property {Line} line
 * @property {Finding} reason
 * @property {"page_folded" | "page_foldedSuperChat" | "page_removed"} label The last cannot be opened.
 * @property {Element | null} [alignWith] Indents the fold as far as its text.
 */

export const folds = new (class {
  #RULES = `
    :host { padding: 6px 0 2px; }
    .fold { margin-top: 6px; border-radius: 6px; background: var(--tint); color: var(--faint); }
    .bar, .toggle, .stub { display: flex; align-items: center; min-width: 0; white-space: nowrap; }
    .toggle, .stub { flex: 1; gap: 8px; }
    button, .stub, p { padding: 5px 10px; border-radius: 6px; }
    .label { overflow: hidden; text-overflow: ellipsis; }
    .action { flex: none; color: var(--accent); }
    button:hover .action, button.action:hover { text-decoration: underline; }
    button.action { display: block; margin-left: auto; padding-top: 0; }
    p { padding-top: 0; white-space: pre-wrap; }
    mark { background: color-mix(in srgb, var(--accent) 30%, transparent); color: var(--ink); }`;

  /** @type {WeakMap<Element, {host: HTMLElement, view: FoldView, update: () => void}>} */
  #drawn = new WeakMap();
  /** @type {WeakSet<Line>} By line, so that a comment stays open when the site draws it anew. */
  #opened = new WeakSet();

  /**
   * @param {Element} element
   * @param {FoldView} view
   */
  fold(element, view) {
    let drawn = this.#drawn.get(element);
    const mark = view.label !== "page_removed" && this.#opened.has(view.line) ? "opened" : "folded";
    if (!drawn || !this.#looksAlike(drawn.view, view)) {
      drawn?.host.remove();
      drawn = { ...this.#draw(view), view };
      this.#drawn.set(element, drawn);
      drawn.update();
    } else if (elements.markOf(element) !== mark) drawn.update();
    const parent = element.shadowRoot ?? element;
    if (drawn.host.parentNode !== parent) parent.prepend(drawn.host);
    elements.mark(element, mark);
  }

  /**
   * @param {Element} element
   * @param {Mark | null} mark
   */
  unfold(element, mark = null) {
    this.#drawn.get(element)?.host.remove();
    this.#drawn.delete(element);
    elements.mark(element, mark);
  }

  /** @type {(a: FoldView, b: FoldView) => boolean} */
  #looksAlike = (a, b) =>
    a.line === b.line &&
    a.label === b.label &&
    a.reason.category === b.reason.category &&
    JSON.stringify(a.reason.opinion) === JSON.stringify(b.reason.opinion);

  /** @param {FoldView} view */
  #draw(view) {
    const { make } = widgets;
    const { content, update } = view.label === "page_removed" ? this.#stub(view) : this.#controls(view);
    const host = widgets.create("fold", this.#RULES, make("div", "fold", ...content));
    if (view.alignWith) host.style.paddingLeft = getComputedStyle(view.alignWith).paddingLeft;
    return { host, update };
  }

  /** @param {FoldView} view */
  #stub({ label }) {
    const { make, say } = widgets;
    const stub = make("div", "stub", make("span", "shield"), make("span", "label", say(label)));
    return { content: [stub], update: () => {} };
  }

  /** @param {FoldView} view */
  #controls(view) {
    const { make, say } = widgets;
    const { line, reason } = view;
    const category = say(`category_${reason.category}`) || reason.category;
    const [label, action] = [make("span", "label"), make("span", "action")];
    const flip = () => {
      if (!this.#opened.delete(line)) this.#opened.add(line);
      // A line can be on several elements, as a Super Chat is.
      verdicts.emit("repaint");
    };
    const toggle = widgets.button("toggle", flip, make("span", "shield"), label, action);
    const fine = widgets.button("action", (button) => corrections.allow(line, button), say("thisWasFine"));
    const explanation = [...this.#hiddenMessage(line), ...this.#opinion(view)];

    const update = () => {
      const isOpen = this.#opened.has(line);
      label.textContent = say(isOpen ? "page_opened" : view.label, category);
      action.textContent = say(isOpen ? "page_fold" : "page_show");
      toggle.ariaExpanded = `${isOpen}`;
      for (const part of [fine, ...explanation]) part.hidden = !isOpen;
    };
    // Below the bar, so that nothing else comes under the pointer that opened it.
    return { content: [make("div", "bar", toggle), ...explanation, fine], update };
  }

  /**
   * An acrostic looks harmless until its message is pointed out.
   * @param {Line} line
   */
  #hiddenMessage({ text, verdict }) {
    const { make, say } = widgets;
    const finding = verdict?.findings.find(({ message }) => message);
    if (!finding?.message) return [];
    const marked = [...text].map((character, index) =>
      finding.spans.some(([start, end]) => start <= index && index < end)
        ? make("mark", "", character)
        : character,
    );
    return [make("p", "", say("hiddenMessage", finding.message)), make("p", "", ...marked)];
  }

  /**
   * Quotes the line itself, and only once the viewer has opened it: the page must not learn a name.
   * @param {FoldView} view
   */
  #opinion({ line, reason }) {
    if (!reason.opinion) return [];
    const { make, say } = widgets;
    const { holder, target, expression } = reason.opinion;
    const words = (/** @type {Span} */ span) => [...line.text].slice(...span).join("");
    const said = say(target ? "opinion" : "opinion_noTarget", words(expression), target ? words(target) : "");
    return [make("p", "", holder ? say("opinion_heldBy", said, words(holder)) : said)];
  }
})();
