// The older comment markups, without shadow roots, which activity pages still use.

import { site } from "../../shared/site.js";
import { rowSurface } from "./rows.js";

export const legacyComments = rowSurface({
  kind: "comment",
  selector: site.selectors.legacyComment,
  read: site.legacyCommentParts,
});
