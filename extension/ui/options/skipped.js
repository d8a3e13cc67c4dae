// Rules that were left out of an import or an export, each with its reason.

import { make, say } from "../dom.js";
import { PagedList } from "./paged-list.js";

/** @typedef {import("../daemon.js").Skipped} Skipped */

/** @param {Omit<Skipped, "pattern">} skipped */
export function skipReason({ code, reason, syntax }) {
  if (syntax) return say("skip_foreign_syntax", syntax);
  return say(`skip_${code}`) || reason;
}

/** @param {Skipped} skipped */
function row(skipped) {
  const pattern = make("p", { className: "text regex" }, skipped.pattern);
  const reason = make("p", { className: "facts", title: skipped.reason }, skipReason(skipped));
  return make("li", {}, make("div", { className: "grow" }, pattern, reason));
}

/**
 * @param {HTMLElement} container
 * @param {Skipped[]} skipped
 */
export function showSkipped(container, skipped) {
  container.replaceChildren();
  if (skipped.length === 0) return;
  const list = make("div", { className: "list" });
  new PagedList(list, row).show(skipped);
  const summary = make("summary", { className: "warning" }, say("skipped", skipped.length));
  container.append(make("details", { open: skipped.length <= 3 }, summary, list));
}
