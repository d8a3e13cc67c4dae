// The older comment markup, without shadow roots, which activity pages still use.

import { site } from "../../shared/site.js";
import { rowSurface } from "./rows.js";

export const legacyComments = rowSurface({
  kind: "comment",
  selector: site.selectors.legacyComment,
  read(row) {
    const author = row.querySelector(site.selectors.legacyAuthor);
    return {
      contents: row.querySelector(site.selectors.legacyContents),
      uid: author?.getAttribute("data-user-id"),
      name: author?.textContent,
    };
  },
});
