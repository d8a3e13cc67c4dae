// A stand-in for the site's player. It asks for the view reply, then segments, and
// recycles nodes as the real one does, but its clock moves only on `seek`, so that a test decides
// what is on screen.
// `replicaEngine` says whether its engine's predicate is "obeyed", "ignored" or "absent".
/* global decodeSegment, decodeView, make, replicaState */
/* exported Player */
"use strict";

const SECONDS_ON_SCREEN = 6;
const ROWS = 16;
const SHOWN = "bili-danmaku-x-show";
let pushes = 0;

class Player {
  loading = 0;
  loads = 0;
  lines = [];
  danmaku = { getDanmakuX: () => this.engine };
  /** The player's own filters. */
  blocks = () => false;
  #paused = false;
  #requested = new Set();
  #time = 0;
  #view = null;

  constructor(root, cid) {
    this.root = root;
    this.open(cid);
  }

  getManifest() {
    return { aid: 170001, cid: this.cid, p: 1 };
  }

  getCurrentTime() {
    return this.#time;
  }

  getDuration() {
    return replicaState.duration;
  }

  isPaused() {
    return this.#paused;
  }

  play() {
    this.#paused = false;
  }

  pause() {
    this.#paused = true;
  }

  /** Builds new layers, as the site does when it changes video. */
  open(cid) {
    this.cid = cid;
    this.loads += 1;
    this.lines = [];
    this.engine = this.#newEngine();
    this.#requested = new Set();
    this.layer = make("div", { class: "bpx-player-row-dm-wrap" });
    this.positioned = make("div", { class: "bpx-player-adv-dm-wrap" });
    this.progress = make("div", { class: "bpx-player-progress-wrap" });
    this.clock = make("span");
    const controls = make("div", { class: "bpx-player-control-wrap" }, this.progress, this.clock);
    this.root.replaceChildren(
      make("div", { class: "bpx-player-container" }, this.layer, this.positioned, controls),
    );
    this.#view = null;
    this.seek(0);
    const { lines } = this;
    this.#load("web/view", `duration=${this.getDuration()}`, (reply) => {
      if (!reply || lines !== this.lines) return;
      this.#view = decodeView(reply);
      this.#requestSegments();
    });
  }

  /** Starts over, playing. */
  async reload() {
    this.open(this.cid);
    this.play();
  }

  openList() {
    const row = ({ text }) =>
      make(
        "li",
        { class: "dm-info-row" },
        make("span", { class: "dm-info-dm", title: text }, text.slice(0, 4)),
      );
    this.root.after(make("ul", {}, ...this.lines.map(row)));
  }

  seek(seconds) {
    this.#time = seconds;
    this.progress.style.setProperty("--played", `${(100 * seconds) / this.getDuration()}%`);
    const clock = (time) => new Date(time * 1000).toISOString().slice(14, 19);
    this.clock.textContent = `${clock(seconds)} / ${clock(this.getDuration())}`;
    if (this.#view) this.#requestSegments();
    this.#draw();
  }

  /** Puts a line on the first free node. A liked line has an icon and a badge beside its text. */
  show({ text, liked = false }) {
    const row = this.layer.querySelectorAll(`.${SHOWN}`).length;
    const node =
      this.layer.querySelector(`.bili-danmaku-x-dm:not(.${SHOWN})`) ??
      this.layer.appendChild(document.createElement("div"));
    const part = (className, content) => make("span", { class: className }, content);

    node.className = `bili-danmaku-x-dm ${SHOWN}`;
    node.style.cssText = `top: ${(row % ROWS) * 32}px; left: ${(40 + row * 277) % 700}px`;
    if (liked) {
      node.replaceChildren(
        part("bili-danmaku-x-high-icon", "99"),
        part("bili-danmaku-x-high-text", text),
        part("bili-danmaku-x-up-tip", "UP主觉得很赞"),
      );
    } else if (node.firstChild instanceof Text) node.firstChild.data = text;
    else node.textContent = text;
    return node;
  }

  /** A line from the socket or the send box, which is in no reply. */
  push(line) {
    this.#insert([{ ...line, dmid: `${++pushes}`, stime: this.#time, mode: 1 }]);
  }

  /** Frees every node, leaving its text in place. */
  clear() {
    for (const node of this.layer.children) node.classList.remove(SHOWN);
    for (const line of this.lines) line.on = false;
  }

  #draw() {
    this.clear();
    const due = this.lines.filter(
      ({ stime }) => stime <= this.#time && stime > this.#time - SECONDS_ON_SCREEN,
    );
    this.#insert(due.filter(({ mode }) => mode < 7).slice(0, 4 * ROWS));
    const art = due.filter(({ mode }) => mode === 7);
    this.positioned.replaceChildren(...art.map(({ text }) => make("div", {}, text)));
  }

  #newEngine() {
    if (this.root.id !== "main" || window.replicaEngine === "absent") return undefined;
    const filter = (line) => this.blocks(line);
    return { config: { fn: { filter } }, manager: { insert: (lines) => this.#insert(lines) } };
  }

  #insert(lines) {
    for (const line of lines) {
      const isBlocked = window.replicaEngine !== "ignored" && this.engine?.config.fn.filter(line);
      if (line.on || isBlocked) continue;
      line.on = true;
      this.show(line);
    }
  }

  #requestSegments() {
    const index = Math.floor(this.#time / this.#view.segmentSeconds) + 1;
    if (this.#requested.has(index)) return;
    this.#requested.add(index);
    const { lines } = this;
    const ranges = index === 1 ? ["&pull_mode=1&ps=0&pe=120000", "&pull_mode=1&ps=120000&pe=360000"] : [""];
    for (const range of ranges) {
      this.#load("wbi/web/seg.so", `segment_index=${index}${range}&w_rid=0&wts=0`, (reply) => {
        const arrived = reply ? decodeSegment(reply) : [];
        for (const line of arrived) lines.push(line);
        if (arrived.length > 0 && lines === this.lines) this.#draw();
      });
    }
  }

  #load(path, query, use) {
    const xhr = new XMLHttpRequest();
    xhr.open("GET", `//api.bilibili.com/x/v2/dm/${path}?type=1&oid=${this.cid}&pid=170001&${query}`);
    xhr.responseType = "arraybuffer";
    xhr.withCredentials = true;
    xhr.addEventListener("loadend", () => {
      use(xhr.status === 200 ? xhr.response : null);
      this.loading -= 1;
    });
    this.loading += 1;
    xhr.send();
  }
}
