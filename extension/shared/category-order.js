// The order in which categories are listed, and named as a line's reason.

// The daemon's order is not fixed. Categories that are missing here come last.
const ORDER = [
  "abuse",
  "quarrel",
  "lewd",
  "ad",
  "junk",
  "spoiler",
  "acrostic",
  "negativity",
  "flood",
  "cover",
  "rule",
  "repeat",
  "density",
];

/** @param {string} category */
export const rank = (category) => (ORDER.includes(category) ? ORDER.indexOf(category) : ORDER.length);
