// The chosen page's lines that were not hidden, for finding one that should have been.

import { button, find, say, setText } from "../dom.js";
import { chosenPage } from "./chosen-page.js";
import { fillSurfaces, searchFor } from "./filters.js";
import { blockSender, hideLike, lineActions } from "./line-actions.js";
import { lineRow } from "./line-row.js";
import { foldCopies, inListOrder } from "./lines.js";
import { PagedList } from "./paged-list.js";
import { personOf, senderOf } from "./people.js";
import { measureReach } from "./reach.js";
import { savedRules } from "./saved-rules.js";

/** @import { Settings } from "../../shared/messages.js" */
/** @import { Draft } from "../daemon.js" */
/** @import { PageLine } from "./lines.js" */

/** @typedef {{draft: Draft, line: PageLine}} Act */

const search = find("#visible-search", HTMLInputElement);
const surface = find("#visible-surface", HTMLSelectElement);
const list = new PagedList(find("#visible-lines", HTMLElement), row);

/** @type {PageLine[]} */
let lines = [];
/** @type {Act[]} What the viewer did to lines of the chosen page. */
let acts = [];
/** @type {PageLine[]} Kept until the viewer refreshes: newer chat would push the rows down. */
let chat = [];
let latestLoad = 0;
let loadedFor = "";

/** @param {{line: PageLine, copies: number}} entry */
function row(entry) {
  const { line } = entry;
  const actions = [
    senderOf(line) !== undefined && button(say("blockSender"), () => blockSender(line)),
    button(say("hideLikeThis"), () => hideLike(line)),
  ];
  return lineRow(entry, { text: [line.text], actions });
}

function draw() {
  const found = searchFor(search.value);
  const listed = lines.filter(
    (line) => (!surface.value || line.kind === surface.value) && found(line.text, line.name),
  );
  list.show(
    foldCopies(listed, ({ kind, text }) => `${kind} ${text.trim()}`),
    say("nothingFound"),
  );
  const summary = [
    listed.length > 0 && say("linesVisible", listed.length),
    chat.length > 0 && say("onlyRecent"),
  ];
  setText(find("#visible-summary", HTMLElement), summary.filter(Boolean).join(" · "));
}

/**
 * The tab takes seconds to judge a long video again, and never returns to chat that has scrolled away.
 * So the daemon is asked which of the viewer's latest rules hide their lines.
 * @returns {Promise<(line: PageLine) => boolean>}
 */
async function hiddenByActs() {
  const inForce = [...savedRules.rules.values()].filter((rule) => rule.action === "block" && rule.enabled);
  const keyOf = (/** @type {Draft} */ rule) => personOf(rule) ?? `${rule.type} ${rule.pattern}`;
  const saved = new Set(acts.length > 0 ? inForce.map(keyOf) : []);
  const standing = acts.filter(({ draft }) => saved.has(keyOf(draft)));
  const trials = await Promise.all(standing.map(({ draft, line }) => measureReach([draft], [line])));
  const hiding = standing.filter((_, index) => trials[index]?.matched);
  return (line) =>
    hiding.some((act) => {
      const isSameLine = act.line.kind === line.kind && act.line.text === line.text;
      return isSameLine && (act.draft.type === "like" || act.line.sender === line.sender);
    });
}

async function load() {
  const loading = ++latestLoad;
  const [all, isHidden] = await Promise.all([chosenPage.allLines(), hiddenByActs()]);
  if (loading !== latestLoad) return;
  const latest = new Map(all.filter(({ kind }) => kind === "live").map((line) => [line.id, line]));
  chat = chat.length > 0 ? chat.map((line) => latest.get(line.id) ?? line) : [...latest.values()];
  const listed = [...all.filter(({ kind }) => kind !== "live"), ...chat];
  lines = inListOrder(listed.filter((line) => !line.hidden && line.text.trim() && !isHidden(line)));
  draw();
}

export function visibleView() {
  fillSurfaces(surface);
  search.oninput = surface.onchange = () => {
    list.rewind();
    draw();
  };
  find("#visible-refresh", HTMLButtonElement).onclick = () => {
    chat = [];
    return load();
  };
  lineActions.addEventListener("acted", (event) => {
    const act = /** @type {CustomEvent<Act>} */ (event).detail;
    if (act.draft.action === "block") acts.push(act);
    if (location.hash === "#visible") void load();
  });
  chosenPage.addEventListener("chosen", () => ([acts, chat] = [[], []]));
  window.addEventListener("hashchange", () => ([loadedFor, chat] = ["", []]));

  return (/** @type {Settings} */ { revision }) => {
    // A live room changes every second, and its list would run away under the pointer.
    const { report } = chosenPage;
    const page = report?.surfaces.includes("live") ? chosenPage.identity : report;
    const state = JSON.stringify([revision, savedRules.revision, page]);
    if (state !== loadedFor) void load();
    loadedFor = state;
  };
}
