// Takes files from the viewer to the daemon, which alone reads them.

import { Refusal } from "../daemon.js";
import { say } from "../dom.js";

// The daemon's limit for one request.
const MAX_MEGABYTES = 32;

/**
 * @param {HTMLButtonElement} button
 * @param {HTMLInputElement} input Hidden, because its own button speaks the browser's language.
 * @param {(files: File[]) => unknown} onFiles
 */
export function chooseFilesWith(button, input, onFiles) {
  button.onclick = () => input.click();
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would do nothing.
    input.value = "";
    if (files.length > 0) onFiles(files);
  };
}

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
export function asDataUrl(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_MEGABYTES * 2 ** 20) throw new Refusal(say("fileTooLarge", MAX_MEGABYTES));
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Refusal(say("fileUnreadable")));
    reader.readAsDataURL(file);
  });
}
