// The open bilibili page that the views are about. Its lines are held in memory only.

import { askDaemon } from "../daemon.js";
import { find, say } from "../dom.js";
import { askFrames, reportOf } from "../tab.js";
import { fillChoices } from "./filters.js";
import { pageLines } from "./lines.js";

/**
 * @import {
 *   HiddenList, Item, PageReport, PlayerList, TabMessage
 * } from "../../shared/messages.js"
 */

// A tab that is busy, or stopped at a dialog, must not hold up the others.
const TAB_TIMEOUT_MS = 5000;

const select = find("#page-choice select", HTMLSelectElement);

/** The tabs that report something, most recently used first. */
async function openPages() {
  const tabs = await chrome.tabs.query({ discarded: false });
  tabs.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  const asking = tabs.map(async ({ id = -1, frozen }) => {
    const givingUp = new Promise((resolve) => setTimeout(resolve, TAB_TIMEOUT_MS, null));
    /** @type {PageReport | null} */
    const report = frozen ? null : await Promise.race([reportOf(id), givingUp]);
    return report ? [{ id, report }] : [];
  });
  return (await Promise.all(asking)).flat();
}

/** Sends "chosen" for another page, and "change" for that or a new report. */
export const chosenPage = new (class extends EventTarget {
  /** @type {PageReport | null} */
  report = null;
  // The popup names the tab that it was opened over.
  #tabId = Number(new URLSearchParams(location.search).get("tab"));
  #shown = "";
  #refreshing = false;

  constructor() {
    super();
    select.onchange = async () => {
      this.#tabId = Number(select.value);
      this.#adopt(await reportOf(this.#tabId));
    };
  }

  async refresh() {
    if (this.#refreshing) return;
    this.#refreshing = true;
    const pages = await openPages().finally(() => (this.#refreshing = false));
    const page = pages.find(({ id }) => id === this.#tabId) ?? pages[0];
    pages.sort((a, b) => a.id - b.id);
    fillChoices(
      select,
      page
        ? pages.map(({ id, report }) => [`${id}`, report.title || say("untitledPage")])
        : [["", say("noPageChoice")]],
    );
    select.disabled = !page;
    if (page) select.value = `${(this.#tabId = page.id)}`;
    this.#adopt(page?.report ?? null);
  }

  /** @param {PageReport | null} report */
  #adopt(report) {
    document.body.dataset.hasPage = `${Boolean(report)}`;
    const shown = report ? JSON.stringify([this.#tabId, report.title, report.streams]) : "";
    const isOther = shown !== this.#shown;
    if (!isOther && JSON.stringify(report) === JSON.stringify(this.report)) return;
    this.#shown = shown;
    this.report = report;
    if (isOther) this.dispatchEvent(new Event("chosen"));
    this.dispatchEvent(new Event("change"));
  }

  /** @param {TabMessage} message */
  async #ask(message) {
    return this.report ? askFrames(this.#tabId, message) : [];
  }

  /** Differs for each page, and for each video on it. */
  get identity() {
    return JSON.stringify([this.#shown, this.context]);
  }

  /** Whose levels apply, and whose lines are the viewer's own. */
  get context() {
    const { uploader, series, viewer } = this.report ?? {};
    return { uploader: uploader?.id, series: series?.id, viewer: viewer ?? undefined };
  }

  /** @returns {Promise<Required<HiddenList>>} */
  async hiddenLines() {
    /** @type {HiddenList[]} */
    const lists = await this.#ask({ type: "popup:hidden" });
    return {
      lines: lists.flatMap(({ lines }) => lines),
      omitted: lists.reduce((sum, { omitted }) => sum + omitted, 0),
      merged: lists.flatMap(({ merged = [] }) => merged),
      mergedOmitted: lists.reduce((sum, { mergedOmitted = 0 }) => sum + mergedOmitted, 0),
    };
  }

  /** Hidden or not. */
  async allLines() {
    /** @type {{items: Item[]}[]} */
    const kept = await Promise.all(
      (this.report?.streams ?? []).map((stream) => askDaemon(`/v1/lines?${new URLSearchParams({ stream })}`)),
    );
    const danmaku = kept.flatMap(({ items }) => items);
    return pageLines(danmaku, await this.#ask({ type: "popup:lines" }));
  }

  /** The text of the block list that the player keeps in the page's storage. */
  async playerList() {
    /** @type {PlayerList[]} */
    const lists = await this.#ask({ type: "popup:player-list" });
    return lists.find(({ content }) => content)?.content ?? null;
  }

  async reloadPlayer() {
    this.#adopt(await reportOf(this.#tabId, { type: "popup:reload-player" }));
  }

  /** @param {number} time */
  async watchFrom(time) {
    await this.#ask({ type: "popup:seek", time });
    await chrome.tabs.update(this.#tabId, { active: true });
  }
})();
