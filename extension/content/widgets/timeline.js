// Shows, above the player's progress bar, where in the video lines were hidden.

import { site } from "../../shared/site.js";
import { elements } from "../core/elements.js";
import { pageFacts } from "../core/page-facts.js";
import { pageLink } from "../core/page-link.js";
import { record } from "../core/record.js";
import { verdicts } from "../core/verdicts.js";
import { widgets } from "./widgets.js";

const BARS = 100;
const RULES = `
  :host { position: absolute; inset: auto 0 100%; pointer-events: none; }
  .bars { display: grid; grid-template-columns: repeat(${BARS}, 1fr); align-items: end; height: 22px; }
  button {
    grid-row: 1; margin-right: 1px; border-radius: 2px 2px 0 0; background: #3ecfbd; opacity: 0.8;
    box-shadow: 0 0 2px #0008; pointer-events: auto;
  }
  button:hover { opacity: 1; }`;

const bars = Object.assign(widgets.make("div", "bars"), { role: "group" });
const host = widgets.create("timeline", RULES, bars);
let drawn = "";

/** @param {number} seconds */
const clock = (seconds) => `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;

/**
 * @param {number[]} times
 * @param {number} duration
 */
function bucketsOf(times, duration) {
  /** @type {Map<number, {first: number, count: number}>} */
  const buckets = new Map();
  for (const time of times.sort((a, b) => a - b)) {
    const index = Math.max(0, Math.min(BARS - 1, Math.floor((time / duration) * BARS)));
    const { first, count } = buckets.get(index) ?? { first: time, count: 0 };
    buckets.set(index, { first, count: count + 1 });
  }
  return [...buckets].map(([index, bucket]) => ({ index, ...bucket }));
}

/** @param {ReturnType<typeof bucketsOf>} buckets */
function drawBars(buckets) {
  const tallest = Math.max(4, ...buckets.map(({ count }) => count));
  const total = buckets.reduce((sum, { count }) => sum + count, 0);
  bars.ariaLabel = widgets.say("page_timeline", total.toLocaleString());
  bars.replaceChildren(
    ...buckets.map(({ index, first, count }) => {
      const bar = widgets.button("", () => pageLink.send("seek", first));
      bar.title = widgets.say("page_timelineBar", clock(first), count.toLocaleString());
      // A hundred stops would bury the player's controls. The list of hidden lines seeks by keyboard.
      bar.tabIndex = -1;
      bar.style.gridColumn = `${index + 1}`;
      bar.style.height = `${15 + (85 * count) / tallest}%`;
      return bar;
    }),
  );
}

function draw() {
  const { duration } = pageFacts.latest;
  const progressBar = document.querySelector(site.selectors.progressBar);
  if (!progressBar || !duration) return host.remove();
  const hidden = record.tallies().flatMap((tally) => (tally.kind === "danmaku" ? tally.hidden : []));
  const times = hidden.flatMap(({ reason, time, merged }) => (reason && !merged ? [time ?? 0] : []));
  if (times.length === 0) return host.remove();

  const buckets = bucketsOf(times, duration);
  if (JSON.stringify(buckets) !== drawn) drawBars(buckets);
  drawn = JSON.stringify(buckets);
  if (host.parentNode !== progressBar) progressBar.append(host);
}

export function showTimeline() {
  record.on("change", draw);
  elements.watch(site.selectors.progressBar, () => host.isConnected || verdicts.emit("change"));
}
