// The lines that the viewer marked as fine or as unwanted.

import { button, find, make, say } from "../dom.js";
import { shortName } from "../finding.js";
import { searchFor } from "./filters.js";
import { PagedList } from "./paged-list.js";
import { removeRules, savedRules } from "./saved-rules.js";

/** @param {import("../daemon.js").Rule} rule */
function row(rule) {
  const { action, pattern } = rule;
  const tag = make(
    "span",
    { className: `tag ${action}` },
    say(action === "allow" ? "thisWasFine" : "hideLikeThis"),
  );
  const words = { done: say("correctionRemoved"), label: say("step_removeCorrection", shortName(rule)) };
  return make(
    "li",
    {},
    make("p", { className: "text grow" }, pattern),
    !rule.enabled && make("span", { className: "quiet" }, say("kind_off")),
    tag,
    button(say("remove"), () => removeRules([rule], words)),
  );
}

export function correctionsView() {
  const search = find("#correction-search", HTMLInputElement);
  const list = new PagedList(find("#correction-list", HTMLElement), row);

  function draw() {
    const corrections = [...savedRules.rules.values()].filter(({ type }) => type === "like");
    const found = searchFor(search.value);
    search.hidden = corrections.length === 0;
    list.show(
      corrections.filter(({ pattern }) => found(pattern)),
      say(corrections.length > 0 ? "nothingFound" : "noCorrections"),
    );
  }

  search.oninput = draw;
  return draw;
}
