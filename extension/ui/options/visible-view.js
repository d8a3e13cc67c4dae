// The chosen page's lines that were not hidden, for finding one that should have been.

import { askDaemon } from "../daemon.js";
import { button, find, say, setText } from "../dom.js";
import { chosenPage } from "./chosen-page.js";
import { fillSurfaces, searchFor } from "./filters.js";
import { foldCopies, inPageOrder, lineRow } from "./line-row.js";
import { PagedList } from "./paged-list.js";
import { correct, correctedTo } from "./rulebook.js";
import { amend } from "./toast.js";

/** @import { Item, Settings } from "../../shared/messages.js" */

/** @typedef {import("./line-row.js").PageLine} PageLine */

const search = find("#visible-search", HTMLInputElement);
const surface = find("#visible-surface", HTMLSelectElement);
const list = new PagedList(find("#visible-lines", HTMLElement), row);

/** @type {{line: PageLine, copies: number}[]} */
let entries = [];
let latestLoad = 0;
let loadedFor = "";

/** @param {PageLine} line */
async function hideLike({ text, kind, sender }) {
  await correct("block", text);
  const { verdicts } = await askDaemon("/v1/check", { json: { items: [{ text, kind, sender }] } });
  if (verdicts[0].allowed_by !== undefined) amend(say("page_allowedNote"));
}

/** @param {{line: PageLine, copies: number}} entry */
function row(entry) {
  const action = button(say("hideLikeThis"), () => hideLike(entry.line));
  return lineRow(entry, { text: [entry.line.text], action });
}

function draw() {
  const found = searchFor(search.value);
  const isUnwanted = correctedTo("block");
  const listed = entries.filter(
    ({ line }) =>
      (!surface.value || line.kind === surface.value) && found(line.text, line.name) && !isUnwanted(line),
  );
  list.show(listed, say("nothingFound"));
  const count = listed.reduce((sum, { copies }) => sum + copies, 0);
  setText(find("#visible-summary", HTMLElement), count > 0 ? say("linesVisible", count) : "");
}

/** @param {Item} line */
const keyOf = ({ kind, text }) => `${kind} ${text.trim()}`;

async function load() {
  const loading = ++latestLoad;
  const [all, hidden] = await Promise.all([chosenPage.allLines(), chosenPage.hiddenLines()]);
  if (loading !== latestLoad) return;
  const hiddenCopies = Map.groupBy(hidden.lines, keyOf);
  entries = foldCopies(all.sort(inPageOrder), keyOf)
    .map(({ line, copies }) => ({ line, copies: copies - (hiddenCopies.get(keyOf(line))?.length ?? 0) }))
    .filter(({ line, copies }) => copies > 0 && line.text.trim());
  draw();
}

export function visibleView() {
  fillSurfaces(surface);
  search.oninput = surface.onchange = () => {
    list.rewind();
    draw();
  };
  find("#visible-refresh", HTMLButtonElement).onclick = load;

  return (/** @type {Settings} */ { revision }) => {
    // A live room changes every second, and its list would run away under the pointer.
    const { report } = chosenPage;
    const state = JSON.stringify([revision, report?.surfaces.includes("live") ? report.streams : report]);
    if (state !== loadedFor) void load();
    else draw();
    loadedFor = state;
  };
}
