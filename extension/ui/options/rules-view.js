// The viewer's rules: searched, switched, tried on a page and removed.

import { find, say, setText } from "../dom.js";
import { fillChoices, searchFor } from "./filters.js";
import { setUpNewRule } from "./new-rule.js";
import { PagedList } from "./paged-list.js";
import { caveat, measureReach, reachBasis } from "./reach.js";
import { ruleRow, widestFirst } from "./rule-row.js";
import { changeRule, removeRules, savedRules } from "./saved-rules.js";
import { showSuggestions } from "./suggestions.js";
import { announce } from "./toast.js";

/**
 * @typedef {import("../daemon.js").Rule} Rule
 * @typedef {import("./reach.js").Reach} Reach
 */

/** @type {Record<string, (rule: Rule) => boolean>} */
const KINDS = {
  all: () => true,
  word: ({ type }) => type === "word",
  regex: ({ type }) => type === "regex",
  name: ({ type }) => type === "name",
  people: ({ type }) => type === "sender" || type === "user",
  allow: ({ action }) => action === "allow",
  imported: ({ origin }) => origin === "imported",
  off: ({ enabled }) => !enabled,
};

const search = find("#rule-search", HTMLInputElement);
const kind = find("#rule-kind", HTMLSelectElement);
const tryButton = find("#try-rules", HTMLButtonElement);
const removeButton = find("#remove-rules", HTMLButtonElement);
/** @type {Map<number, {rule: Rule, reach?: Reach}>} By id, each with the rule as it was tried. */
const reaches = new Map();
/** @type {Rule[]} */
let listed = [];
let isStale = false;

const list = new PagedList(
  find("#rule-list", HTMLElement),
  (/** @type {{rule: Rule, reach?: Reach}} */ entry) =>
    ruleRow(
      entry,
      (changes) => changeRule(entry.rule, changes),
      () => removeRules([entry.rule]),
    ),
);

/** @param {Rule[]} rules */
async function measure(rules) {
  const measured = await measureReach(rules);
  for (const [index, rule] of rules.entries()) {
    if (measured.total > 0) reaches.set(rule.id, { rule, reach: measured.reaches[index] });
    else reaches.delete(rule.id);
  }
  draw();
  return measured;
}

async function tryListed() {
  tryButton.ariaBusy = "true";
  const measured = await measure(listed).finally(() => (tryButton.ariaBusy = null));
  if (measured.total === 0) announce(caveat(measured));
}

/** @returns {Rule[]} Those whose reach is shown, and may have changed. */
function outdated() {
  return [...reaches.values()].flatMap(({ rule }) => {
    const now = savedRules.rules.get(rule.id);
    if (now?.created !== rule.created) reaches.delete(rule.id);
    return now && reaches.has(now.id) && (isStale || `${now.surfaces}` !== `${rule.surfaces}`) ? now : [];
  });
}

function draw() {
  const rules = [...savedRules.rules.values()].filter(({ type }) => type !== "like");
  const found = searchFor(search.value);
  listed = rules.filter(
    (rule) => KINDS[kind.value]?.(rule) && found(rule.pattern, rule.note, rule.person, rule.line),
  );
  list.show(
    widestFirst(listed, ({ id }) => reaches.get(id)?.reach),
    say(rules.length > 0 ? "nothingFound" : "noRules"),
  );
  const summary = say(listed.length < rules.length ? "someRules" : "allRules", listed.length, rules.length);
  setText(find("#rules-summary", HTMLElement), listed.length > 0 ? summary : "");
  setText(removeButton, say("removeListed", listed.length));
  removeButton.hidden = listed.length < 2;
  tryButton.disabled = listed.length === 0;
}

export function rulesView() {
  // Enter may have come before the form could show it.
  setUpNewRule((rule) => measure([rule]));
  fillChoices(
    kind,
    Object.keys(KINDS).map((name) => [name, say(`kind_${name}`)]),
  );
  search.oninput = kind.onchange = () => {
    list.rewind();
    draw();
  };
  tryButton.onclick = tryListed;
  removeButton.onclick = () => removeRules(listed);
  reachBasis.addEventListener("change", () => (isStale = true));
  return () => {
    const rules = outdated();
    isStale = false;
    draw();
    void showSuggestions();
    if (rules.length > 0) void measure(rules);
  };
}
