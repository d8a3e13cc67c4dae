// The first run: finds the daemon, asks about spoilers, and lets the viewer try a line.

import { watchAccess } from "../access.js";
import { BALANCED } from "../categories.js";
import { find, translatePage } from "../dom.js";
import { StatusLink } from "../status.js";
import { portForm, troublePanel } from "../trouble.js";
import { setUpTrial } from "./trial.js";

const beginButton = find("#begin", HTMLButtonElement);
const hideSpoilers = find("[value=hide]", HTMLInputElement);

const link = new StatusLink((status) => {
  showTrouble(status);
  showPort(status);
  const { settings } = status;
  find("#found", HTMLElement).hidden = !settings;
  for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = !settings;
  if (settings)
    find(settings.levels.spoiler ? "[value=hide]" : "[value=show]", HTMLInputElement).checked = true;
});
const showTrouble = troublePanel(find("#state", HTMLElement), find("#trouble", HTMLElement), link);
const showPort = portForm(find("#port-form", HTMLFormElement), link);

function begin() {
  beginButton.hidden = true;
  find("main", HTMLElement).hidden = false;
  find("#first-step", HTMLElement).focus();
  void link.poll();
}

translatePage();
watchAccess(find("main", HTMLElement));
setUpTrial();
find("#spoilers", HTMLElement).onchange = () =>
  link.changeSettings({ levels: { spoiler: hideSpoilers.checked ? BALANCED : 0 } });

// A page that opened by itself connects to nothing until the viewer says so.
if (location.hash === "#installed") {
  beginButton.hidden = false;
  beginButton.onclick = begin;
  beginButton.focus();
} else {
  begin();
}
