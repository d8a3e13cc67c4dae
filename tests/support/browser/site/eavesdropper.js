// Collects what a script in the page can learn of the extension.
"use strict";

window.overheard = [];
{
  const note = (value) => window.overheard.push(JSON.stringify(value));
  addEventListener("message", ({ data }) => note(data));
  for (const name of ["ask-state", "state", "draw", "redraw", "seek", "reload-player", "shadow-root"]) {
    addEventListener(`localguard:${name}`, ({ detail }) => note(detail ?? null), true);
  }
  window.MessageChannel = class extends MessageChannel {
    constructor() {
      super();
      this.port1.addEventListener("message", ({ data }) => note(data));
    }
  };

  const roots = [document];
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply: (...call) => roots[roots.push(Reflect.apply(...call)) - 1],
  });
  window.allMarkup = () => roots.map((root) => new XMLSerializer().serializeToString(root)).join("");
}
