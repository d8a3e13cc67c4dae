// A stand-in for a live room. The extension does not read the room's socket, so tests call `room.say`.
/* global make, withEmotes, replicaState */
"use strict";

const MAX_ROWS = 100;
const OVERLAY_NODES = 60;
const TRACKS = 12;
const SHOWN = "bili-danmaku-x-show";

const chatItems = document.querySelector("#chat-items");
const overlay = document.querySelector(".danmaku-item-container");
const viewer = /DedeUserID=(\d+)/.exec(document.cookie)?.[1] ?? 0;
let serial = 0;
let flown = 0;
let scrollIsDue = false;

document.title = document.querySelector("h1").textContent = replicaState.title;
document.querySelector(".room-owner-username").textContent = replicaState.streamer.name;
window.BilibiliLive = { ROOMID: replicaState.id, ANCHOR_UID: replicaState.streamer.id, UID: Number(viewer) };
overlay.onanimationend = ({ target }) => target.classList.remove(SHOWN);

function addRow(row) {
  chatItems.append(row);
  if (chatItems.childElementCount > MAX_ROWS) chatItems.firstElementChild.remove();
  if (!scrollIsDue) {
    requestAnimationFrame(() => {
      scrollIsDue = false;
      chatItems.parentElement.scrollTop = chatItems.offsetHeight;
    });
  }
  scrollIsDue = true;
  return row;
}

function chatRow({ text, uid = 7000 + ++serial, name = `观众${uid}`, time = Date.now() / 1000 }, kind, parts) {
  const row = make("div", { class: `chat-item danmaku-item ${kind}` }, ...parts(name));
  Object.assign(row.dataset, { danmaku: text, uid, uname: name, timestamp: Math.floor(time) });
  return addRow(row);
}

window.room = {
  unlisted: [],

  /** The server passes on what the viewer has sent. */
  confirm() {
    for (const message of this.unlisted.splice(0)) this.list(message);
  },

  /** `message` is `{text, uid, name, time}`, of which only the text is needed. */
  say(message) {
    return { row: this.list(message), flying: this.fly(message) };
  },

  list: (message) =>
    chatRow(message, "", (name) => [
      make("span", { class: "user-name" }, `${name}：`),
      make("span", { class: "danmaku-item-right" }, ...withEmotes(message.text, (alt) => ({ alt }))),
    ]),

  /** On a recycled node, where emotes have no names. */
  fly({ text }) {
    const node = overlay.children[flown % OVERLAY_NODES] ?? overlay.appendChild(make("div"));
    node.className = `bili-danmaku-x-dm ${SHOWN}`;
    node.style.top = `${(flown++ % TRACKS) * 34}px`;
    node.replaceChildren(...withEmotes(text, () => ({ class: "bili-danmaku-x-dm-emoji" })));
    return node;
  },

  superChat(message) {
    const text = make("div", { class: "input-contain" }, make("span", { class: "text" }, message.text));
    chatRow(message, "superChat-card-detail", (name) => [
      make("div", { class: "card-item-middle-top" }, `${name} · ¥30`),
      make("div", { class: "card-item-middle-bottom" }, text),
    ]);
    document.querySelector(".super-chat-bubble-main")?.remove();
    const content = make("div", { class: "content-message" }, message.text);
    overlay.after(make("div", { class: "super-chat-bubble-main" }, content));
  },

  gift: (text) => addRow(make("div", { class: "chat-item gift-item" }, text)),

  /** Says `count` messages at `perSecond`. They are `texts` in turn, each with a number of its own. */
  async rush({ texts, count, perSecond }) {
    const start = performance.now();
    for (let sent = 0; sent < count; ) {
      const due = Math.min(count, ((performance.now() - start) * perSecond) / 1000);
      for (; sent < due; sent++) this.say({ text: `${texts[sent % texts.length]} ${serial}` });
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  },
};

for (const sendBox of document.querySelectorAll(".chat-input")) {
  sendBox.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const message = { text: sendBox.value, uid: viewer, name: "我" };
    sendBox.value = "";
    // The overlay shows one's own line at once; the list waits for the server.
    window.room.fly(message);
    window.room.unlisted.push(message);
  };
}

overlay.parentElement.ondblclick = ({ currentTarget }) => currentTarget.requestFullscreen();
