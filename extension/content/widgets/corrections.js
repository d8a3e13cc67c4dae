// The panel in which the viewer turns a line into a rule, and can take that back.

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
    .answers { display: flex; justify-content: end; }
    .undo { color: var(--accent); font-weight: 600; }
    button:hover { background: var(--tint); }`;
  #DONE = {
    "allow-line": "page_allowedLine",
    "block-line": "page_blockedLine",
    "block-sender": "page_blockedSender",
  };
  #NOT_DONE = { known: "page_known", refused: "page_refused", "no-sender": "page_noSender" };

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
      make("p", "quote", line.author?.name ? `${line.author.name}: ${line.text}` : line.text),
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

  /**
   * @param {Correction["action"]} action
   * @param {Line} line
   */
  async #correct(action, { text, kind, time, sender, author }) {
    const stream = pageFacts.stream ?? undefined;
    const correction = { action, line: { text, kind, time, sender, name: author?.name }, stream };
    await this.#ask({ type: "content:correct", correction }, this.#DONE[action]);
  }

  /**
   * @param {ContentMessage} message
   * @param {string} success
   */
  async #ask(message, success) {
    if (this.#busy) return;
    this.#busy = true;
    /** @type {Outcome | null} */
    const outcome = await workerLink.ask(message);
    this.#busy = false;
    if (!outcome) this.#tell("page_failed");
    else this.#tell(outcome.result === "done" ? success : this.#NOT_DONE[outcome.result], outcome.change);
  }

  /**
   * @param {string} message
   * @param {RuleChange} [change] What Undo takes back.
   */
  #tell(message, change) {
    const { make, say } = widgets;
    const close = () => this.#host.isConnected && this.#panel.togglePopover(false);
    const answers = make("div", "answers", widgets.button("", close, say("page_close")));
    if (change) {
      const undo = () => this.#ask({ type: "content:undo", change }, "undone");
      answers.prepend(widgets.button("undo", undo, say("undo")));
    }
    this.#show(Object.assign(make("p", "", say(message)), { role: "status" }), answers);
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
