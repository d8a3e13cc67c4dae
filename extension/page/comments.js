// Tells the content scripts what only the page's world can see of the site's comment components.
"use strict";

// No observer reports a shadow root that an element gets after it was inserted.
Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(attach, /** @type {Element} */ host, parameters) {
    const root = Reflect.apply(attach, host, parameters);
    if (host.localName.startsWith("bili-")) {
      host.dispatchEvent(new Event("localguard:shadow-root", { composed: true }));
    }
    return root;
  },
});

// Asked on a thread's element. Cancelling the event means yes.
window.addEventListener(
  "localguard:is-pinned",
  (event) => {
    const thread = /** @type {any} */ (event.composedPath()[0]);
    if ((thread.__data ?? thread.data)?.reply_control?.is_up_top) event.preventDefault();
  },
  true,
);
