// Filters danmaku that are loaded with XMLHttpRequest.
//
// A matching request gets its own `send`, which outranks whatever pakku or another script puts on
// the prototype, earlier or later. That `send` has a second request do the loading, then plays
// the filtered outcome back on the first with real events.
"use strict";

/** @import { FilterQuery, ReplyFilter } from "../shared/messages.js" */

{
  const NativeRequest = XMLHttpRequest;
  const { prototype, UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = NativeRequest;

  /** @type {WeakMap<XMLHttpRequest, Relay>} */
  const relays = new WeakMap();
  // A flag and not a mark on our request, because a script like this one answers it with a third.
  let startingLoader = false;

  /**
   * @param {string} method
   * @param {string} url
   * @returns {ReplyFilter | undefined} From filter.js, if this is a request for danmaku.
   */
  function filterFor(method, url) {
    /** @type {FilterQuery} */
    const detail = { method, url };
    window.dispatchEvent(new CustomEvent("localguard:request", { detail }));
    return detail.filter;
  }

  /** @param {XMLHttpRequest} xhr */
  const wantsText = (xhr) => xhr.responseType === "" || xhr.responseType === "text";

  /**
   * @param {XMLHttpRequest} loader
   * @returns {Partial<XMLHttpRequest>}
   */
  function originalBody(loader) {
    const body = { response: loader.response };
    if (wantsText(loader)) Object.assign(body, { responseText: loader.responseText });
    if (["", "document"].includes(loader.responseType)) {
      Object.assign(body, { responseXML: loader.responseXML });
    }
    return body;
  }

  /**
   * @param {ReplyFilter} filter
   * @param {XMLHttpRequest} loader
   * @returns {Promise<Partial<XMLHttpRequest>>} The properties that filtering changes.
   */
  async function filteredBody(filter, loader) {
    const { status, response, responseType } = loader;
    if (status !== 200 || responseType === "document" || responseType === "json") return {};
    const kept = await filter(response);
    if (!kept) return {};
    if (responseType === "arraybuffer") return { response: kept };
    if (responseType === "blob") return { response: new Blob([kept], { type: response.type }) };

    const text = new TextDecoder().decode(kept);
    const body = { response: text, responseText: text };
    if (responseType === "text" || !loader.responseXML) return body;
    return { ...body, responseXML: new DOMParser().parseFromString(text, "text/xml") };
  }

  /** Stands in for one `open` of the page's request. */
  class Relay {
    #xhr;
    #url;
    #filter;
    #loader = new NativeRequest();
    /** @type {"opened" | "loading" | "judging" | "delivering" | "over"} */
    #phase = "opened";
    /** @type {Set<string>} */
    #shadowed = new Set();
    /** @type {(() => void)[]} */
    #loaderSetUp = [];
    #hasBody = false;
    #sentAt = 0;
    #timer = 0;

    /**
     * @param {XMLHttpRequest} xhr
     * @param {string} url
     * @param {ReplyFilter} filter
     */
    constructor(xhr, url, filter) {
      this.#xhr = xhr;
      this.#url = url;
      this.#filter = filter;
      this.#shadow({
        send: () => this.#send(),
        setRequestHeader: (name, value) => {
          prototype.setRequestHeader.call(xhr, name, value);
          this.#loaderSetUp.push(() => this.#loader.setRequestHeader(name, value));
        },
        overrideMimeType: (type) => {
          prototype.overrideMimeType.call(xhr, type);
          this.#loaderSetUp.push(() => this.#loader.overrideMimeType(type));
        },
      });
    }

    /** Gives the request back to the browser, without an event, as a second `open` requires. */
    detach() {
      this.#stop();
      for (const name of this.#shadowed) Reflect.deleteProperty(this.#xhr, name);
    }

    #send() {
      if (this.#phase !== "opened") {
        throw new DOMException("The object's state must be OPENED.", "InvalidStateError");
      }
      this.#phase = "loading";
      this.#sentAt = performance.now();
      this.#shadow({ abort: () => this.#abort() });
      this.#followTimeout();
      this.#startLoader();
      this.#fire("loadstart");
    }

    #startLoader() {
      const loader = this.#loader;
      startingLoader = true;
      try {
        loader.open("GET", this.#url);
        loader.responseType = this.#xhr.responseType;
        loader.withCredentials = this.#xhr.withCredentials;
        for (const setUp of this.#loaderSetUp) setUp();
        loader.addEventListener("readystatechange", () => {
          // The page may choose the type after `send`.
          if (loader.readyState === HEADERS_RECEIVED) loader.responseType = this.#xhr.responseType;
          if (loader.readyState === LOADING) this.#hasBody = true;
        });
        loader.addEventListener("abort", () => this.#fail("abort"));
        loader.addEventListener("loadend", (event) => this.#onLoaded(event));
        loader.send();
      } finally {
        startingLoader = false;
      }
    }

    // The timer is ours because pakku, which may be answering the loader, ignores timeouts.
    #followTimeout() {
      const xhr = this.#xhr;
      this.#shadowed.add("timeout");
      Object.defineProperty(xhr, "timeout", {
        configurable: true,
        get: () => Reflect.get(prototype, "timeout", xhr),
        set: (milliseconds) => {
          Reflect.set(prototype, "timeout", milliseconds, xhr);
          this.#armTimer();
        },
      });
      this.#armTimer();
    }

    #armTimer() {
      clearTimeout(this.#timer);
      if (!this.#xhr.timeout) return;
      const remaining = this.#sentAt + this.#xhr.timeout - performance.now();
      this.#timer = setTimeout(() => {
        // A reply that came in time must not be lost to our own delay.
        if (this.#phase === "judging") this.#deliver({});
        else this.#fail("timeout");
      }, remaining);
    }

    /** @param {Partial<ProgressEvent>} [event] pakku passes a plain object. */
    async #onLoaded(event) {
      if (this.#phase !== "loading") return;
      if (this.#loader.status === 0) return this.#fail("error");
      this.#phase = "judging";
      const changes = await filteredBody(this.#filter, this.#loader).catch(() => ({}));
      this.#deliver(changes, event);
    }

    /**
     * @param {Partial<XMLHttpRequest>} changes
     * @param {ProgressEventInit} [progress]
     */
    #deliver(changes, progress) {
      if (this.#phase !== "judging") return;
      this.#phase = "delivering";
      const loader = this.#loader;
      this.#shadow({
        status: loader.status,
        statusText: loader.statusText,
        responseURL: loader.responseURL,
        getResponseHeader: (name) => loader.getResponseHeader(name),
        getAllResponseHeaders: () => loader.getAllResponseHeaders(),
      });
      const steps = [() => this.#enter(HEADERS_RECEIVED)];
      if (this.#hasBody)
        steps.push(
          () => this.#enter(LOADING),
          () => this.#fire("progress", progress),
        );
      for (const step of steps) {
        step();
        // Any handler may abort or reopen the request.
        if (this.#phase !== "delivering") return;
      }
      this.#shadow({ ...originalBody(loader), ...changes });
      this.#stop();
      this.#enter(DONE);
      if (this.#xhr.readyState !== DONE) return;
      this.#fire("load", progress);
      this.#fire("loadend", progress);
    }

    /** @param {"abort" | "error" | "timeout"} outcome */
    #fail(outcome) {
      if (this.#phase === "over") return;
      this.#stop();
      this.#clearReply();
      this.#enter(DONE);
      this.#fire(outcome);
      this.#fire("loadend");
    }

    #abort() {
      this.#fail("abort");
      if (this.#xhr.readyState !== DONE) return;
      this.#clearReply();
      this.#shadow({ readyState: UNSENT });
    }

    #stop() {
      const wasLoading = this.#phase === "loading";
      this.#phase = "over";
      clearTimeout(this.#timer);
      if (wasLoading) this.#loader.abort();
    }

    // Underneath, the page's request was never sent, so its own properties read as an empty reply.
    #clearReply() {
      for (const name of this.#shadowed) {
        if (/^(status|response|get)/.test(name)) Reflect.deleteProperty(this.#xhr, name);
      }
    }

    /** @param {number} readyState */
    #enter(readyState) {
      this.#shadow({ readyState });
      this.#xhr.dispatchEvent(new Event("readystatechange"));
    }

    /**
     * @param {string} type
     * @param {ProgressEventInit} [progress]
     */
    #fire(type, progress) {
      this.#xhr.dispatchEvent(new ProgressEvent(type, progress));
    }

    /** @param {Partial<XMLHttpRequest>} properties */
    #shadow(properties) {
      for (const [name, value] of Object.entries(properties)) {
        this.#shadowed.add(name);
        Object.defineProperty(this.#xhr, name, { value, configurable: true, writable: true });
      }
    }
  }

  prototype.open = new Proxy(prototype.open, {
    /** @param {XMLHttpRequest} xhr */
    apply(open, xhr, parameters) {
      const hadLeftOpened = relays.has(xhr) && xhr.readyState !== OPENED;
      relays.get(xhr)?.detach();
      relays.delete(xhr);

      const [method, url] = parameters.map(String);
      const isAsync = parameters.length < 3 || parameters[2];
      if (method && url && isAsync && !startingLoader) {
        const filter = filterFor(method, url);
        // Ahead of `open`, whose readystatechange handler may already call `send`.
        if (filter) relays.set(xhr, new Relay(xhr, new URL(url, document.baseURI).href, filter));
      }
      Reflect.apply(open, xhr, parameters);
      // The browser saw the request stay OPENED all along, so it announces nothing.
      if (hadLeftOpened) xhr.dispatchEvent(new Event("readystatechange"));
    },
  });
}
