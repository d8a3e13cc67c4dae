// What was hidden on the chosen page, and why.

import { categoryName, inOrder } from "../categories.js";
import { button, find, make, say, setText } from "../dom.js";
import { findingDetail, markedText } from "../finding.js";
import { showReloadNotice } from "../reload-notice.js";
import { chosenPage } from "./chosen-page.js";
import { fillChoices, fillSurfaces, searchFor } from "./filters.js";
import { foldCopies, inPageOrder, lineRow } from "./line-row.js";
import { PagedList } from "./paged-list.js";
import { correct, correctedTo, rulebook } from "./rulebook.js";
import { offerSenders } from "./senders.js";
import { Timeline } from "./timeline.js";

/** @import { HiddenLine, HiddenList } from "../../shared/messages.js" */

/** @typedef {{line: HiddenLine, copies: number, details: string[]}} Entry */

const search = find("#hidden-search", HTMLInputElement);
const category = find("#hidden-category", HTMLSelectElement);
const surface = find("#hidden-surface", HTMLSelectElement);
const stretchButton = find("#hidden-span", HTMLButtonElement);
const list = new PagedList(find("#hidden-lines", HTMLElement), row);
const timeline = new Timeline(refilter);

/** @type {HiddenList} Each line's findings are those that apply, its reason first. */
let hidden = { lines: [], omitted: 0 };
let latestLoad = 0;

/** @param {Entry} entry */
function row(entry) {
  const { text, findings, reason, severity } = entry.line;
  const categories = [...new Set(findings.map((finding) => finding.category))];
  return lineRow(entry, {
    text: markedText(text, findings),
    tags: categories.map((name) => make("span", { className: "tag" }, categoryName(name))),
    details: [
      ...entry.details,
      severity !== undefined && say("severity", severity.toFixed(2)),
      !reason && say("backOnReload"),
    ],
    action: reason ? button(say("thisWasFine"), () => correct("allow", text)) : false,
  });
}

/** @param {HiddenLine} line */
const detailsOf = ({ text, findings }) =>
  findings.map((finding) => findingDetail(text, finding, rulebook.rules));

/** The video's length, or failing that the last hidden danmaku's time; 0 without any. */
function videoLength() {
  const times = hidden.lines.flatMap(({ kind, time }) =>
    kind === "danmaku" && time !== undefined ? time : [],
  );
  return times.length > 0 ? chosenPage.report?.duration || Math.max(1, ...times) : 0;
}

function draw() {
  const { lines, omitted } = hidden;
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
  const entries = foldCopies(listed, ({ kind, reason, text }) => `${kind} ${reason?.category} ${text}`);
  list.show(
    entries.map((entry) => ({ ...entry, details: detailsOf(entry.line) })),
    say(lines.length > 0 ? "nothingFound" : "nothingHidden"),
  );
  const summary = [
    listed.length > 0 &&
      say(listed.length < lines.length ? "someLines" : "linesHidden", listed.length, lines.length),
    omitted > 0 && say("omitted", omitted),
  ];
  setText(find("#hidden-summary", HTMLElement), summary.filter(Boolean).join(" · "));
}

function refilter() {
  list.rewind();
  draw();
}

async function load() {
  const loading = ++latestLoad;
  const { lines: told, omitted } = await chosenPage.hiddenLines();
  if (loading !== latestLoad) return;
  const isFine = correctedTo("allow");
  const lines = told.filter((line) => line.cut || !isFine(line));
  for (const line of lines) if (isFine(line)) Object.assign(line, { reason: null, findings: [] });
  hidden = { lines: lines.sort(inPageOrder), omitted };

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
  find("#reload", HTMLButtonElement).onclick = () => chosenPage.reloadPlayer();
  chosenPage.addEventListener("chosen", () => timeline.clear());
  return load;
}
