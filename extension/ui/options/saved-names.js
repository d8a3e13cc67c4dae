// A copy of the names that the viewer protects, and the changes to them. Each can be undone.

import { askDaemon } from "../daemon.js";
import { say } from "../dom.js";
import { undoHistory } from "./history.js";
import { announce } from "./toast.js";

/**
 * @typedef {{name: string, aliases: string[]}} NameDraft
 * @typedef {NameDraft & {id: number}} ProtectedName
 * @typedef {{names: ProtectedName[], revision: number}} NameList
 * @typedef {{saved: ProtectedName, previous: ProtectedName[]}} Saved
 */

export const savedNames = new (class extends EventTarget {
  /** @type {ProtectedName[]} Newest first. */
  names = [];
  /** @type {number | null} */
  #revision = null;

  /** @param {number} [revision] As named in one of the daemon's answers. Without it, the latest. */
  async loadAt(revision) {
    await navigator.locks.request("saved-names", async () => {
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
  // The change is made, and must reach the history even if the list cannot be read just now.
  await savedNames.loadAt(answer.revision).catch(() => {});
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

/**
 * @param {Saved} outcome
 * @returns {Promise<boolean>} Whether it was still there.
 */
async function takeBack({ saved, previous }) {
  await savedNames.loadAt();
  // A name that was removed and put back has a new id.
  const id = savedNames.names.find(({ name }) => name === saved.name)?.id;
  if (id === undefined) return false;
  const own = previous.find((entry) => entry.id === saved.id);
  await (own ? edit({ ...saved, id }, own) : remove({ ...saved, id }));
  for (const absorbed of previous) if (absorbed !== own) await add(absorbed);
  return true;
}

/** @param {NameDraft} draft */
export function addName(draft) {
  return undoHistory.perform(async (record) => {
    const outcome = await add(draft);
    const { name } = outcome.saved;
    record({ label: say("step_addName", name), undo: () => takeBack(outcome) });
    announce(say(outcome.previous.length > 0 ? "nameMerged" : "nameAdded", name), { canUndo: true });
  });
}

/**
 * @param {ProtectedName} entry As it was when the viewer began to edit.
 * @param {NameDraft} draft
 */
export function editName(entry, draft) {
  return undoHistory.perform(async (record) => {
    const outcome = await edit(entry, draft);
    const { name } = outcome.saved;
    record({ label: say("step_editName", name), undo: () => takeBack(outcome) });
    announce(say(outcome.previous.length > 1 ? "nameMerged" : "nameSaved", name), { canUndo: true });
  });
}

/** @param {ProtectedName} entry */
export function removeName(entry) {
  return undoHistory.perform(async (record) => {
    const { removed } = await remove(entry);
    record({ label: say("step_removeName", removed.name), undo: () => add(removed) });
    announce(say("nameRemoved", removed.name), { canUndo: true });
  });
}
