// The names that the viewer protects, and a box to try a line against them.

import { BALANCED } from "../categories.js";
import { button, find, make, say } from "../dom.js";
import { trialBox } from "../trial.js";
import { aliasChips } from "./aliases.js";
import { nameForm, shortNameWarning } from "./name-form.js";
import { PagedList } from "./paged-list.js";
import { addName, editName, removeName, savedNames } from "./saved-names.js";
import { changeSettings } from "./saved-settings.js";

/** @import { Settings } from "../../shared/messages.js" */

/** @typedef {import("./saved-names.js").ProtectedName} ProtectedName */

const container = find("#name-list", HTMLElement);
const list = new PagedList(container, (/** @type {{entry: ProtectedName, isOpen: boolean}} */ item) =>
  item.isOpen ? editingRow(item.entry) : row(item.entry),
);
/** @type {Map<number, ProtectedName>} As they were when opened: a change elsewhere must not wipe typing. */
const opened = new Map();

function draw() {
  const items = savedNames.names.map((entry) => ({
    entry: opened.get(entry.id) ?? entry,
    isOpen: opened.has(entry.id),
  }));
  list.show(items, say("noNames"));
}

/**
 * @param {ProtectedName} entry
 * @param {boolean} isOpen
 */
function setOpen(entry, isOpen) {
  if (isOpen) opened.set(entry.id, entry);
  else opened.delete(entry.id);
  draw();
  const first = container.querySelector(`[data-id="${entry.id}"] :is(input, button)`);
  if (first instanceof HTMLElement) first.focus();
}

/** @param {ProtectedName} entry */
function row(entry) {
  const about = [make("h3", { className: "text" }, entry.name), aliasChips(entry.aliases)];
  const actions = [
    button(say("edit"), () => setOpen(entry, true)),
    button(say("remove"), () => removeName(entry)),
  ];
  for (const action of actions) action.ariaDescription = entry.name;
  const words = make("div", { className: "grow" }, ...about, shortNameWarning(entry));
  const item = make("li", {}, words, ...actions);
  item.dataset.id = `${entry.id}`;
  return item;
}

/** @param {ProtectedName} entry */
function editingRow(entry) {
  const close = () => setOpen(entry, false);
  const form = nameForm(entry, say("save"), (draft) => editName(entry, draft).then(close));
  find(".tools", HTMLElement, form).append(button(say("cancel"), close));
  form.onkeydown = ({ key, isComposing }) => {
    // In an input method, Escape only drops the characters being composed.
    if (key === "Escape" && !isComposing) close();
  };
  const item = make("li", {}, form);
  item.dataset.id = `${entry.id}`;
  return item;
}

export function namesView() {
  find("#new-name", HTMLElement).append(nameForm({ name: "", aliases: [] }, say("addName"), addName));
  find("#switch-on", HTMLButtonElement).onclick = () =>
    changeSettings({ levels: { negativity: BALANCED } }, say("step_switchOnNames"));
  const trial = trialBox(find("#trial", HTMLFormElement), find("#verdict", HTMLElement));
  savedNames.addEventListener("change", () => {
    draw();
    void trial.repeat();
  });

  return (/** @type {Settings} */ { levels, revision }) => {
    find("#names-off", HTMLElement).hidden = Boolean(levels.negativity);
    return savedNames.loadAt(revision);
  };
}
