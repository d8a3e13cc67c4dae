// Every place in the page that shows lines. Their order is that of the list of hidden lines.

import { comments } from "./comments/surface.js";
import { danmaku } from "./danmaku/surface.js";
import { legacyComments } from "./legacy-comments.js";
import { live } from "./live/surface.js";

/** @import { PageSurface } from "../core/record.js" */

/** @type {PageSurface[]} */
export const SURFACES = [comments, legacyComments, live, danmaku];
