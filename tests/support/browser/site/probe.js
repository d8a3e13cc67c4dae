// What the tests call in the page.
/* global decodeSegment */
"use strict";

window.probe = {
  texts: (buffer) => decodeSegment(buffer).map(({ text }) => text),

  /** The texts that a player has and may draw, or false while some are loading or being judged. */
  drawable({ loading, lines, engine }) {
    // Without a text, so that no element is taken for this line.
    const isAllowed = (id) =>
      dispatchEvent(
        new CustomEvent("localguard:draw", { detail: JSON.stringify([id, ""]), cancelable: true }),
      );
    if (loading > 0 || !isAllowed("unknown")) return false;
    return lines.filter(({ dmid }) => !engine || isAllowed(dmid)).map(({ text }) => text);
  },

  /** A request whose `log` notes each event, once for `on…` handlers and once for listeners. */
  watchedRequest() {
    const xhr = Object.assign(new XMLHttpRequest(), { log: [] });
    const types = ["readystatechange", "loadstart", "load", "error", "abort", "timeout", "loadend"];
    for (const type of types) {
      const note = (style) => (event) => {
        const entry = `${style} ${event.type} state=${xhr.readyState} status=${xhr.status}`;
        // How often a browser reports LOADING depends on how the body arrives.
        if (xhr.readyState !== xhr.LOADING || !xhr.log.includes(entry)) xhr.log.push(entry);
      };
      xhr[`on${type}`] = note("property");
      xhr.addEventListener(type, note("listener"));
    }
    return xhr;
  },

  ended: (xhr) => new Promise((resolve) => xhr.addEventListener("loadend", () => resolve(xhr))),

  send(url, responseType = "arraybuffer", xhr = this.watchedRequest()) {
    xhr.open("GET", url);
    xhr.responseType = responseType;
    xhr.send();
    return xhr;
  },

  load(...parameters) {
    return this.ended(this.send(...parameters));
  },

  /** Settles when the extension has a reply in hand and asks for its judgement. */
  judging: () =>
    new Promise((resolve) => {
      addEventListener("message", ({ data }) => data?.type === "localguard:reply" && resolve());
    }),

  /** Sends what the extension's own hook would, and gives the answer. */
  forge: (fields) =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      postMessage({ type: "localguard:reply", stream: "1", part: "", ...fields }, "/", [port2]);
    }),
};
