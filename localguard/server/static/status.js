import { drawClients } from "./clients.js";
import { drawCondition } from "./condition.js";
import { byId, element, say } from "./dom.js";
import { drawOpinions } from "./opinions.js";

/**
 * @typedef {{category: string, level: number, spans: [number, number][]}} Finding
 * @typedef {{text: string, hide: boolean, findings: Finding[]}} Verdict
 */

const REFRESH_MS = 2000;
let latestTrial = 0;
const autostart = /** @type {HTMLInputElement} */ (byId("autostart"));

/** @param {boolean} isRunning */
function showRunning(isRunning) {
  byId("state").textContent = isRunning ? say.running : say.stopped;
  byId("state").className = isRunning ? "badge good" : "badge bad";
  byId("unlocked").inert = !isRunning;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>} The reply, or null if the daemon refused or is not running.
 */
async function ask(method, path, body) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.token}` };
  const reply = await fetch(path, { method, headers, body: body && JSON.stringify(body) }).catch(() => null);
  showRunning(Boolean(reply));
  if (reply?.status === 401) sessionStorage.removeItem("token");
  if (reply?.status === 403 && path === "/v1/visit") {
    byId("other-user").hidden = (await reply.json()).error !== "other_user";
  }
  byId("locked").hidden = Boolean(sessionStorage.token);
  byId("unlocked").hidden = !sessionStorage.token;
  return reply?.ok ? reply.json() : null;
}

/** @param {Verdict} verdict */
function drawVerdict({ text, hide, findings }) {
  const spans = findings.flatMap((finding) => finding.spans);
  // Spans count code points, as the spread does.
  const marked = [...text].map((character, index) =>
    spans.some(([start, end]) => start <= index && index < end) ? element("mark", "", character) : character,
  );
  const reasons = findings.map(({ category, level }) => `${say.categories[category]}${say.levels[level]}`);
  byId("verdict").replaceChildren(
    element("p", "", element("span", hide ? "badge bad" : "badge good", hide ? say.hidden : say.shown), ...marked),
    ...(reasons.length ? [element("p", "quiet", reasons.join(" · "))] : []),
  );
}

async function refresh() {
  if (!sessionStorage.token) return void (await ask("GET", "/v1/health"));
  drawClients(await ask("GET", "/v1/clients"), ask);
  drawCondition(await ask("GET", "/v1/status"));
}

async function showAutostart() {
  if (sessionStorage.token) autostart.checked = Boolean((await ask("GET", "/v1/autostart"))?.enabled);
}

async function spendLink() {
  const link = new URLSearchParams(location.hash.slice(1)).get("link");
  if (link) {
    history.replaceState(null, "", "/");
    const visit = await ask("POST", "/v1/visit", { link });
    if (visit) sessionStorage.token = visit.token;
  }
  await showAutostart();
  await refresh();
}

byId("try").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { value: text } = /** @type {HTMLInputElement} */ (byId("line"));
  const trial = ++latestTrial;
  const [checked, read] = await Promise.all([
    ask("POST", "/v1/check", { items: [{ text }] }),
    ask("POST", "/v1/opinions", { text }),
  ]);
  if (trial !== latestTrial) return;
  if (checked) drawVerdict(checked.verdicts[0]);
  else byId("verdict").replaceChildren();
  const drawn = read ? drawOpinions(read.text, read.opinions) : [element("p", "quiet", say.opinionsFailed)];
  byId("opinions").replaceChildren(element("h3", "", say.opinions), ...drawn);
});

autostart.addEventListener("change", async () => {
  const changed = await ask("PATCH", "/v1/autostart", { enabled: autostart.checked });
  byId("autostart-failed").hidden = Boolean(changed);
  if (!changed) autostart.checked = !autostart.checked;
});

byId("quit").addEventListener("click", async () => {
  if (await ask("POST", "/v1/quit")) showRunning(false);
});

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
    button.textContent = say.copied;
  });
}

addEventListener("hashchange", spendLink);
setInterval(() => document.hidden || refresh(), REFRESH_MS);
spendLink();
