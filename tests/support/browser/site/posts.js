// An opus page shows its comments at once. A feed or a space makes a section for each post on demand.
/* global make, replicaState */
"use strict";

document.querySelector(".nickname").textContent = replicaState.author;

for (const { id, text } of replicaState.posts) {
  const post = make("article", { class: "post" }, make("p", {}, text));
  const section = () => make("bili-comments", { "data-params": `11,${id}` });
  const toggle = make("button", {}, "查看评论");
  toggle.onclick = () => {
    const open = post.querySelector("bili-comments");
    if (open) open.remove();
    else post.append(section());
  };
  post.append(replicaState.isFeed ? toggle : section());
  document.querySelector("main").append(post);
}
