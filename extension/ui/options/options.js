// Switches between the views, and redraws the open one when the settings, rules or page change.

import { watchAccess } from "../access.js";
import { find, say, setText, translatePage } from "../dom.js";
import { StatusLink } from "../status.js";
import { portForm, troublePanel } from "../trouble.js";
import { chosenPage } from "./chosen-page.js";
import { ignoreRepeats, keepFocus } from "./controls.js";
import { correctionsView } from "./corrections-view.js";
import { generalView } from "./general-view.js";
import { hiddenView } from "./hidden-view.js";
import { listsView } from "./lists-view.js";
import { mergedView } from "./merged-view.js";
import { namesView } from "./names-view.js";
import { showObstacles } from "./obstacles.js";
import { overridesView } from "./overrides-view.js";
import { reachBasis } from "./reach.js";
import { rulesView } from "./rules-view.js";
import { savedRules } from "./saved-rules.js";
import { savedSettings } from "./saved-settings.js";
import { announce } from "./toast.js";
import { setUpUndo } from "./undo.js";
import { visibleView } from "./visible-view.js";

/** @import { Settings } from "../../shared/messages.js" */

const FIRST_VIEW = "rules";

translatePage();
setUpUndo();
ignoreRepeats();
keepFocus();
watchAccess(find("main", HTMLElement));
find("#privacy", HTMLAnchorElement).href = `../../privacy.html#${say("language")}`;

/** @type {Settings | null} */
let settings = null;
let openView = FIRST_VIEW;

const link = new StatusLink((status) => {
  showTrouble(status);
  showPort(status);
  find("#views", HTMLElement).hidden = !status.settings;
  const changed = JSON.stringify(status.settings) !== JSON.stringify(settings);
  settings = status.settings;
  if (!settings) return;
  void savedRules.loadAt(settings.revision);
  void chosenPage.refresh();
  if (changed) draw();
});
const showTrouble = troublePanel(find("#state", HTMLElement), find("#trouble", HTMLElement), link);
const showPort = portForm(find("#port-form", HTMLFormElement), link);

/** @type {Map<string, (settings: Settings) => unknown>} */
const views = new Map(
  Object.entries({
    hidden: hiddenView(),
    merged: mergedView(),
    visible: visibleView(),
    rules: rulesView(),
    names: namesView(),
    lists: listsView(),
    corrections: correctionsView(),
    overrides: overridesView(),
    general: generalView(link),
  }),
);

function draw() {
  if (!settings) return;
  reachBasis.update(settings, savedRules.rules.values());
  views.get(openView)?.(settings);
}

function navigate() {
  openView = views.has(location.hash.slice(1)) ? location.hash.slice(1) : FIRST_VIEW;
  for (const name of views.keys()) {
    const section = find(`[data-view=${name}]`, HTMLElement);
    const anchor = find(`nav [href="#${name}"]`, HTMLElement);
    section.hidden = name !== openView;
    anchor.ariaCurrent = name === openView ? "page" : null;
    if (name !== openView) continue;
    setText(find("#view-title", HTMLElement), anchor.textContent ?? "");
    find("#page-choice", HTMLElement).hidden = !section.hasAttribute("data-about-page");
  }
  draw();
}

window.addEventListener("hashchange", () => {
  announce("");
  navigate();
  find("#view-title", HTMLElement).focus();
});
reachBasis.addEventListener("change", showObstacles);
savedSettings.addEventListener("change", () => link.act({ type: "popup:status" }));
savedRules.addEventListener("change", draw);
chosenPage.addEventListener("change", draw);
navigate();
void link.poll();
