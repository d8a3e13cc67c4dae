// Phrases that several "lines like this" examples share. Each becomes a word rule only on a click.

import { askDaemon } from "../daemon.js";
import { button, find, make, say } from "../dom.js";
import { PagedList } from "./paged-list.js";
import { exampleChips, linesToTry, reachBasis, reachesIn, reachView } from "./reach.js";
import { addRule, savedRules } from "./saved-rules.js";

/** @import { Draft, Rule } from "../daemon.js" */
/** @import { Preview, Reach } from "./reach.js" */

/** @typedef {{rule: Draft, examples: Rule[]}} Suggestion */

const EXAMPLES = 3;

/** @returns {Promise<{suggestions: Suggestion[], preview: Preview}>} */
const ask = (json = {}) => askDaemon("/v1/rules/suggestions", { json });

/** @param {Rule} example */
export async function suggestionFrom(example) {
  const { suggestions } = await ask();
  return suggestions.find(({ examples }) => examples.some(({ id }) => id === example.id))?.rule.pattern;
}

/** @param {Suggestion & {reach?: Reach}} entry */
function row({ rule, examples, reach }) {
  const phrase = rule.pattern;
  // A rule that is saved, on or off, is not offered again.
  const decline = () =>
    addRule({ ...rule, enabled: false }, say("suggestionDeclined", phrase), say("step_decline", phrase));
  const actions = [
    button(say("acceptSuggestion"), () => addRule({ ...rule, enabled: true }, say("ruleAdded"))),
    button(say("declineSuggestion"), decline),
  ];
  for (const action of actions) action.ariaDescription = phrase;
  const about = make(
    "div",
    { className: "grow" },
    make("p", { className: "text" }, phrase),
    make("p", { className: "facts" }, say("sharedBy", examples.length)),
    exampleChips(examples.slice(0, EXAMPLES).map(({ pattern }) => pattern)),
    reach && reachView("block", reach),
  );
  return make("li", {}, about, ...actions);
}

const panel = find("#suggestions", HTMLElement);
const list = new PagedList(find(".list", HTMLElement, panel), row);
/** @type {number | null | undefined} */
let shownRevision;
let latestLoad = 0;

reachBasis.addEventListener("change", () => (shownRevision = undefined));

export async function showSuggestions() {
  if (shownRevision === savedRules.revision) return;
  shownRevision = savedRules.revision;
  const loading = ++latestLoad;
  // The page's lines are sent only if there is something to try on them.
  const first = await ask();
  const { suggestions, preview } = first.suggestions.length > 0 ? await ask(await linesToTry()) : first;
  if (loading !== latestLoad) return;
  const reaches = reachesIn(preview);
  list.show(suggestions.map((suggestion, index) => ({ ...suggestion, reach: reaches[index] })));
  panel.hidden = suggestions.length === 0;
}
