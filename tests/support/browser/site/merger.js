// Hooks requests the way pakku does. It never sends a danmaku request: it loads the segment itself,
// merges equal lines under a count mark, and calls the saved handlers without a real event.
/* global decodeSegment */
"use strict";

if (window === top) {
  const { prototype } = XMLHttpRequest;
  const { open, send, addEventListener } = prototype;
  const { fetch } = window;
  const isSegment = (url) => String(url).includes("/seg.so");
  const utf8 = new TextEncoder();
  const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);
  const delimited = (number, bytes) => [(number << 3) | 2, ...varint(bytes.length), ...bytes];
  const subscript = (count) => `${count}`.replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);

  const merged = async (url) => {
    // The real one loads in its isolated world, where no hook in the page can see it.
    const unhooked = document.documentElement.appendChild(document.createElement("iframe"));
    const lines = decodeSegment(await (await unhooked.contentWindow.fetch(url)).arrayBuffer());
    unhooked.remove();
    const records = [...Map.groupBy(lines, ({ text }) => text)].flatMap(([text, copies]) => {
      const marked = copies.length > 1 ? `₍${subscript(copies.length)}₎${text}` : text;
      const time = varint(copies[0].stime * 1000);
      const words = [...delimited(7, utf8.encode(marked)), ...delimited(12, utf8.encode(copies[0].dmid))];
      return delimited(1, [0x10, ...time, 0x18, copies[0].mode, ...words]);
    });
    return new Uint8Array(records).buffer;
  };

  // A proxy, which the extension's `open` is, prints without a name.
  window.mergerCameFirst = !/^function \(\)/.test(open);

  prototype.open = function (method, url, ...rest) {
    this.mergerUrl = new URL(url, location.href).href;
    return open.call(this, method, url, ...rest);
  };

  prototype.addEventListener = function (type, listener) {
    (this.mergerListeners ??= []).push({ type, listener });
    return addEventListener.call(this, type, listener);
  };

  prototype.send = function (body) {
    if (!isSegment(this.mergerUrl)) return send.call(this, body);
    merged(this.mergerUrl).then((response) => {
      const reply = { response, readyState: 4, status: 200, statusText: "OK" };
      for (const [name, value] of Object.entries(reply)) {
        Object.defineProperty(this, name, { value, writable: true, configurable: true });
      }
      for (const type of ["readystatechange", "load", "loadend"]) {
        const listeners = (this.mergerListeners ?? []).filter((saved) => saved.type === type);
        for (const handler of [this[`on${type}`], ...listeners.map((saved) => saved.listener)]) {
          handler?.call(this, { type, target: this });
        }
      }
    });
  };

  window.fetch = async (url, options) =>
    isSegment(url) ? new Response(await merged(new URL(url, location.href))) : fetch(url, options);
}
