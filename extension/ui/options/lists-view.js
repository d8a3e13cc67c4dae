// Import and export of block lists.

import { askDaemon, Refusal } from "../daemon.js";
import { find, say } from "../dom.js";
import { download } from "../download.js";
import { chosenPage } from "./chosen-page.js";
import { asDataUrl, chooseFilesWith } from "./files.js";
import { redrawReview, review } from "./review.js";
import { showSkipped } from "./skipped.js";

/**
 * @typedef {object} ReadList
 * @property {import("../daemon.js").Draft[]} rules
 * @property {import("../daemon.js").Skipped[]} skipped
 * @property {number} regex_like_words
 */

/**
 * @param {File} file
 * @param {boolean} flash Whether words that look like regexes are read as such, as the Flash player did.
 * @returns {Promise<ReadList>}
 */
async function read(file, flash) {
  try {
    return await askDaemon(`/v1/rules/read?flash=${flash}`, { file: await asDataUrl(file) });
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(say("labelled", file.name, error.message)) : error;
  }
}

/** @param {File[]} files */
async function importFiles(files, { fromPlayer = false, flash = false } = {}) {
  const lists = [];
  for (const file of files) lists.push(await read(file, flash));
  const drafts = lists.flatMap(({ rules }) => rules);
  const skipped = lists.flatMap((list) => list.skipped);
  if (drafts.length + skipped.length === 0)
    throw new Refusal(say(fromPlayer ? "takeOver_empty" : "listEmpty"));

  find("#read-as-regexes", HTMLButtonElement).onclick = () => importFiles(files, { fromPlayer, flash: true });
  const regexLikeWords = flash ? 0 : lists.reduce((sum, list) => sum + list.regex_like_words, 0);
  const source = files.length > 1 ? say("files", files.length) : (files[0]?.name ?? "");
  await review({ source, drafts, skipped, fromPlayer, regexLikeWords });
}

async function takeOver() {
  if (!chosenPage.report) throw new Refusal(say("takeOver_noPage"));
  const stored = await chosenPage.playerList();
  if (!stored) throw new Refusal(say("takeOver_empty"));
  await importFiles([new File([stored], say("playersList"))], { fromPlayer: true });
}

/** @param {"json" | "xml"} format */
async function exportList(format) {
  const { content, skipped } = await askDaemon(`/v1/rules/export?format=${format}`);
  download(`localguard-blocklist.${format}`, content);
  showSkipped(find("#export-skipped", HTMLElement), skipped);
}

export function listsView() {
  chooseFilesWith(find("#choose-list", HTMLButtonElement), find("#list-file", HTMLInputElement), importFiles);
  find("#take-over", HTMLButtonElement).onclick = takeOver;
  find("#export-json", HTMLButtonElement).onclick = () => exportList("json");
  find("#export-xml", HTMLButtonElement).onclick = () => exportList("xml");
  return redrawReview;
}
