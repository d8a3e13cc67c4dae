// Announces a comment element that gets its shadow root after it was inserted, which no observer reports.
"use strict";

Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(attach, /** @type {Element} */ host, parameters) {
    const root = Reflect.apply(attach, host, parameters);
    if (localGuardSite.isCommentPart(host)) {
      host.dispatchEvent(new Event("localguard:shadow-root", { composed: true }));
    }
    return root;
  },
});
