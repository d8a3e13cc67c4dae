// Notices when the browser withholds the extension's access to bilibili or the daemon, and asks for it.

import { button, make, say } from "./dom.js";

/**
 * @param {Element} parent Gets the notice as its first child.
 * @param {(wanted: {origins: string[]}) => unknown} ask Firefox asks only from within the click itself.
 */
export function watchAccess(parent, ask = (wanted) => chrome.permissions.request(wanted)) {
  const { host_permissions: hosts, content_scripts: scripts = [] } = chrome.runtime.getManifest();
  const origins = [...new Set([...hosts, ...scripts.flatMap(({ matches }) => matches ?? [])])];
  const allow = button(say("allowAccess"), () => ask({ origins }), "primary");
  const text = make("p", { role: "status" }, say("noAccess"));
  const notice = make("div", { id: "no-access", className: "notice", hidden: true }, text, allow);
  parent.prepend(notice);

  const update = async () => (notice.hidden = await chrome.permissions.contains({ origins }));
  chrome.permissions.onAdded.addListener(update);
  chrome.permissions.onRemoved.addListener(update);
  void update();
}
