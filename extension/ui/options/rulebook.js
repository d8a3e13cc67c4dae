// A copy of the viewer's rules, and the changes to them. Adding and removing can be undone.

import { askDaemon, Refusal, SURFACES } from "../daemon.js";
import { say } from "../dom.js";
import { skipReason } from "./skipped.js";
import { announce } from "./toast.js";

/** @import { Item } from "../../shared/messages.js" */

/**
 * @typedef {import("../daemon.js").Rule} Rule
 * @typedef {import("../daemon.js").Draft} Draft
 * @typedef {import("../daemon.js").Skipped} Skipped
 */

/**
 * @param {string} path
 * @param {object} json
 */
async function change(path, json, method = "POST") {
  const answer = await askDaemon(path, { method, json, changes: true });
  await rulebook.loadAt(answer.revision);
  return answer;
}

/**
 * @param {Draft[]} rules
 * @returns {Promise<{added: Rule[], skipped: Skipped[], replaced: Rule[]}>}
 */
const add = (rules) => change("/v1/rules", { rules });

/**
 * @param {Rule[]} rules
 * @returns {Promise<{removed: Rule[]}>}
 */
const remove = (rules) => change("/v1/rules/remove", { ids: rules.map(({ id }) => id) });

export const rulebook = new (class extends EventTarget {
  /** @type {Map<number, Rule>} Newest first. */
  rules = new Map();
  /** @type {number | null} */
  #revision = null;

  /** @param {number} revision As named in one of the daemon's answers. */
  async loadAt(revision) {
    await navigator.locks.request("rulebook", async () => {
      if (revision === this.#revision) return;
      /** @type {{rules: Rule[], revision: number}} */
      const answer = await askDaemon("/v1/rules");
      this.#revision = answer.revision;
      this.rules = new Map(answer.rules.sort((a, b) => b.id - a.id).map((rule) => [rule.id, rule]));
      this.dispatchEvent(new Event("change"));
    });
  }
})();

/** @param {Draft[]} drafts */
export async function importRules(drafts) {
  const result = await add(drafts);
  const { added } = result;
  announce(say("imported", added.length), added.length > 0 ? () => remove(added) : undefined);
  return result;
}

/**
 * @param {Draft} draft
 * @param {string} done What to announce.
 */
export async function addRule(draft, done) {
  const earlier = rulebook.rules;
  const {
    added: [rule],
    skipped,
    replaced,
  } = await add([draft]);
  if (!rule) throw new Refusal(skipped.map(skipReason).join());
  announce(done, async () => {
    // Typing a rule that was switched off switches it on.
    await (earlier.has(rule.id) ? changeRule(rule, { enabled: false }) : remove([rule]));
    if (replaced.length > 0) await add(replaced);
  });
}

/** @param {Rule[]} rules */
export async function removeRules(rules, done = say("removed", rules.length)) {
  const { removed } = await remove(rules);
  announce(done, () => add(removed));
}

/**
 * @param {Rule} rule
 * @param {Partial<Rule>} changes
 */
export function changeRule({ id }, changes) {
  return change(`/v1/rules/${id}`, changes, "PATCH");
}

/**
 * "This was fine" allows lines like `text`; "hide lines like this" blocks them.
 * @param {Draft["action"]} action
 * @param {string} text
 */
export function correct(action, text) {
  /** @type {Draft} */
  const draft = {
    action,
    type: "like",
    pattern: text,
    surfaces: SURFACES,
    enabled: true,
    origin: "correction",
  };
  return addRule(draft, say(action === "allow" ? "page_allowedLine" : "page_blockedLine"));
}

/**
 * The lists need not wait for the tab, which takes seconds to judge a long video again.
 * @param {Draft["action"]} action
 * @returns {(line: Item) => boolean} Whether that very line was corrected so.
 */
export function correctedTo(action) {
  const rules = [...rulebook.rules.values()].filter(
    (rule) => rule.type === "like" && rule.enabled && rule.action === action,
  );
  const byText = Map.groupBy(rules, ({ pattern }) => pattern);
  return ({ text, kind }) => byText.get(text)?.some(({ surfaces }) => surfaces.includes(kind)) ?? false;
}
