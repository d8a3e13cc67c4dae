// One rule in a list, saved or about to be.

import { SURFACES } from "../daemon.js";
import { button, make, say } from "../dom.js";
import { ruleName } from "../finding.js";
import { reachView } from "./reach.js";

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
    make("input", { type: "checkbox", value, checked: chosen.includes(value) }),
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
 * @param {{rule: Draft, reach?: Reach}} entry
 * @param {(changes: Partial<Draft>) => unknown} onChange
 * @param {() => unknown} [onRemove]
 */
export function ruleRow({ rule, reach }, onChange, onRemove) {
  const { action, type, pattern, note, problem, origin, enabled } = rule;
  const toggle = make("input", { type: "checkbox", className: "switch", role: "switch", checked: enabled });
  toggle.ariaLabel = ruleName(rule);
  toggle.onchange = () => onChange({ enabled: toggle.checked });
  const facts = make(
    "p",
    { className: "facts" },
    make("span", { className: `tag ${action}` }, say(`action_${action}`)),
    make("span", {}, say(`type_${type}`)),
    note && make("span", {}, note),
    origin === "imported" && make("span", {}, say("kind_imported")),
    problem && make("span", { className: "warning" }, say("ruleStopped")),
  );
  // Lists block a lone space, which would leave its row blank.
  const text = make(
    "p",
    { className: `text ${type}` },
    pattern.replace(/^\s+|\s+$/g, (gap) => "␣".repeat(gap.length)),
  );
  return make(
    "li",
    {},
    toggle,
    make("div", { className: "grow" }, text, facts, reach && reachView(action, reach)),
    surfaceChoice(rule.surfaces, (surfaces) => onChange({ surfaces })),
    onRemove && button(say("remove"), onRemove),
  );
}

/**
 * @template {Draft} T
 * @param {T[]} rules
 * @param {(rule: T) => Reach | undefined} reachOf
 */
export function widestFirst(rules, reachOf) {
  const entries = rules.map((rule) => ({ rule, reach: reachOf(rule) }));
  /** @param {{reach?: Reach}} entry */
  const weight = ({ reach }) => (reach?.problem ? Number.MAX_SAFE_INTEGER : (reach?.count ?? 0));
  return entries.sort((a, b) => weight(b) - weight(a));
}
