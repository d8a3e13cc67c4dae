// Finding and making elements, and putting words in the viewer's language on them.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new TypeError(`This page has no ${type.name} at ${selector}`);
  return element;
}

/**
 * Strings among the children become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function button(label, onclick, className = "plain") {
  return make("button", { type: "button", className, onclick }, label);
}

/**
 * @param {string} name
 * @param {(string | number)[]} substitutions
 */
export function say(name, ...substitutions) {
  const words = substitutions.map((value) => value.toLocaleString());
  // English has a singular; where a message needs it, it has a second form whose name ends in "_one".
  const singular = substitutions[0] === 1 && chrome.i18n.getMessage(`${name}_one`, words);
  return singular || chrome.i18n.getMessage(name, words);
}

/** @param {string[]} words */
export function listOf(words) {
  return new Intl.ListFormat(say("language")).format(words);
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
  for (const element of root.querySelectorAll("[data-placeholder]")) {
    element.setAttribute("placeholder", say(element.getAttribute("data-placeholder") ?? ""));
  }
}

export function translatePage() {
  document.documentElement.lang = say("language");
  translate(document);
}
