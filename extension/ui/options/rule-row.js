// One rule in a list, saved or about to be.

import { SURFACES } from "../daemon.js";
import { button, make, say } from "../dom.js";
import { ruleName } from "../finding.js";
import { revertOnFailure } from "./controls.js";
import { isRefused, reachView } from "./reach.js";

/** @import { Kind } from "../../shared/messages.js" */

/**
 * @typedef {import("../daemon.js").Draft} Draft
 * @typedef {import("./reach.js").Reach} Reach
 */

/**
 * @param {Kind[]} chosen
 * @param {(surfaces: Kind[]) => unknown} onChange
 */
export function surfaceChoice(chosen, onChange) {
  const boxes = SURFACES.map((value) =>
    make("input", { type: "checkbox", value, defaultChecked: chosen.includes(value) }),
  );
  const labels = boxes.map((box) => make("label", {}, box, say(`surface_${box.value}`)));
  const group = make("div", { className: "surfaces", role: "group", ariaLabel: say("appliesTo") }, ...labels);
  const ticked = () => SURFACES.filter((_, index) => boxes[index]?.checked);
  // A rule needs a surface, so the last one stays ticked.
  group.onclick = (event) => {
    if (event.target instanceof HTMLInputElement && ticked().length === 0) event.preventDefault();
  };
  group.onchange = () => onChange(ticked());
  return group;
}

/**
 * @param {{rule: Draft, reach?: Reach, tag?: string}} entry
 * @param {(changes: import("./saved-rules.js").RuleChanges) => unknown} onChange
 * @param {() => unknown} [onRemove]
 */
export function ruleRow({ rule, reach, tag }, onChange, onRemove) {
  const { action, type, pattern, note, person, line, origin, enabled } = rule;
  const toggle = make("input", { type: "checkbox", className: "switch", role: "switch" });
  toggle.defaultChecked = enabled;
  /** @param {import("./saved-rules.js").RuleChanges} changes */
  const save = (changes) => revertOnFailure(row, onChange(changes));
  toggle.ariaLabel = ruleName(rule);
  toggle.onchange = () => save({ enabled: toggle.checked });
  const facts = make(
    "p",
    { className: "facts" },
    make("span", { className: `tag ${action}` }, say(`action_${action}`)),
    tag && make("span", { className: "tag" }, tag),
    make("span", {}, person ? say("labelled", say(`type_${type}`), pattern) : say(`type_${type}`)),
    line && make("span", {}, say("blockedFor", line)),
    note && make("span", {}, note),
    origin === "imported" && make("span", {}, say("kind_imported")),
  );
  // Lists block a lone space, which would leave its row blank.
  const text = make(
    "p",
    { className: `text ${type}` },
    person ?? pattern.replace(/^\s+|\s+$/g, (gap) => "␣".repeat(gap.length)),
  );
  /** @type {HTMLLIElement} */
  const row = make(
    "li",
    {},
    toggle,
    make("div", { className: "grow" }, text, facts, reach && reachView(action, reach)),
    surfaceChoice(rule.surfaces, (surfaces) => save({ surfaces })),
    onRemove && Object.assign(button(say("remove"), onRemove), { ariaDescription: ruleName(rule) }),
  );
  return row;
}

/**
 * @template {Draft} T
 * @param {T[]} rules
 * @param {(rule: T) => Reach | undefined} reachOf
 */
export function widestFirst(rules, reachOf) {
  const entries = rules.map((rule) => ({ rule, reach: reachOf(rule) }));
  /** @param {{reach?: Reach}} entry */
  function weight({ reach }) {
    if (!reach) return 0;
    // By all that it matches, so that the rows keep their order when an allow rule or a switch changes.
    return isRefused(reach) ? Number.MAX_SAFE_INTEGER : reach.count + reach.spared + reach.inactive;
  }
  return entries.sort((a, b) => weight(b) - weight(a));
}
