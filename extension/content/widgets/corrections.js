// The panel in which the viewer turns a line into a rule, and can take that back.

import { describeEffect, fixLabel } from "../../shared/obstacles.js";
import { pageFacts } from "../core/page-facts.js";
import { workerLink } from "../core/worker-link.js";
import { widgets } from "./widgets.js";

/** @import { ContentMessage, Correction, Outcome, RuleChange } from "../../shared/messages.js" */
/** @import { Line } from "../core/line.js" */

export const corrections = new (class {
  #RESULT_MS = 10_000;
  #RULES = `
    .panel {
      inset: auto; width: 264px; padding: 6px; border: 1px solid var(--edge); border-radius: 10px;
      background: var(--paper); color: var(--ink); box-shadow: 0 6px 24px #0004;
    }
    p, button { padding: 6px 8px; border-radius: 6px; }
    .quote { overflow: hidden; color: var(--faint); text-overflow: ellipsis; white-space: nowrap; }
    .choice { display: block; width: 100%; text-align: start; }
    .answers { display: flex; flex-wrap: wrap; justify-content: end; }
    .main { color: var(--accent); font-weight: 600; }
    button:hover { background: var(--tint); }`;
  #DONE = {
    "allow-line": "page_allowedLine",
    "block-line": "page_blockedLine",
    "block-sender": "page_blockedSender",
  };
  #NOT_DONE = { refused: "page_refused", "no-sender": "page_noSender" };

  #panel = Object.assign(widgets.make("div", "panel"), { popover: "auto", role: "dialog" });
  #host = widgets.create("panel", this.#RULES, this.#panel);
  #corner = { right: 0, top: 0 };
  #closing = 0;
  #busy = false;

  get hasFocus() {
    return document.activeElement === this.#host;
  }

  /**
   * @param {Line} line A visible one.
   * @param {Element} anchor
   */
  offer(line, anchor) {
    const { make, say } = widgets;
    // The video plays on while the viewer chooses.
    const seen = line.kind === "danmaku" ? { ...line, time: pageFacts.read().time ?? 0 } : line;
    /** @type {(action: Correction["action"], label: string) => HTMLElement} */
    const choice = (action, label) => widgets.button("choice", () => this.#correct(action, seen), say(label));
    this.#anchor(anchor);
    this.#show(
      make("p", "quote", this.quote(line)),
      ...(line.verdict?.allowed_by !== undefined ? [make("p", "", say("page_allowedNote"))] : []),
      choice("block-line", "hideLikeThis"),
      ...(line.sender || line.kind === "danmaku" ? [choice("block-sender", "blockSender")] : []),
    );
  }

  /**
   * @param {Line} line A folded one.
   * @param {Element} anchor
   */
  allow(line, anchor) {
    this.#anchor(anchor);
    void this.#correct("allow-line", line);
  }

  /** @param {Line} line */
  quote({ author, text }) {
    return author?.name ? widgets.say("page_quote", author.name, text) : text;
  }

  /**
   * @param {Correction["action"]} action
   * @param {Line} line
   */
  #correct(action, { text, kind, time, sender, author }) {
    const context = pageFacts.context(pageFacts.stream);
    return this.#save({ action, line: { text, kind, time, sender, author }, context });
  }

  /**
   * @param {Correction} correction
   * @param {RuleChange} [earlier] What it did to the rules before the viewer asked for the fix.
   */
  async #save(correction, earlier) {
    const { say } = widgets;
    const outcome = await this.#ask({ type: "content:correct", correction });
    if (!outcome) return;
    const { result, effect = { applies: true, obstacles: [] }, change = earlier } = outcome;
    if (result === "refused" || result === "no-sender") return this.#tell(say(this.#NOT_DONE[result]));

    const buttons = [];
    const label = fixLabel(effect.obstacles);
    const fix = () => this.#save({ ...correction, fix: true }, change);
    if (label) buttons.push(widgets.button("main", fix, label));
    if (change) buttons.push(widgets.button("main", () => this.#undo(change), say("undo")));
    this.#tell(describeEffect(effect, say(this.#DONE[correction.action])), buttons);
  }

  /** @param {RuleChange} change */
  async #undo(change) {
    if (await this.#ask({ type: "content:undo", change })) this.#tell(widgets.say("page_undone"));
  }

  /**
   * @param {ContentMessage} message
   * @returns {Promise<Outcome | null>} Null if it failed, or another is under way.
   */
  async #ask(message) {
    if (this.#busy) return null;
    this.#busy = true;
    /** @type {Outcome | null} */
    const outcome = await workerLink.ask(message);
    this.#busy = false;
    if (!outcome) this.#tell(widgets.say("page_failed"));
    return outcome;
  }

  /**
   * @param {string} message
   * @param {HTMLElement[]} [buttons]
   */
  #tell(message, buttons = []) {
    const { make, say } = widgets;
    const close = () => this.#host.isConnected && this.#panel.togglePopover(false);
    const answers = make("div", "answers", ...buttons, widgets.button("", close, say("page_close")));
    this.#show(Object.assign(make("p", "", message), { role: "status" }), answers);
    this.#closing = setTimeout(() => this.#panel.matches(":hover") || close(), this.#RESULT_MS);
  }

  /** @param {Element} anchor */
  #anchor(anchor) {
    const { right, bottom } = anchor.getBoundingClientRect();
    this.#corner = { right, top: bottom + 4 };
  }

  /** @param {Element[]} children */
  #show(...children) {
    clearTimeout(this.#closing);
    this.#panel.ariaLabel = "LocalGuard";
    this.#panel.replaceChildren(...children);
    if (this.#host.parentNode !== widgets.stage()) widgets.stage().append(this.#host);
    widgets.float(this.#panel, this.#corner);
    this.#panel.querySelector("button")?.focus({ preventScroll: true });
  }
})();
