// Hides danmaku elements: those pushed during playback, judged late, or caught by a switch that
// was turned on after their reply. The player recycles its nodes, so every change of text counts.
"use strict";

{
  const HIDDEN_ATTRIBUTE = "data-localguard-hidden";
  // A new line waits this long for its verdict, so that a pinned insult does not flash first.
  const HOLD_MS = 200;
  const MAX_TEXT_LENGTH = 2000;
  const { danmaku, danmakuDecoration } = localGuardSite.selectors;

  /** @type {WeakMap<Element, {text: string, held: boolean}>} */
  const shown = new WeakMap();

  /**
   * @param {Node} node
   * @returns {string}
   */
  function ownText(node) {
    if (node instanceof Text) return node.data;
    return [...node.childNodes]
      .filter((child) => !(child instanceof Element && child.matches(danmakuDecoration)))
      .map(ownText)
      .join("");
  }

  /** @param {Element} element */
  function lineIn(element) {
    const text = ownText(element).trim().slice(0, MAX_TEXT_LENGTH).toWellFormed();
    const earlier = shown.get(element);
    if (earlier?.text === text) return earlier;

    const verdictIsComing = Boolean(text && workerLink.settings?.enabled) && !checkQueue.failing;
    const line = { text, held: verdictIsComing && !knownTexts.get(text) };
    shown.set(element, line);
    if (line.held) {
      setTimeout(() => {
        line.held = false;
        if (shown.get(element) === line) paint(element, line);
      }, HOLD_MS);
    }
    return line;
  }

  /**
   * @param {Element} element
   * @param {{text: string, held: boolean}} line
   */
  function paint(element, { text, held }) {
    const findings = knownTexts.get(text);
    element.toggleAttribute(HIDDEN_ATTRIBUTE, findings ? Boolean(reasonToHide(findings)) : held);
  }

  /** @param {Iterable<Element>} elements */
  function review(elements) {
    const flagged = [];
    for (const element of elements) {
      const line = lineIn(element);
      const findings = knownTexts.get(line.text);
      if (findings?.length) flagged.push(line.text);
      else if (!findings && line.text) checkQueue.add(line.text);
      paint(element, line);
    }
    if (flagged.length > 0) videos.noteShown(flagged);
  }

  /** @param {MutationRecord[]} records */
  function changedDanmaku(records) {
    /** @type {Set<Element>} */
    const changed = new Set();
    for (const { target, addedNodes } of records) {
      const holder = (target instanceof Element ? target : target.parentElement)?.closest(danmaku);
      if (holder) changed.add(holder);
      for (const node of addedNodes) {
        if (!(node instanceof Element)) continue;
        if (node.matches(danmaku)) changed.add(node);
        else for (const inner of node.querySelectorAll(danmaku)) changed.add(inner);
      }
    }
    return changed;
  }

  const reviewAll = () => review(document.querySelectorAll(danmaku));

  // The whole document, because navigation replaces the player's layers.
  new MutationObserver((records) => review(changedDanmaku(records))).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
  });
  workerLink.addEventListener("settings", reviewAll);
  knownTexts.addEventListener("learned", reviewAll);
  reviewAll();
}
