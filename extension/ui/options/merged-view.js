// The copies that were merged into another line on the chosen page.

import { find, say, setText } from "../dom.js";
import { chosenPage } from "./chosen-page.js";
import { searchFor } from "./filters.js";
import { lineRow } from "./line-row.js";
import { foldCopies, inListOrder } from "./lines.js";
import { PagedList } from "./paged-list.js";

/** @import { PageLine } from "./lines.js" */

/** @typedef {{line: PageLine, copies: number}} Entry */

export function mergedView() {
  const search = find("#merged-search", HTMLInputElement);
  const list = new PagedList(find("#merged-lines", HTMLElement), (/** @type {Entry} */ entry) =>
    lineRow(entry, { text: [entry.line.text] }),
  );
  /** @type {Entry[]} The most copied first. */
  let entries = [];
  let unlisted = 0;
  let latestLoad = 0;

  function draw() {
    const found = searchFor(search.value);
    const listed = entries.filter(({ line }) => found(line.text));
    list.show(listed, say(entries.length > 0 ? "nothingFound" : "nothingMerged"));
    const count = listed.reduce((sum, { copies }) => sum + copies, 0);
    const summary = [count > 0 && say("linesMerged", count), unlisted > 0 && say("omitted", unlisted)];
    setText(find("#merged-summary", HTMLElement), summary.filter(Boolean).join(" · "));
  }

  search.oninput = () => {
    list.rewind();
    draw();
  };
  return async () => {
    const loading = ++latestLoad;
    const { merged, mergedOmitted } = await chosenPage.hiddenLines();
    if (loading !== latestLoad) return;
    entries = foldCopies(inListOrder(merged), ({ kind, text }) => `${kind} ${text}`);
    entries.sort((a, b) => b.copies - a.copies);
    unlisted = mergedOmitted;
    draw();
  };
}
