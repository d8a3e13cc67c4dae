// The content scripts' line to the scripts of page/. Any script in the page can forge or overhear all of it.

export const pageLink = new (class {
  /** @type {Map<unknown, ((event: MessageEvent) => unknown)[]>} */
  #listeners = new Map();

  /** @param {MessageEvent[]} early */
  start(early) {
    for (const event of early) this.#deliver(event);
    window.addEventListener("message", (event) => this.#deliver(event));
  }

  /**
   * @param {"reply" | "expect-reply"} name
   * @param {(event: MessageEvent) => unknown} listener Also gets what was posted before `start`.
   */
  onMessage(name, listener) {
    const type = `localguard:${name}`;
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /**
   * @param {"ask-state" | "seek" | "redraw" | "reload-player"} name
   * @param {number} [detail]
   */
  send(name, detail) {
    window.dispatchEvent(new CustomEvent(`localguard:${name}`, { detail }));
  }

  /** @returns {string | undefined} A `PageState` as JSON, unless the player threw. */
  askState() {
    let answer;
    const listen = (/** @type {Event} */ event) => (answer = /** @type {CustomEvent} */ (event).detail);
    window.addEventListener("localguard:state", listen);
    this.send("ask-state");
    window.removeEventListener("localguard:state", listen);
    return answer;
  }

  /** @param {Element} thread */
  isPinned(thread) {
    return !thread.dispatchEvent(new Event("localguard:is-pinned", { composed: true, cancelable: true }));
  }

  /** @param {(id: string, text: string) => boolean} isWithheld Asked before the player draws a line. */
  onDraw(isWithheld) {
    window.addEventListener("localguard:draw", (event) => {
      const [id, text] = JSON.parse(/** @type {CustomEvent} */ (event).detail);
      if (isWithheld(`${id}`, `${text}`)) event.preventDefault();
    });
  }

  /** @param {(id: string) => unknown} listener Told of each line that the player's own filters block. */
  onBlocked(listener) {
    window.addEventListener("localguard:blocked", (event) =>
      listener(`${/** @type {CustomEvent} */ (event).detail}`),
    );
  }

  /** @param {MessageEvent} event */
  #deliver(event) {
    if (event.source !== window) return;
    for (const listener of this.#listeners.get(event.data?.type) ?? []) listener(event);
  }
})();
