// Follows the comment sections through their nested shadow roots, which no single observer can cross.

import { site } from "../../../shared/site.js";
import { elements } from "../../core/elements.js";

export const commentTree = new (class {
  /** @type {WeakSet<ShadowRoot>} */
  #observed = new WeakSet();
  /** @type {(comment: Element) => void} */
  #review = () => {};
  #observer = new MutationObserver((records) => this.#follow(records));

  /** @param {(comment: Element) => void} review Called before the next paint for each changed comment. */
  watch(review) {
    this.#review = review;
    elements.watch(site.selectors.commentSection, (section) => this.#enterNow(section));
    const onLateRoot = (/** @type {Event} */ event) => {
      const [host] = event.composedPath();
      if (host instanceof Element && this.around(host, site.selectors.commentSection)) {
        this.#enterNow(host);
      }
    };
    window.addEventListener("localguard:shadow-root", onLateRoot, true);
  }

  /**
   * Like `closest`, outwards through shadow roots.
   * @param {Node} node
   * @param {string} selector Of a shadow host.
   * @returns {Element | null}
   */
  around(node, selector) {
    if (node instanceof Element && node.matches(selector)) return node;
    const root = node.getRootNode();
    return root instanceof ShadowRoot ? this.around(root.host, selector) : null;
  }

  /** @param {Element} element */
  #enterNow(element) {
    /** @type {Set<Node>} */
    const touched = new Set();
    this.#enter(element, touched);
    this.#reviewAround(touched);
  }

  /**
   * @param {Element} element
   * @param {Set<Node>} touched
   */
  #enter(element, touched) {
    for (const host of [element, ...element.querySelectorAll("*")]) {
      const root = host.shadowRoot;
      if (!root || !site.isCommentPart(host)) continue;
      touched.add(host);
      if (!this.#observed.has(root)) {
        this.#observed.add(root);
        const changes = { subtree: true, childList: true, characterData: true };
        this.#observer.observe(root, { ...changes, attributeFilter: site.lineAttributes });
      }
      for (const child of root.children) this.#enter(child, touched);
    }
  }

  /** @param {MutationRecord[]} records */
  #follow(records) {
    /** @type {Set<Node>} */
    const touched = new Set();
    for (const { target, addedNodes } of records) {
      touched.add(target);
      for (const node of addedNodes) if (node instanceof Element) this.#enter(node, touched);
    }
    this.#reviewAround(touched);
  }

  /** @param {Set<Node>} touched */
  #reviewAround(touched) {
    const { comment, thread } = site.selectors;
    /** @type {Set<Element | null | undefined>} */
    const changed = new Set();
    for (const node of touched) {
      changed.add(this.around(node, comment));
      // How a main comment is removed depends on whether it has replies.
      changed.add(this.around(node, thread)?.shadowRoot?.querySelector(comment));
    }
    for (const element of changed) if (element?.isConnected) this.#review(element);
  }
})();
