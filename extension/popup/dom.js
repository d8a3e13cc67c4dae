// Finding elements and putting words in the viewer's language on them.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new TypeError(`The popup has no ${type.name} at ${selector}`);
  return element;
}

/**
 * @param {string} name
 * @param {string[]} substitutions
 */
export function say(name, ...substitutions) {
  return chrome.i18n.getMessage(name, substitutions);
}

/**
 * Leaves an unchanged text alone, so that polling neither clears a selection nor sets off a screen reader.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {ParentNode} root */
export function translate(root) {
  for (const element of root.querySelectorAll("[data-text]")) {
    element.textContent = say(element.getAttribute("data-text") ?? "");
  }
  for (const element of root.querySelectorAll("[data-label]")) {
    element.ariaLabel = say(element.getAttribute("data-label") ?? "");
  }
}
