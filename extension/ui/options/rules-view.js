// The viewer's rules: searched, switched, tried on a page and removed.

import { find, say, setText } from "../dom.js";
import { chosenPage } from "./chosen-page.js";
import { fillChoices, searchFor } from "./filters.js";
import { setUpNewRule } from "./new-rule.js";
import { PagedList } from "./paged-list.js";
import { caveat, measureReach } from "./reach.js";
import { ruleRow, widestFirst } from "./rule-row.js";
import { changeRule, removeRules, rulebook } from "./rulebook.js";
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
  people: ({ type }) => type === "sender" || type === "user",
  allow: ({ action }) => action === "allow",
  imported: ({ origin }) => origin === "imported",
  off: ({ enabled }) => !enabled,
  stopped: ({ problem }) => Boolean(problem),
};

const search = find("#rule-search", HTMLInputElement);
const kind = find("#rule-kind", HTMLSelectElement);
const tryButton = find("#try-rules", HTMLButtonElement);
const removeButton = find("#remove-rules", HTMLButtonElement);
/** @type {Map<number, Reach | undefined>} */
let reaches = new Map();
/** @type {Rule[]} */
let listed = [];

const list = new PagedList(
  find("#rule-list", HTMLElement),
  (/** @type {{rule: Rule, reach?: Reach}} */ entry) =>
    ruleRow(
      entry,
      (changes) => {
        if (changes.surfaces) reaches.delete(entry.rule.id);
        return changeRule(entry.rule, changes);
      },
      () => removeRules([entry.rule]),
    ),
);

async function tryListed() {
  const rules = listed;
  tryButton.ariaBusy = "true";
  const measured = await measureReach(rules).finally(() => (tryButton.ariaBusy = null));
  if (measured.total === 0) return announce(caveat(measured));
  reaches = new Map(rules.map(({ id }, index) => [id, measured.reaches[index]]));
  draw();
}

function draw() {
  const rules = [...rulebook.rules.values()].filter(({ type }) => type !== "like");
  const found = searchFor(search.value);
  listed = rules.filter((rule) => KINDS[kind.value]?.(rule) && found(rule.pattern, rule.note));
  list.show(
    widestFirst(listed, ({ id }) => reaches.get(id)),
    say(rules.length > 0 ? "nothingFound" : "noRules"),
  );
  const summary = say(listed.length < rules.length ? "someRules" : "allRules", listed.length, rules.length);
  setText(find("#rules-summary", HTMLElement), listed.length > 0 ? summary : "");
  setText(removeButton, say("removeListed", listed.length));
  removeButton.hidden = listed.length < 2;
  tryButton.disabled = listed.length === 0;
}

export function rulesView() {
  setUpNewRule();
  fillChoices(
    kind,
    Object.keys(KINDS).map((name) => [name, say(`kind_${name}`)]),
  );
  // The popup's notice about a runaway regex leads here.
  kind.value = new URLSearchParams(location.search).has("stopped") ? "stopped" : "all";
  search.oninput = kind.onchange = () => {
    list.rewind();
    draw();
  };
  tryButton.onclick = tryListed;
  removeButton.onclick = () => removeRules(listed);
  chosenPage.addEventListener("chosen", () => reaches.clear());
  return draw;
}
