// Plain words for the findings whose category alone would puzzle the viewer.

/** @import { Finding } from "./messages.js" */

const EXPLAINED = ["density", "author_level", "bot", "bot_account", "link"];

/**
 * @param {Finding} finding
 * @returns {string} Empty if the category says it all.
 */
export function sourceInWords({ source }) {
  return EXPLAINED.includes(source) ? chrome.i18n.getMessage(`source_${source}`) : "";
}
