// The fields for a name and its aliases, with how they will be read.

import { find, make, say, translate } from "../dom.js";
import { aliasChips, hasSlash, looksLikeList, splitAliases } from "./aliases.js";

/** @typedef {import("./saved-names.js").NameDraft} NameDraft */

const ONE_CHARACTER = /^[\p{L}\p{N}]$/u;

/** @param {string} words */
const warning = (words) => make("p", { className: "warning" }, words);

/** @param {NameDraft} draft */
export function shortNameWarning({ name, aliases }) {
  const short = [name, ...aliases].filter((spelling) => ONE_CHARACTER.test(spelling));
  return short.length > 0 && warning(say("shortName", short.join(say("listSeparator"))));
}

/**
 * A one-line field would turn a pasted column's line breaks into spaces.
 * @param {HTMLInputElement} field
 */
function takePastedLines(field) {
  field.onpaste = (event) => {
    const lines =
      event.clipboardData
        ?.getData("text")
        .trim()
        .split(/[\r\n]+/) ?? [];
    if (lines.length < 2) return;
    event.preventDefault();
    const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
    field.setRangeText(lines.join(say("listSeparator")), start, end, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

/**
 * @param {NameDraft} start What the fields hold at first, and again after saving.
 * @param {string} label Of the button that saves.
 * @param {(draft: NameDraft) => Promise<unknown>} save
 */
export function nameForm(start, label, save) {
  const template = find("#name-form", HTMLTemplateElement).content;
  const form = document.importNode(find("form", HTMLFormElement, template), true);
  translate(form);
  const name = find("[name=spelling]", HTMLInputElement, form);
  const aliases = find("[name=aliases]", HTMLInputElement, form);
  const saveButton = find("button", HTMLButtonElement, form);
  name.defaultValue = start.name;
  aliases.defaultValue = start.aliases.join(say("listSeparator"));
  saveButton.textContent = label;
  let saving = false;

  /** @returns {NameDraft} */
  function draft() {
    const isUntouched = aliases.value === aliases.defaultValue;
    return {
      name: name.value.trim(),
      aliases: isUntouched ? start.aliases : splitAliases(aliases.value, start.aliases),
    };
  }

  function preview() {
    const typed = draft();
    saveButton.disabled = !typed.name;
    const notes = [
      typed.aliases.length > 0 && aliasChips(typed.aliases),
      typed.aliases.some(hasSlash) && make("p", { className: "quiet" }, say("slashKept")),
      shortNameWarning(typed),
      looksLikeList(typed.name) && warning(say("oneNameAtATime")),
    ];
    find("[role=status]", HTMLElement, form).replaceChildren(...notes.filter((note) => note !== false));
  }

  form.oninput = preview;
  form.onsubmit = async (event) => {
    event.preventDefault();
    // A second Enter would add the name twice, and leave only the second time to be undone.
    if (saving) return;
    saving = true;
    await save(draft()).finally(() => (saving = false));
    form.reset();
    preview();
    name.focus();
  };
  takePastedLines(aliases);
  preview();
  return form;
}
