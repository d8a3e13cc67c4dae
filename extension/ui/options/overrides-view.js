// The uploaders and series that have levels of their own.

import { BALANCED, categoryName, hasLevels, inOrder } from "../categories.js";
import { button, find, make, say } from "../dom.js";
import { PagedList } from "./paged-list.js";
import { announce } from "./toast.js";

/** @import { Override, Settings } from "../../shared/messages.js" */

/** @typedef {(override: Override) => Promise<unknown>} Save */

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
  select.value = `${own ?? ""}`;
  return select;
}

/**
 * @param {{override: Override, categories: string[]}} entry
 * @param {Save} save
 */
function row({ override, categories }, save) {
  const name = override.name || override.id;
  const selects = categories.map((category) => levelChoice(category, override.levels[category]));
  const labels = selects.map((select) => make("label", {}, categoryName(select.name), select));
  const group = make("div", { className: "override-levels", role: "group", ariaLabel: name }, ...labels);

  async function remove() {
    await save({ ...override, levels: {} });
    announce(say("overrideRemoved", name), () => save(override));
  }

  group.onchange = () => {
    const own = selects.filter(({ value }) => value).map(({ name, value }) => [name, Number(value)]);
    return own.length > 0 ? save({ ...override, levels: Object.fromEntries(own) }) : remove();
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

/** @param {import("../status.js").StatusLink} link */
export function overridesView(link) {
  /** @type {Save} */
  const save = (override) => link.changeSettings({ overrides: [override] });
  const list = new PagedList(
    find("#override-list", HTMLElement),
    (/** @type {Parameters<typeof row>[0]} */ entry) => row(entry, save),
  );

  return (/** @type {Settings} */ { overrides = [], levels }) => {
    const categories = inOrder(Object.keys(levels));
    list.show(
      overrides.map((override) => ({ override, categories })),
      say("noOverrides"),
    );
  };
}
