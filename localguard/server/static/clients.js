// The lists of paired and of waiting clients. A row that has ended keeps its place, so that no other row's
// button moves under the pointer.

import { byId, element, say } from "./dom.js";

/**
 * @typedef {object} Client
 * @property {number} id
 * @property {string} name
 * @property {number} created
 * @property {string | null} browser
 * @property {number | null} last_used
 * @property {number | null} allowed_by
 *
 * @typedef {{name: string, code: string, browser: string | null, own_user: boolean}} Waiting
 * @typedef {{clients: Client[], waiting: Waiting[]}} Clients
 * @typedef {(method: string, path: string, body?: object) => Promise<Clients | null>} Ask
 */

/** @type {Map<number, HTMLElement>} */
const clientRows = new Map();
/** @type {Map<string, HTMLElement>} */
const waitingRows = new Map();

const dates = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium" });
const times = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

/** @param {{name: string, browser: string | null}} client */
function title({ name, browser }) {
  if (!name.includes("-extension://")) return name;
  return browser ? say.extensionIn.replace("{browser}", browser) : say.extension;
}

/**
 * @param {Client} client
 * @param {Client[]} all
 */
function details({ created, last_used, allowed_by }, all) {
  const parent = all.find(({ id }) => id === allowed_by);
  return [
    last_used ? say.lastUsed.replace("{time}", times.format(last_used * 1000)) : say.neverUsed,
    say.pairedOn.replace("{date}", dates.format(created * 1000)),
    ...(parent ? [say.revokedWith.replace("{name}", () => title(parent))] : []),
  ].join(" · ");
}

/**
 * Leaves the row at its size, with its outcome in place of its buttons.
 * @param {HTMLElement} row
 * @param {string} outcome
 */
function settle(row, outcome) {
  const hadFocus = row.contains(document.activeElement);
  const label = Object.assign(element("em", "quiet", outcome), { tabIndex: -1 });
  row.style.minHeight = `${row.offsetHeight}px`;
  row.classList.add("settled");
  row.lastElementChild?.replaceChildren(label);
  if (hadFocus) label.focus({ preventScroll: true });
}

/**
 * @param {Ask} ask
 * @param {{label: string, outcome: string, className?: string}} words
 * @param {Parameters<Ask>} request
 */
function action(ask, { label, outcome, className = "" }, ...request) {
  const button = element("button", className, label);
  button.addEventListener("click", async ({ detail }) => {
    const row = button.closest("li");
    if (!row || row.ariaBusy || detail > 1) return;
    row.ariaBusy = "true";
    const state = await ask(...request);
    row.ariaBusy = null;
    if (state) settle(row, outcome);
    drawClients(state, ask);
  });
  return button;
}

/**
 * @param {Waiting} request
 * @param {Ask} ask
 */
function waitingRow(request, ask) {
  const path = `/v1/waiting/${request.code}`;
  const warning = request.own_user ? [] : [element("small", "bad", say.otherUser)];
  return element(
    "li",
    "",
    element("strong", "", request.code),
    element("span", "", title(request), element("small", "", request.name), ...warning),
    element(
      "div",
      "row",
      action(ask, { label: say.deny, outcome: say.denied }, "POST", path, { allow: false }),
      action(ask, { label: say.allow, outcome: say.allowed, className: "primary" }, "POST", path, { allow: true }),
    ),
  );
}

/**
 * @param {Client} client
 * @param {Ask} ask
 */
function clientRow({ id, name }, ask) {
  const about = Object.assign(element("span", "", element("b", ""), element("small", "")), { title: name });
  const revoke = action(ask, { label: say.revoke, outcome: say.revoked }, "DELETE", `/v1/clients/${id}`);
  return element("li", "", about, element("div", "row", revoke));
}

/**
 * @template Key
 * @param {Map<Key, HTMLElement>} rows
 * @param {Key[]} present
 */
function settleTheGone(rows, present) {
  for (const [key, row] of rows) {
    if (present.includes(key)) continue;
    if (!row.matches(".settled")) settle(row, say.ended);
    rows.delete(key);
  }
}

/**
 * @param {Clients | null} state
 * @param {Ask} ask
 */
export function drawClients(state, ask) {
  if (!state) return;
  const { clients, waiting } = state;
  const [codes, ids] = [waiting.map(({ code }) => code), clients.map(({ id }) => id)];
  settleTheGone(waitingRows, codes);
  settleTheGone(clientRows, ids);
  if (waiting.length > 0 && waitingRows.size === 0) byId("waiting").replaceChildren();
  for (const request of waiting.filter(({ code }) => !waitingRows.has(code))) {
    waitingRows.set(request.code, byId("waiting").appendChild(waitingRow(request, ask)));
  }
  for (const client of clients) {
    const row = clientRows.get(client.id) ?? byId("clients").appendChild(clientRow(client, ask));
    clientRows.set(client.id, row);
    const texts = [title(client), details(client, clients)];
    row.querySelectorAll("b, small").forEach((part, index) => {
      if (part.textContent !== texts[index]) part.textContent = texts[index];
    });
  }
  byId("pairing").hidden = !byId("waiting").hasChildNodes();
  byId("pairing").classList.toggle("urgent", waiting.length > 0);
  byId("nobody").hidden = byId("clients").hasChildNodes();
}
