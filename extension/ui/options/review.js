// A list that is being imported: what each rule would hide, before it is saved and after.

import { find, say, setText } from "../dom.js";
import { chosenPage } from "./chosen-page.js";
import { PagedList } from "./paged-list.js";
import { jointReach, measureReach } from "./reach.js";
import { ruleRow, widestFirst } from "./rule-row.js";
import { changeRule, importRules, removeRules, rulebook } from "./rulebook.js";
import { showSkipped } from "./skipped.js";

/**
 * @typedef {import("../daemon.js").Draft} Draft
 * @typedef {import("../daemon.js").Rule} Rule
 * @typedef {import("./reach.js").Reach} Reach
 *
 * @typedef {object} Import
 * @property {string} source
 * @property {Draft[]} drafts
 * @property {import("../daemon.js").Skipped[]} skipped
 * @property {boolean} fromPlayer
 * @property {number} regexLikeWords
 * @property {number[]} [savedIds] Once it has been saved.
 */

const panel = find("#review", HTMLElement);
const title = find("#review-title", HTMLElement);
const together = find("#review-reach", HTMLElement);
const confirmButton = find("#confirm-import", HTMLButtonElement);

/** @type {Import | null} */
let current = null;
/** @type {Map<string, Reach | undefined>} By `keyOf`, which a draft shares with its saved rule. */
let reaches = new Map();
let latestMeasuring = 0;

/** @param {Draft} rule */
const keyOf = ({ type, pattern, surfaces }) => JSON.stringify([type, pattern, surfaces]);

const list = new PagedList(
  find("#review-rules", HTMLElement),
  (/** @type {{rule: Draft, reach?: Reach}} */ entry) => {
    const { rule } = entry;
    const saved = "id" in rule ? /** @type {Rule} */ (rule) : null;
    return ruleRow(
      entry,
      async (changes) => {
        await (saved ? changeRule(saved, changes) : Object.assign(rule, changes));
        await measure();
      },
      saved ? () => removeRules([saved]).then(measure) : undefined,
    );
  },
);

/** @returns {Draft[]} */
function reviewedRules() {
  return current?.savedIds?.flatMap((id) => rulebook.rules.get(id) ?? []) ?? current?.drafts ?? [];
}

export function redrawReview() {
  panel.hidden = !current;
  const rules = reviewedRules();
  list.show(widestFirst(rules, (rule) => reaches.get(keyOf(rule))));
  if (!current) return;
  setText(title, say(current.savedIds ? "review_saved" : "review_read", rules.length, current.source));
  setText(confirmButton, say("confirmImport", rules.length));
  confirmButton.hidden = rules.length === 0;
  together.hidden = rules.length === 0;
  find("#review-choice", HTMLElement).hidden = Boolean(current.savedIds);
  find("#player-reminder", HTMLElement).hidden = !current.fromPlayer;
  find("#flash-list", HTMLElement).hidden = current.regexLikeWords === 0 || Boolean(current.savedIds);
  setText(find("#flash-list p", HTMLElement), say("regexLikeWords", current.regexLikeWords));
}

/** @param {Draft} rule */
function mayHide(rule) {
  const reach = reaches.get(keyOf(rule));
  return rule.enabled && reach && reach.count + reach.untried > 0;
}

async function measure() {
  const measuring = ++latestMeasuring;
  setText(together, say("reach_measuring"));
  try {
    const unmeasured = reviewedRules().filter((rule) => !reaches.has(keyOf(rule)));
    const each = await measureReach(unmeasured);
    if (measuring !== latestMeasuring) return;
    if (each.total + each.untried > 0) {
      unmeasured.forEach((rule, index) => reaches.set(keyOf(rule), each.reaches[index]));
    }
    redrawReview();

    const joint = await measureReach(reviewedRules().filter(mayHide));
    if (measuring === latestMeasuring) setText(together, jointReach(joint));
  } catch (error) {
    setText(together, "");
    throw error;
  }
}

/** @param {Import} read */
export async function review(read) {
  current = read;
  reaches = new Map();
  // Rows of an earlier import would edit its drafts.
  list.show([]);
  list.rewind();
  showSkipped(find("#review-skipped", HTMLElement), read.skipped);
  redrawReview();
  title.focus();
  await measure();
}

confirmButton.onclick = async () => {
  const saving = current;
  if (!saving) return;
  confirmButton.disabled = true;
  const { added, skipped } = await importRules(saving.drafts).finally(() => (confirmButton.disabled = false));
  saving.savedIds = added.map(({ id }) => id);
  showSkipped(find("#review-skipped", HTMLElement), [...saving.skipped, ...skipped]);
  redrawReview();
  title.focus();
  await measure();
};

find("#cancel-import", HTMLButtonElement).onclick = () => {
  current = null;
  redrawReview();
  find("#choose-list", HTMLButtonElement).focus();
};

chosenPage.addEventListener("chosen", () => {
  reaches = new Map();
  if (current) void measure();
});
