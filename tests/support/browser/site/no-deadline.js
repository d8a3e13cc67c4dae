// Stretches the extension's deadline, which a busy machine could miss, in tests that are not about it.
"use strict";

window.setTimeout = new Proxy(setTimeout, {
  apply: (native, _receiver, [callback, delay]) => native(callback, delay === 1500 ? 60_000 : delay),
});
