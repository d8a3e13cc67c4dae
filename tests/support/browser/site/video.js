// The page around the player. A bangumi page names its series in a link, and has no `videoData`.
// A festival page has no link, and its state is of another shape.
/* global make, api, Player, replicaState */
"use strict";

const isBangumi = location.pathname.startsWith("/bangumi/");
const isFestival = location.pathname.startsWith("/festival/");
const firstCid = Number(/\d+/.exec(location.pathname)[0]);
const commentSection = make("bili-comments", { "data-params": `1,${firstCid}` });

function describe(videoData) {
  const { title, owner, ugc_season: series } = videoData;
  const link = isBangumi
    ? make("a", { class: "mediainfo_mediaTitle__a", href: `/bangumi/media/md${series?.id}` }, series?.title)
    : make("a", { class: "up-name", href: `//space.bilibili.com/${owner.mid}` }, owner.name);
  document.querySelector("header").replaceChildren(make("h1", {}, title), isFestival ? "" : link);
  document.title = title;
  window.replicaState = videoData;
  const videoInfo = { cid: videoData.cid, title, upMid: owner.mid, upName: owner.name };
  if (isFestival) window.__INITIAL_STATE__ = { videoInfo };
  else if (!isBangumi) window.__INITIAL_STATE__ = { videoData };
}

describe(replicaState);
document.querySelector("#commentapp").append(commentSection);
window.player = new Player(document.querySelector("#main"), firstCid);

/** The player changes at once, and the rest of the page once its data has come. */
window.navigateTo = (cid) => {
  history.pushState(null, "", `/video/av${cid}`);
  window.player.open(cid);
  commentSection.dataset.params = `1,${cid}`;
  api("/x/web-interface/view", { oid: cid }).then(describe);
};

window.hoverOver = (cid) => {
  window.preview = new Player(document.querySelector("#preview"), cid);
};

const sendBox = document.querySelector(".bpx-player-dm-input");
function send() {
  window.player.push({ text: sendBox.value });
  sendBox.value = "";
}
sendBox.onkeydown = ({ key }) => key === "Enter" && send();
document.querySelector(".sending button").onclick = send;

// The real socket's framing is not known, and the extension does not read it.
new WebSocket("wss://broadcast.chat.bilibili.com:7826/sub?platform=web").onmessage = ({ data }) =>
  window.player.push(JSON.parse(data));
