// Filters danmaku that are loaded with fetch.
"use strict";

/** @import { FilterQuery, ReplyFilter } from "../shared/messages.js" */

{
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

  /**
   * @param {ReplyFilter} filter
   * @param {Response} original
   */
  async function filteredResponse(filter, original) {
    if (original.status !== 200) return original;
    const kept = await filter(await original.clone().arrayBuffer());
    if (!kept) return original;
    const filtered = new Response(kept, original);
    if (filtered.headers.has("content-length")) filtered.headers.set("content-length", `${kept.byteLength}`);
    return Object.defineProperties(filtered, {
      url: { value: original.url },
      type: { value: original.type },
      redirected: { value: original.redirected },
    });
  }

  /**
   * @param {ReplyFilter} filter
   * @param {Response} original
   * @param {AbortSignal | null | undefined} signal
   * @returns {Promise<Response>}
   */
  function filterUnlessAborted(filter, original, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const onAbort = () => reject(signal?.reason);
      signal?.addEventListener("abort", onAbort);
      filteredResponse(filter, original)
        .then(resolve, () => resolve(original))
        .finally(() => signal?.removeEventListener("abort", onAbort));
    });
  }

  window.fetch = new Proxy(window.fetch, {
    /** @param {[input: RequestInfo | URL, options?: RequestInit]} parameters */
    apply(fetch, receiver, parameters) {
      /** @type {Promise<Response>} */
      const loading = Reflect.apply(fetch, receiver, parameters);
      const [input, options] = parameters;
      const base = input instanceof Request ? input : { method: "GET", url: String(input), signal: null };
      const filter = filterFor(String(options?.method ?? base.method), base.url);
      if (!filter) return loading;
      const signal = options?.signal === undefined ? base.signal : options.signal;
      return loading.then((original) => filterUnlessAborted(filter, original, signal));
    },
  });
}
