// A copy of the viewer's rules, and the changes to them. Each can be undone.

import { askDaemon, Refusal } from "../daemon.js";
import { say } from "../dom.js";
import { shortName } from "../finding.js";
import { undoHistory } from "./history.js";
import { skipReason } from "./skipped.js";
import { announce } from "./toast.js";

/** @import { Effect } from "../../shared/obstacles.js" */
/** @import { Draft, Rule, Skipped } from "../daemon.js" */

/**
 * @typedef {Partial<Pick<Draft, "enabled" | "surfaces">>} RuleChanges
 *
 * @typedef {object} Addition
 * @property {Rule[]} added With those that were only switched on.
 * @property {Skipped[]} skipped
 * @property {Rule[]} replaced
 * @property {Rule[]} [previous] The saved rules that changed, as they were.
 * @property {Effect} [effect]
 */

/** @param {Rule} rule A rule that was removed and put back has a new id, but still this. */
const identityOf = ({ action, type, pattern, created }) => JSON.stringify([action, type, pattern, created]);

export const savedRules = new (class extends EventTarget {
  /** @type {Map<number, Rule>} Newest first. */
  rules = new Map();
  /** @type {Map<string, Rule[]> | undefined} */
  #byIdentity;
  /** @type {number | null} */
  revision = null;

  /** @param {number} [revision] As named in one of the daemon's answers. Without it, the latest. */
  async loadAt(revision) {
    await navigator.locks.request("saved-rules", async () => {
      if (revision === this.revision) return;
      /** @type {{rules: Rule[], revision: number}} */
      const answer = await askDaemon("/v1/rules");
      if (answer.revision === this.revision) return;
      answer.rules.sort((a, b) => (b.created ?? 0) - (a.created ?? 0) || b.id - a.id);
      this.revision = answer.revision;
      this.rules = new Map(answer.rules.map((rule) => [rule.id, rule]));
      this.#byIdentity = undefined;
      this.dispatchEvent(new Event("change"));
    });
  }

  /** @param {Rule} rule As it once was. */
  current(rule) {
    this.#byIdentity ??= Map.groupBy(this.rules.values(), identityOf);
    const same = this.#byIdentity.get(identityOf(rule));
    return same?.find(({ id }) => id === rule.id) ?? same?.[0];
  }
})();

/**
 * @param {string} path
 * @param {object} json
 */
async function change(path, json) {
  const answer = await askDaemon(path, { json, changes: true });
  // The change is made, and must reach the history even if the list cannot be read just now.
  await savedRules.loadAt(answer.revision).catch(() => {});
  return answer;
}

/**
 * @param {{rules?: Draft[], changes?: (RuleChanges & {id: number})[], item?: object, context?: object}} body
 * @returns {Promise<Addition>}
 */
export const saveRules = (body) => change("/v1/rules", { rules: [], ...body });

/**
 * @param {Rule[]} rules
 * @returns {Promise<{removed: Rule[]}>}
 */
const remove = (rules) => change("/v1/rules/remove", { ids: rules.map(({ id }) => id) });

/** @param {Addition} addition */
export const changedAnything = ({ added, previous = [] }) => added.length + previous.length > 0;

/**
 * @param {Addition} addition
 * @returns {Promise<boolean>} Whether any of it was still there.
 */
export async function takeBack({ added, replaced, previous = [] }) {
  await savedRules.loadAt();
  const existed = new Set(previous.map(({ id }) => id));
  const made = added.flatMap((rule) => (existed.has(rule.id) ? [] : (savedRules.current(rule) ?? [])));
  const changes = previous.flatMap((rule) => {
    const now = savedRules.current(rule);
    return now ? { id: now.id, enabled: rule.enabled, surfaces: rule.surfaces } : [];
  });
  if (made.length > 0) await remove(made);
  if (changes.length + replaced.length > 0) await saveRules({ rules: replaced, changes });
  return made.length + changes.length + replaced.length > 0;
}

/**
 * @param {Draft} draft
 * @param {string} done What to announce.
 */
export function addRule(draft, done, label = say("step_addRule", shortName(draft))) {
  return undoHistory.perform(async (record) => {
    const addition = await saveRules({ rules: [draft] });
    const [rule] = addition.added;
    if (!rule) throw new Refusal(say("labelled", shortName(draft), addition.skipped.map(skipReason).join()));
    record({ label, undo: () => takeBack(addition) });
    announce(done, { canUndo: true });
    return rule;
  });
}

/**
 * @param {Rule[]} rules
 * @param {{done?: string, label?: string}} [words]
 */
export function removeRules(rules, { done, label } = {}) {
  return undoHistory.perform(async (record) => {
    const { removed } = await remove(rules.flatMap((rule) => savedRules.current(rule) ?? []));
    const [first, second] = removed;
    if (!first) return;
    label ??= second ? say("step_removeRules", removed.length) : say("step_removeRule", shortName(first));
    record({ label, undo: () => saveRules({ rules: removed }) });
    announce(done ?? say("removed", removed.length), { canUndo: true });
  });
}

/**
 * @param {Draft} rule
 * @param {RuleChanges} changes
 */
export function changeLabel(rule, { enabled }) {
  if (enabled === undefined) return say("step_surfaces", shortName(rule));
  return say(enabled ? "step_switchOn" : "step_switchOff", shortName(rule));
}

/**
 * @param {Rule} rule
 * @param {RuleChanges} changes
 */
export function changeRule(rule, changes) {
  return undoHistory.perform(async (record) => {
    const { id } = savedRules.current(rule) ?? rule;
    const addition = await saveRules({ changes: [{ id, ...changes }] });
    if (!savedRules.current(rule)) throw new Refusal(say("error_no_such_rule"));
    if (!changedAnything(addition)) return;
    record({ label: changeLabel(rule, changes), undo: () => takeBack(addition) });
    announce("");
  });
}
