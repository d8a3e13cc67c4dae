// Finding, reading and marking the site's elements.

/** @typedef {"hidden" | "removed" | "folded" | "opened"} Mark */

export const elements = new (class {
  // Far more than the site allows, with every emote written out.
  #MAX_TEXT_LENGTH = 20_000;
  #ATTRIBUTE = "data-localguard";
  // The same as elements.css, which does not reach into shadow roots.
  #SHADOW_RULES = `:host([data-localguard="removed"]),
    :host([data-localguard="folded"]) > :not([data-localguard-widget]) { display: none !important; }`;
  /** @type {WeakMap<ShadowRoot, HTMLStyleElement>} */
  #styles = new WeakMap();

  /**
   * Calls `review` before the next paint for every match that appears or changes. The site recycles
   * its nodes, and navigation replaces their containers, so the whole document is watched.
   * @param {string} selector
   * @param {(element: Element) => void} review
   * @param {string[]} [attributeFilter]
   */
  watch(selector, review, attributeFilter) {
    new MutationObserver((records) => {
      /** @type {Set<Element>} */
      const changed = new Set();
      for (const { target, addedNodes } of records) {
        const holder = (target instanceof Element ? target : target.parentElement)?.closest(selector);
        if (holder) changed.add(holder);
        for (const node of addedNodes) {
          if (!(node instanceof Element)) continue;
          if (node.matches(selector)) changed.add(node);
          for (const inner of node.querySelectorAll(selector)) changed.add(inner);
        }
      }
      changed.forEach((element) => review(element));
    }).observe(document, { subtree: true, childList: true, characterData: true, attributeFilter });
    document.querySelectorAll(selector).forEach((element) => review(element));
  }

  /** @param {string} text */
  tidy(text) {
    return text.trim().slice(0, this.#MAX_TEXT_LENGTH).toWellFormed();
  }

  /**
   * With each emote as its name.
   * @param {Node | null | undefined} node
   * @param {string} [skipped] A selector for the parts that are not text.
   */
  textOf(node, skipped = "style") {
    /** @type {(part: Node) => string} */
    const read = (part) => {
      if (part instanceof Text) return part.data;
      if (!(part instanceof Element) || (part !== node && part.matches(skipped))) return "";
      if (part.localName === "img") return part.getAttribute("alt") ?? "";
      return part.localName === "br" ? "\n" : [...part.childNodes].map(read).join("");
    };
    return node ? this.tidy(read(node)) : "";
  }

  /** @param {Element} element */
  markOf(element) {
    return element.getAttribute(this.#ATTRIBUTE);
  }

  /**
   * @param {Element} element
   * @param {Mark | null} mark
   */
  mark(element, mark) {
    if (mark && element.shadowRoot) this.#style(element.shadowRoot);
    if (this.markOf(element) === mark) return;
    if (mark) element.setAttribute(this.#ATTRIBUTE, mark);
    else element.removeAttribute(this.#ATTRIBUTE);
  }

  /** @param {ShadowRoot} root A redraw may have emptied it. */
  #style(root) {
    const style =
      this.#styles.get(root) ??
      Object.assign(document.createElement("style"), { textContent: this.#SHADOW_RULES });
    this.#styles.set(root, style);
    if (style.parentNode !== root) root.prepend(style);
  }
})();
