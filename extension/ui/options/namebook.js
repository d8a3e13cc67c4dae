// A copy of the names that the viewer protects, and the changes to them. Each can be undone.

import { askDaemon } from "../daemon.js";
import { say } from "../dom.js";
import { announce } from "./toast.js";

/**
 * @typedef {{name: string, aliases: string[]}} NameDraft
 * @typedef {NameDraft & {id: number}} ProtectedName
 * @typedef {{names: ProtectedName[], revision: number}} NameList
 * @typedef {{saved: ProtectedName, previous: ProtectedName[]}} Saved
 */

export const namebook = new (class extends EventTarget {
  /** @type {ProtectedName[]} Newest first. */
  names = [];
  /** @type {number | null} */
  #revision = null;

  /** @param {number} revision As named in one of the daemon's answers. */
  async loadAt(revision) {
    await navigator.locks.request("namebook", async () => {
      if (revision === this.#revision) return;
      /** @type {NameList} */
      const answer = await askDaemon("/v1/names");
      this.#revision = answer.revision;
      this.names = answer.names.toReversed();
      this.dispatchEvent(new Event("change"));
    });
  }
})();

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [json]
 */
async function change(method, path, json) {
  const answer = await askDaemon(path, { method, json, changes: true });
  await namebook.loadAt(answer.revision);
  return answer;
}

/**
 * @param {NameDraft} draft
 * @returns {Promise<Saved>}
 */
const add = ({ name, aliases }) => change("POST", "/v1/names", { name, aliases });

/**
 * @param {ProtectedName} entry
 * @returns {Promise<{removed: ProtectedName}>}
 */
const remove = ({ id }) => change("DELETE", `/v1/names/${id}`);

/**
 * Sends only the difference, which leaves alone what another page has changed meanwhile.
 * @param {ProtectedName} from
 * @param {NameDraft} to
 * @returns {Promise<Saved>}
 */
function edit(from, to) {
  return change("PATCH", `/v1/names/${from.id}`, {
    name: to.name === from.name ? undefined : to.name,
    add_aliases: to.aliases.filter((alias) => !from.aliases.includes(alias)),
    remove_aliases: from.aliases.filter((alias) => !to.aliases.includes(alias)),
  });
}

/** @param {Saved} outcome */
async function takeBack({ saved, previous }) {
  const own = previous.find(({ id }) => id === saved.id);
  await (own ? edit(saved, own) : remove(saved));
  for (const absorbed of previous) if (absorbed !== own) await add(absorbed);
}

/** @param {NameDraft} draft */
export async function addName(draft) {
  const outcome = await add(draft);
  const words = say(outcome.previous.length > 0 ? "nameMerged" : "nameAdded", outcome.saved.name);
  announce(words, () => takeBack(outcome));
}

/**
 * @param {ProtectedName} entry As it was when the viewer began to edit.
 * @param {NameDraft} draft
 */
export async function editName(entry, draft) {
  const outcome = await edit(entry, draft);
  const words = say(outcome.previous.length > 1 ? "nameMerged" : "nameSaved", outcome.saved.name);
  announce(words, () => takeBack(outcome));
}

/** @param {ProtectedName} entry */
export async function removeName(entry) {
  const { removed } = await remove(entry);
  announce(say("nameRemoved", removed.name), () => add(removed));
}
