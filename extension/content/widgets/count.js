// Shows how many lines an element stands for. The count is an attribute that elements.css draws, so the
// element's own text stays as the site wrote it, and no stranger's text is ever parsed as markup.

const COUNT_MARK = "(?:₍[₀-₉]{1,7}₎|\\[[x×]\\d{1,7}\\])";
const PAKKU_MARKS = new RegExp(`^[↑↓]?${COUNT_MARK} ?[↑↓]?| ?${COUNT_MARK}$`, "g");
// The counts at which a line grows by another step.
const GROWS_AT = [3, 10, 30, 100];

/** @param {string} text Perhaps with a count that pakku wrote, which ours includes. */
export const withoutCountMark = (text) => text.replace(PAKKU_MARKS, "");

/** @param {number} count */
export const sizeStep = (count) => GROWS_AT.filter((least) => count >= least).length;

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | number | false} value Nothing is written unless it differs.
 */
function set(element, name, value) {
  const attribute = `data-localguard-${name}`;
  if (!value) element.removeAttribute(attribute);
  else if (element.getAttribute(attribute) !== `${value}`) element.setAttribute(attribute, `${value}`);
}

/**
 * @param {Element} element
 * @param {number} count 1 shows nothing.
 * @param {object} [danmaku]
 * @param {string} [danmaku.text] If that has pakku's count, the line is drawn anew without it.
 * @param {boolean} [danmaku.isWritten] The element's text ends in this count already.
 */
export function showCount(element, count, { text = "", isWritten = false } = {}) {
  const isDrawn = count > 1 && !isWritten;
  const words = isDrawn ? withoutCountMark(text) : text;
  set(element, "count", isDrawn && `×${count}`);
  set(element, "words", words !== text && words);
  set(element, "size", sizeStep(count));
}
