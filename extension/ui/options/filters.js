// The search boxes and drop-down filters above the lists.

import { SURFACES } from "../daemon.js";
import { say } from "../dom.js";

/** @param {string} text */
const folded = (text) => text.normalize("NFKC").toLowerCase();

/**
 * @param {string} query
 * @returns {(...texts: (string | null | undefined)[]) => boolean} Ignores case and width.
 */
export function searchFor(query) {
  const wanted = folded(query).trim();
  return (...texts) => !wanted || texts.some((text) => text && folded(text).includes(wanted));
}

/**
 * Keeps the viewer's choice if it is still on offer, and leaves an open menu alone if it can.
 * @param {HTMLSelectElement} select
 * @param {[value: string, label: string][]} choices
 */
export function fillChoices(select, choices) {
  const chosen = select.value;
  if (
    JSON.stringify([...select.options].map(({ value, textContent }) => [value, textContent])) ===
    JSON.stringify(choices)
  )
    return;
  select.replaceChildren(
    ...choices.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );
}

/** @param {HTMLSelectElement} select */
export function fillSurfaces(select) {
  fillChoices(select, [["", say("allSurfaces")], ...SURFACES.map(surfaceOption)]);
}

/**
 * @param {string} surface
 * @returns {[string, string]}
 */
const surfaceOption = (surface) => [surface, say(`surface_${surface}`)];
