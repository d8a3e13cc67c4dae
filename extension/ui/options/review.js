// A list that is being imported: what each rule would hide, before it is saved and after.

import { askDaemon } from "../daemon.js";
import { find, say, setText } from "../dom.js";
import { undoHistory } from "./history.js";
import { PagedList } from "./paged-list.js";
import { jointReach, measureReach, reachBasis } from "./reach.js";
import { ruleRow, widestFirst } from "./rule-row.js";
import {
  changedAnything,
  changeLabel,
  changeRule,
  removeRules,
  savedRules,
  saveRules,
  takeBack,
} from "./saved-rules.js";
import { showSkipped } from "./skipped.js";
import { announce } from "./toast.js";

/** @import { Draft, Rule, Skipped } from "../daemon.js" */
/** @import { Reach } from "./reach.js" */
/** @import { RuleChanges } from "./saved-rules.js" */

/**
 * @typedef {object} ReadLists
 * @property {string} source
 * @property {Draft[]} drafts
 * @property {Skipped[]} skipped
 * @property {boolean} fromPlayer
 * @property {number} regexLikeWords
 *
 * @typedef {{new: Draft[], saved: Rule[], skipped: Skipped[], revision: number}} Sorted
 *
 * @typedef {object} Progress
 * @property {Sorted} sorted Which of the drafts are rules already.
 * @property {Map<string, RuleChanges>} edits By `editKey`. Nothing is saved before the viewer confirms.
 * @property {Rule[]} [added] Once it has been saved.
 *
 * @typedef {ReadLists & Progress} Import
 */

const panel = find("#review", HTMLElement);
const title = find("#review-title", HTMLElement);
const together = find("#review-reach", HTMLElement);
const confirmButton = find("#confirm-import", HTMLButtonElement);

/** @type {Import | null} */
let current = null;
/** @type {Map<string, Reach | undefined>} By `reachKey`, which a draft shares with its saved rule. */
let reaches = new Map();
let isStale = false;
let latestRefresh = 0;

/** @param {Draft} rule */
const reachKey = ({ type, pattern, surfaces }) => JSON.stringify([type, pattern, surfaces]);
/** @param {Draft} rule */
const editKey = ({ type, pattern, created }) => JSON.stringify([type, pattern, created]);

/**
 * @template {Draft} T
 * @param {Import} open
 * @param {T[]} rules
 * @returns {T[]}
 */
const edited = ({ edits }, rules) => rules.map((rule) => ({ ...rule, ...edits.get(editKey(rule)) }));

/** @param {Rule[]} rules */
const stillSaved = (rules) => rules.flatMap((rule) => savedRules.current(rule) ?? []);

/** @returns {Draft[]} */
function reviewedRules() {
  if (!current) return [];
  const { sorted, added } = current;
  return added ? stillSaved([...added, ...sorted.saved]) : edited(current, [...sorted.new, ...sorted.saved]);
}

/** @param {Import} open */
function changesToSaved(open) {
  const { saved } = open.sorted;
  return edited(open, saved)
    .filter((rule, index) => JSON.stringify(rule) !== JSON.stringify(saved[index]))
    .map(({ id, enabled, surfaces }) => ({ id, enabled, surfaces }));
}

/**
 * @param {Import} open
 * @param {Draft} rule
 * @param {RuleChanges} changes
 */
function edit(open, rule, changes) {
  /** @param {RuleChanges} edits */
  function apply(edits) {
    open.edits.set(editKey(rule), edits);
    void refresh();
  }
  return undoHistory.perform((record) => {
    const before = open.edits.get(editKey(rule)) ?? {};
    apply({ ...before, ...changes });
    record({ label: changeLabel(rule, changes), undo: () => apply(before), owner: open });
    announce("");
  });
}

/** @param {{rule: Draft, reach?: Reach, isConfirmed: boolean}} entry */
function row({ rule, reach, isConfirmed }) {
  const saved = /** @type {Rule} */ (rule);
  if (isConfirmed) {
    return ruleRow(
      { rule, reach },
      (changes) => changeRule(saved, changes),
      () => removeRules([saved]),
    );
  }
  const tag = saved.id ? say("alreadySaved") : "";
  return ruleRow({ rule, reach, tag }, (changes) => current && edit(current, rule, changes));
}

const list = new PagedList(find("#review-rules", HTMLElement), row);

/** @param {Import} open */
function drawHeading(open) {
  const { sorted, added, source } = open;
  const [fresh, known, changed] = [sorted.new.length, sorted.saved.length, changesToSaved(open).length];
  setText(
    title,
    added ? say("review_saved", stillSaved(added).length, source) : say("review_read", fresh + known, source),
  );
  setText(find("#review-known", HTMLElement), known > 0 && !added ? say("review_known", known) : "");
  const withChanges = fresh > 0 ? say("confirmBoth", fresh, changed) : say("confirmChanges", changed);
  setText(confirmButton, changed > 0 ? withChanges : say("confirmImport", fresh));
  confirmButton.hidden = fresh + changed === 0;
}

function draw() {
  panel.hidden = !current;
  const rules = reviewedRules();
  const isConfirmed = Boolean(current?.added);
  const entries = widestFirst(rules, (rule) => reaches.get(reachKey(rule)));
  list.show(entries.map((entry) => ({ ...entry, isConfirmed })));
  if (!current) return;
  drawHeading(current);
  together.hidden = rules.length === 0;
  find("#review-choice", HTMLElement).hidden = isConfirmed;
  find("#player-reminder", HTMLElement).hidden = !current.fromPlayer;
  find("#flash-list", HTMLElement).hidden = current.regexLikeWords === 0 || isConfirmed;
  setText(find("#flash-list p", HTMLElement), say("regexLikeWords", current.regexLikeWords));
}

/** @param {Draft} rule */
function mayMatch(rule) {
  const reach = reaches.get(reachKey(rule));
  return rule.enabled && reach && reach.count + reach.inactive + reach.untried > 0;
}

/**
 * @param {Draft[]} rules
 * @returns {Promise<Sorted>}
 */
const sortOut = (rules) => askDaemon("/v1/rules/review", { json: { rules } });

async function refresh() {
  const [open, refreshing] = [current, ++latestRefresh];
  draw();
  if (!open) return;
  together.ariaBusy = "true";
  if (!together.textContent) setText(together, say("reach_measuring"));
  try {
    if (!open.added && open.sorted.revision !== savedRules.revision) {
      const sorted = await sortOut(open.drafts);
      if (refreshing !== latestRefresh || open.added) return;
      open.sorted = sorted;
    }
    const unmeasured = reviewedRules().filter((rule) => isStale || !reaches.has(reachKey(rule)));
    const each = await measureReach(unmeasured);
    if (refreshing !== latestRefresh) return;
    if (isStale) reaches = new Map();
    isStale = false;
    if (each.total + each.untried > 0) {
      unmeasured.forEach((rule, index) => reaches.set(reachKey(rule), each.reaches[index]));
    }
    draw();

    const joint = await measureReach(reviewedRules().filter(mayMatch));
    if (refreshing === latestRefresh) setText(together, jointReach(joint));
  } catch (error) {
    setText(together, "");
    throw error;
  } finally {
    if (refreshing === latestRefresh) together.ariaBusy = null;
  }
}

/**
 * @param {Import} open
 * @param {Skipped[]} [onSaving]
 */
function listSkipped({ skipped, sorted }, onSaving = []) {
  const repeated = sorted.skipped.map((each) =>
    each.code === "duplicate" ? { ...each, code: "repeated" } : each,
  );
  showSkipped(find("#review-skipped", HTMLElement), [...skipped, ...repeated, ...onSaving]);
}

function close() {
  if (current) undoHistory.forget(current);
  current = null;
  reaches = new Map();
  setText(together, "");
  list.rewind();
  void refresh();
}

/** @param {ReadLists} read */
export async function review(read) {
  const sorted = await sortOut(read.drafts);
  close();
  current = { ...read, sorted, edits: new Map() };
  listSkipped(current);
  const refreshing = refresh();
  title.focus();
  await refreshing;
}

/** @param {Import} open */
function save(open) {
  return undoHistory.perform(async (record) => {
    if (open.added) return;
    const addition = await saveRules({ rules: edited(open, open.sorted.new), changes: changesToSaved(open) });
    const { added, previous = [], skipped } = addition;
    open.added = added;
    undoHistory.forget(open);
    const undo = () => takeBack(addition).finally(() => current === open && close());
    const canUndo = changedAnything(addition);
    if (canUndo) record({ label: say("step_import", open.source), undo });
    const counts = [added.length, previous.length];
    announce(previous.length > 0 ? say("importedAndChanged", ...counts) : say("imported", added.length), {
      canUndo,
    });
    if (current !== open) return;
    listSkipped(open, skipped);
    title.focus();
    void refresh();
  });
}

confirmButton.onclick = () => current && save(current);

find("#cancel-import", HTMLButtonElement).onclick = () => {
  close();
  find("#choose-list", HTMLButtonElement).focus();
};

reachBasis.addEventListener("change", () => (isStale = true));

/** @type {number | null} */
let drawnRevision = null;

export function redrawReview() {
  if (!current || (!isStale && drawnRevision === savedRules.revision)) return;
  drawnRevision = savedRules.revision;
  void refresh();
}
