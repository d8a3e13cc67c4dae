// The uploaders and series that have levels of their own.

import { BALANCED, categoryName, hasLevels, inOrder } from "../categories.js";
import { button, find, make, say } from "../dom.js";
import { revertOnFailure, showSaved } from "./controls.js";
import { PagedList } from "./paged-list.js";
import { changeSettings } from "./saved-settings.js";

/** @import { Override, Settings } from "../../shared/messages.js" */

/**
 * @param {string} category
 * @param {number | undefined} own
 */
function levelChoice(category, own) {
  const levels = hasLevels(category)
    ? [1, 2, 3].map((level) => new Option(say(`level${level}`), `${level}`))
    : [new Option(say("on"), `${own || BALANCED}`)];
  const select = make(
    "select",
    { className: "field", name: category },
    new Option(say("asUsual"), ""),
    new Option(say("off"), "0"),
    ...levels,
  );
  showSaved(select, `${own ?? ""}`);
  return select;
}

/** @param {{override: Override, categories: string[]}} entry */
function row({ override, categories }) {
  const name = override.name || override.id;
  const selects = categories.map((category) => levelChoice(category, override.levels[category]));
  const labels = selects.map((select) => make("label", {}, categoryName(select.name), select));
  const group = make("div", { className: "override-levels", role: "group", ariaLabel: name }, ...labels);

  function remove() {
    const overrides = [{ ...override, levels: {} }];
    return changeSettings({ overrides }, say("step_removeOverride", name), say("overrideRemoved", name));
  }

  group.onchange = () => {
    const own = selects.filter(({ value }) => value).map(({ name, value }) => [name, Number(value)]);
    const overrides = [{ ...override, levels: Object.fromEntries(own) }];
    const saving = own.length > 0 ? changeSettings({ overrides }, say("step_override", name)) : remove();
    return revertOnFailure(group, saving);
  };
  return make(
    "li",
    {},
    make("span", { className: "tag" }, say(`scope_${override.scope}`)),
    make("h3", { className: "grow" }, name),
    button(say("remove"), remove),
    group,
  );
}

export function overridesView() {
  const list = new PagedList(find("#override-list", HTMLElement), row);

  return (/** @type {Settings} */ { overrides = [], levels }) => {
    const categories = inOrder(Object.keys(levels));
    list.show(
      overrides.map((override) => ({ override, categories })),
      say("noOverrides"),
    );
  };
}
