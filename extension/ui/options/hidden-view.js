// What was hidden on the chosen page, and why.

import { categoryName, inOrder } from "../categories.js";
import { button, find, make, say, setText } from "../dom.js";
import { findingDetail, markedText, severityInWords } from "../finding.js";
import { showReloadNotice } from "../reload-notice.js";
import { chosenPage } from "./chosen-page.js";
import { fillChoices, fillSurfaces, searchFor } from "./filters.js";
import { allowLike, unblock } from "./line-actions.js";
import { lineRow } from "./line-row.js";
import { foldCopies, inListOrder, withoutArrivals } from "./lines.js";
import { PagedList } from "./paged-list.js";
import { personOf } from "./people.js";
import { savedRules } from "./saved-rules.js";
import { offerSenders } from "./senders.js";
import { Timeline } from "./timeline.js";

/** @import { HiddenLine } from "../../shared/messages.js" */
/** @import { Rule } from "../daemon.js" */

/** @typedef {{line: HiddenLine, copies: number, details: string[], blocking?: Rule}} Entry */

const search = find("#hidden-search", HTMLInputElement);
const category = find("#hidden-category", HTMLSelectElement);
const surface = find("#hidden-surface", HTMLSelectElement);
const stretchButton = find("#hidden-span", HTMLButtonElement);
const list = new PagedList(find("#hidden-lines", HTMLElement), row);
const timeline = new Timeline(refilter);
const withButtons = [find("#hidden-lines ul", HTMLElement), find("#senders", HTMLElement)];

/** @type {{lines: HiddenLine[], omitted: number, waiting: number}} A line's reason is its first finding. */
let hidden = { lines: [], omitted: 0, waiting: 0 };
let latestLoad = 0;

/** @param {Entry} entry */
function row(entry) {
  const { line, blocking } = entry;
  const { text, findings, reason, truncated } = line;
  const categories = new Set(findings.map((finding) => finding.category));
  return lineRow(entry, {
    text: markedText(text, findings),
    tags: [...categories].map((name) => make("span", { className: "tag" }, categoryName(name))),
    details: [
      ...entry.details,
      severityInWords(line),
      Boolean(truncated) && say("truncated"),
      !reason && say("backOnReload"),
    ],
    actions: [
      blocking && button(say("unblock"), () => unblock(blocking)),
      reason && button(say("thisWasFine"), () => allowLike(line)),
    ],
  });
}

/** @param {HiddenLine} line */
const detailsOf = ({ text, findings }) =>
  findings.map((finding) => findingDetail(text, finding, savedRules.rules));

/** @param {HiddenLine} line */
function ruleBlockingSender({ findings }) {
  const rules = findings.map(({ rule }) => savedRules.rules.get(Number(rule)));
  return rules.find((rule) => rule && personOf(rule));
}

/** The video's length, or failing that the last hidden danmaku's time; 0 without any. */
function videoLength() {
  const times = hidden.lines.flatMap(({ kind, time }) =>
    kind === "danmaku" && time !== undefined ? time : [],
  );
  return times.length > 0 ? chosenPage.report?.duration || Math.max(1, ...times) : 0;
}

function draw() {
  const { lines, omitted, waiting } = hidden;
  const found = searchFor(search.value);
  const matching = lines.filter(
    (line) =>
      (!category.value || line.findings.some((finding) => finding.category === category.value)) &&
      (!surface.value || line.kind === surface.value) &&
      (found(line.text, line.name, line.sender) || found(...detailsOf(line))),
  );
  timeline.show(matching, videoLength());
  stretchButton.hidden = !timeline.stretch;
  setText(stretchButton, `${timeline.stretch} ×`);
  stretchButton.ariaLabel = say("wholeVideo");

  const listed = matching.filter((line) => timeline.includes(line));
  const entries = foldCopies(
    listed,
    (line) => `${line.kind} ${line.reason?.category} ${ruleBlockingSender(line)?.id} ${line.text}`,
  );
  list.show(
    entries.map((entry) => ({
      ...entry,
      details: detailsOf(entry.line),
      blocking: ruleBlockingSender(entry.line),
    })),
    say(lines.length > 0 ? "nothingFound" : "nothingHidden"),
  );
  const summary = [
    listed.length > 0 &&
      say(listed.length < lines.length ? "someLines" : "linesHidden", listed.length, lines.length),
    omitted > 0 && say("omitted", omitted),
    waiting > 0 && say("linesWaiting", waiting),
  ];
  setText(find("#hidden-summary", HTMLElement), summary.filter(Boolean).join(" · "));
}

function refilter() {
  list.rewind();
  draw();
}

/** "This was fine" beats every finding, so the list need not wait for the tab to judge a long video again. */
function calledFine() {
  const rules = [...savedRules.rules.values()].filter(
    ({ type, action, enabled }) => type === "like" && action === "allow" && enabled,
  );
  const byText = Map.groupBy(rules, ({ pattern }) => pattern);
  return (/** @type {HiddenLine} */ { text, kind }) =>
    byText.get(text)?.some(({ surfaces }) => surfaces.includes(kind));
}

async function load() {
  const loading = ++latestLoad;
  const { lines: told, omitted } = await chosenPage.hiddenLines();
  if (loading !== latestLoad) return;
  const isFine = calledFine();
  const all = told.filter((line) => line.cut || !isFine(line));
  for (const line of all) if (isFine(line)) Object.assign(line, { reason: null, findings: [] });
  const isAimedAt = withButtons.some((element) => element.matches(":hover"));
  const lines = inListOrder(isAimedAt ? withoutArrivals(all, hidden.lines) : all);
  hidden = { lines, omitted, waiting: all.length - lines.length };

  const present = new Set(lines.flatMap(({ findings }) => findings.map((finding) => finding.category)));
  fillChoices(category, [
    ["", say("allCategories")],
    ...inOrder(present).map((name) => /** @type {[string, string]} */ ([name, categoryName(name)])),
  ]);
  showReloadNotice(chosenPage.report);
  offerSenders(lines);
  draw();
}

export function hiddenView() {
  fillSurfaces(surface);
  search.oninput = category.onchange = surface.onchange = refilter;
  stretchButton.onclick = () => {
    timeline.clear();
    refilter();
    search.focus();
  };
  for (const element of withButtons) element.onpointerleave = () => hidden.waiting > 0 && load();
  find("#reload", HTMLButtonElement).onclick = () => chosenPage.reloadPlayer();
  chosenPage.addEventListener("chosen", () => timeline.clear());
  return load;
}
