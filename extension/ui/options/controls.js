// Keeps the page's controls dependable while lists change around them.

import { find } from "../dom.js";

/** A row's control may take its row away, and a repeated click or key would then act on the next one. */
export function ignoreRepeats() {
  /** @param {Event} event */
  function swallow(event) {
    if (!(event.target instanceof Element)) return;
    if (!event.target.closest("button, .list .switch")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  document.addEventListener("click", (event) => event.detail > 1 && swallow(event), true);
  document.addEventListener(
    "keydown",
    (event) => event.repeat && ["Enter", " "].includes(event.key) && swallow(event),
    true,
  );
}

/** @param {HTMLElement} element */
const isUsable = (element) => element.checkVisibility() && !element.matches(":disabled");

/** When the focused control goes, and nothing has taken its place, the keyboard stays in the view. */
export function keepFocus() {
  /** @type {HTMLElement | null} */
  let focused = null;
  /** @type {HTMLElement | null} Where to return to from the toast and the Undo button. */
  let inView = null;
  document.addEventListener("pointerdown", ({ target }) => {
    if (!(target instanceof Node && focused?.contains(target))) focused = null;
  });
  document.addEventListener("focusin", ({ target }) => {
    focused = target instanceof HTMLElement ? target : null;
    if (focused?.closest("#views")) inView = focused;
  });
  new MutationObserver(() => {
    if (!focused || isUsable(focused)) return;
    const next = inView && isUsable(inView) ? inView : find("#view-title", HTMLElement);
    next.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden", "disabled"] });
}

/**
 * Puts the controls back as they were drawn if what they now show could not be saved.
 * @param {Element} group
 * @param {unknown} saving
 */
export async function revertOnFailure(group, saving) {
  try {
    await saving;
  } catch (error) {
    for (const input of group.querySelectorAll("input")) input.checked = input.defaultChecked;
    for (const option of group.querySelectorAll("option")) option.selected = option.defaultSelected;
    throw error;
  }
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} value As saved.
 */
export function showSaved(select, value) {
  for (const option of select.options) option.defaultSelected = option.value === value;
  select.value = value;
}
