// The form for a new rule. It shows the rule's reach while the viewer types.

import { SURFACES } from "../daemon.js";
import { find, say } from "../dom.js";
import { isRefused, measureReach, reachBasis, reachView } from "./reach.js";
import { surfaceChoice } from "./rule-row.js";
import { addRule } from "./saved-rules.js";

/** @typedef {import("../daemon.js").Draft} Draft */

const TYPING_PAUSE_MS = 300;
// A uid is copied as "UID:123", or with the address of its owner's space.
const PASTED_UID = /^(?:uid\s*:?\s*|\S*\.com\/)?(\d+)(?:[/?#].*)?$/i;

const action = find("#new-action", HTMLSelectElement);
const type = find("#new-type", HTMLSelectElement);
const pattern = find("#new-pattern", HTMLInputElement);
const addButton = find("#add-rule", HTMLButtonElement);
const reachBox = find("#new-reach", HTMLElement);
let surfaces = SURFACES;
let typingPause = 0;

/** @returns {Draft} */
function draft() {
  // A space is part of a regex; around anything else it is a slip.
  const typed = type.value === "regex" ? pattern.value : pattern.value.trim();
  const uid = type.value === "user" ? PASTED_UID.exec(typed.normalize("NFKC"))?.[1] : undefined;
  return {
    action: /** @type {Draft["action"]} */ (action.value),
    type: /** @type {Draft["type"]} */ (type.value),
    pattern: uid ?? typed,
    surfaces,
    enabled: true,
    origin: "typed",
  };
}

async function showReach() {
  const asked = draft();
  const [reach] = (await measureReach([asked])).reaches;
  if (!reach || JSON.stringify(asked) !== JSON.stringify(draft())) return;
  reachBox.replaceChildren(reachView(asked.action, reach));
  addButton.disabled = isRefused(reach);
}

function onEdit() {
  pattern.placeholder = say(`example_${type.value}`);
  // A disabled button would make the browser drop Enter while the reach is being measured.
  addButton.disabled = !pattern.value.trim();
  clearTimeout(typingPause);
  if (pattern.value.trim()) typingPause = setTimeout(showReach, TYPING_PAUSE_MS);
  else reachBox.replaceChildren();
}

/** @param {(rule: import("../daemon.js").Rule) => unknown} onAdded */
async function submit(onAdded) {
  const [typed, asked] = [pattern.value, draft()];
  // At once, so that the next rule can be typed while this one is being saved.
  pattern.value = "";
  pattern.focus();
  onEdit();
  const rule = await addRule(asked, say("ruleAdded")).catch((error) => {
    pattern.value ||= typed;
    onEdit();
    throw error;
  });
  await onAdded(rule);
}

/** @param {Parameters<typeof submit>[0]} onAdded */
export function setUpNewRule(onAdded) {
  const choice = surfaceChoice(surfaces, (chosen) => {
    surfaces = chosen;
    onEdit();
  });
  find("#new-surfaces", HTMLElement).append(choice);
  action.onchange = type.onchange = pattern.oninput = onEdit;
  reachBasis.addEventListener("change", onEdit);
  find("#new-rule", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    return submit(onAdded);
  };
  onEdit();
}
