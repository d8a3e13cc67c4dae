// Hands the viewer a file. A link does that without the "downloads" permission.

import { make } from "./dom.js";

const KEEP_MS = 60_000;

/**
 * @param {string} name
 * @param {string} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
