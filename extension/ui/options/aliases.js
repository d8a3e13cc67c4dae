// Reads a typed list of aliases, and shows one.

import { make } from "../dom.js";

const PUNCTUATION = /[,，、､;；\n\t]/;
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
// Chinese is written without spaces, so one beside it separates. "Mira Vale" stays whole.
// A slash does not: it is part of names such as Fate/Zero and 命运/零.
const GAP = new RegExp(String.raw`[|｜。\u3000]|(?<=${UNSPACED})\s|\s(?=${UNSPACED})`, "u");

/**
 * @param {string} typed
 * @param {string[]} saved Aliases that stay whole, whatever they hold.
 */
export function splitAliases(typed, saved) {
  const pieces = typed
    .split(PUNCTUATION)
    .flatMap((piece) => (saved.includes(piece.trim()) ? [piece] : piece.split(GAP)));
  return [...new Set(pieces.map((piece) => piece.trim()).filter(Boolean))];
}

/** @param {string} name */
export const looksLikeList = (name) => PUNCTUATION.test(name);

/** @param {string} alias */
export const hasSlash = (alias) => /[/／]/.test(alias);

/** @param {string[]} aliases */
export function aliasChips(aliases) {
  return make("div", { className: "aliases" }, ...aliases.map((alias) => make("bdi", {}, alias)));
}
