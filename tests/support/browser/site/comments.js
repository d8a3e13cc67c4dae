// A stand-in for the site's comment components: nested open shadow roots that are drawn a moment after
// their hosts, loaded on scrolling, and reused for other comments on paging and sorting.
/* global make, withEmotes, api */
"use strict";

const REPLIES_A_PAGE = 3;
const COMMENT_STYLE = `
  :host { display: block; }
  #body { position: relative; padding: 20px 0 0 64px; }
  #body.small { padding: 10px 0 0 34px; }
  #user-avatar { position: absolute; left: 8px; width: 40px; height: 40px; border-radius: 50%; }
  .small #user-avatar { left: 0; width: 24px; height: 24px; }
  #contents { margin: 4px 0; font-size: 15px; white-space: pre-wrap; }
  #expander { padding-left: 64px; }
  #div { margin-left: 64px; padding-top: 14px; border-bottom: 1px solid var(--line); }
  h2 { display: inline; margin-right: 24px; font-size: 20px; font-weight: 500; }
  a, button, #footer { color: var(--text2); font: inherit; font-size: 13px; text-decoration: none; }
  button { margin-right: 14px; padding: 0; border: 0; background: none; cursor: pointer; }`;

const button = (label, onclick) => Object.assign(make("button", {}, label), { onclick });

/** Gives `container` one `tag` for each entry of `list`, keeping the elements that it has. */
function reuse(container, tag, list) {
  const existing = [...container.querySelectorAll(tag)];
  for (const extra of existing.slice(list.length)) extra.remove();
  list.forEach((data, index) => ((existing[index] ?? container.appendChild(make(tag))).data = data));
}

class Component extends HTMLElement {
  set data(data) {
    this.__data = data;
    queueMicrotask(() => this.update(data));
  }

  connectedCallback() {
    if (!this.shadowRoot) this.attachShadow({ mode: "open" });
    this.draw();
  }

  /** Overwrites the shadow root, dropping whatever an extension put there. */
  draw() {
    this.shadowRoot.replaceChildren(make("style", {}, COMMENT_STYLE), ...this.template());
    if (this.__data) this.data = this.__data;
  }

  find(selector) {
    return this.shadowRoot.querySelector(selector);
  }
}

class RichText extends Component {
  template = () => [make("p", { id: "contents" })];

  /** A link is drawn as its target's title. */
  update({ message, jump_url: links }) {
    const parts = message.split(/(https:[!-~]+)/).flatMap((part) => {
      if (!Object.hasOwn(links, part)) return withEmotes(part, (alt) => ({ alt }));
      const attributes = part.includes("/mall-")
        ? { "data-type": "goods", "data-raw-url": part, href: "//www.bilibili.com/" }
        : { "data-type": "link", href: part };
      return make("a", attributes, links[part].title);
    });
    this.find("#contents").replaceChildren(...parts);
  }
}

class UserInfo extends Component {
  template = () => [make("div", { id: "info" }, make("div", { id: "user-name" }, make("a")), this.level)];
  level = make("div", { id: "user-level", hidden: "" }, make("img"));

  update({ mid, uname, level_info: { current_level: level } }) {
    this.find("img").src = `data:,level_${level}.svg`;
    Object.assign(this.find("a"), { href: `//space.bilibili.com/${mid}`, textContent: uname });
  }
}

class MainComment extends Component {
  template() {
    const content = make("div", { id: "content" }, make("bili-rich-text"));
    const footer = make("div", { id: "footer" }, "10月12日 20:15 ", button("回复"));
    const main = make("div", { id: "main" }, make("bili-comment-user-info"), content, footer);
    return [make("div", { id: "body" }, make("span", { id: "user-avatar" }), main)];
  }

  update({ member, content }) {
    const avatar = this.find("#user-avatar");
    avatar.dataset.userProfileId = member.mid;
    avatar.style.background = `hsl(${(member.mid * 67) % 360} 55% 72%)`;
    this.find("bili-comment-user-info").data = member;
    this.find("bili-rich-text").data = content;
  }
}

/** Its author follows its text a moment later, and is in a link only. */
class SubReply extends Component {
  template() {
    const parts = [make("bili-comment-user-info"), make("bili-rich-text")];
    return [make("div", { id: "body", class: "small" }, make("span", { id: "user-avatar" }), ...parts)];
  }

  update({ member, content }) {
    this.find("#user-avatar").style.background = `hsl(${(member.mid * 67) % 360} 55% 72%)`;
    this.find("bili-rich-text").data = content;
    setTimeout(() => (this.find("bili-comment-user-info").data = member));
  }
}

class Replies extends Component {
  template() {
    const parts = [make("div", { id: "expander-contents" }), make("div", { id: "pagination" })];
    return [make("div", { id: "expander" }, ...parts)];
  }

  update({ replies, rcount }) {
    reuse(this.find("#expander-contents"), "bili-comment-reply-renderer", replies);
    const more = rcount > replies.length ? [button(`共 ${rcount} 条回复，点击查看`, () => this.turnTo(1))] : [];
    this.find("#pagination").replaceChildren(...more);
  }

  async turnTo(pn) {
    const { oid, rpid: root, rcount } = this.__data;
    const { replies } = await api("/x/v2/reply/reply", { oid, root, pn });
    reuse(this.find("#expander-contents"), "bili-comment-reply-renderer", replies);
    const pages = Array.from({ length: Math.ceil(rcount / REPLIES_A_PAGE) }, (_, index) => index + 1);
    const buttons = pages.map((page) => button(`第 ${page} 页`, () => this.turnTo(page)));
    this.find("#pagination").replaceChildren(...buttons);
  }
}

class Thread extends Component {
  template = () => [
    make("bili-comment-renderer", { id: "comment" }),
    make("div", { id: "replies" }, make("bili-comment-replies-renderer")),
    make("div", { id: "div" }),
  ];

  update(data) {
    this.find("#comment").data = data;
    this.find("bili-comment-replies-renderer").data = data;
  }
}

class Comments extends Component {
  static observedAttributes = ["data-params"];
  #threads = [];
  #mode = 3;
  #page = 0;
  #end = make("div", { id: "end", style: "height: 1px" });
  #watcher = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && this.#loadMore());

  template() {
    this.#watcher.observe(this.#end);
    const sorting = [button("最热", () => this.#restart(3)), button("最新", () => this.#restart(2))];
    return [make("div", {}, make("h2", {}, "评论"), ...sorting), make("div", { id: "feed" }), this.#end];
  }

  attributeChangedCallback(_name, before) {
    if (before !== null) this.#restart(3);
  }

  #restart(mode) {
    [this.#threads, this.#mode, this.#page] = [[], mode, 0];
    // Sorting by time builds a new list; sorting by likes reuses the threads.
    if (mode === 2) this.find("#feed").replaceWith(make("div", { id: "feed" }));
    this.#loadMore();
  }

  async #loadMore() {
    this.#watcher.unobserve(this.#end);
    const oid = this.dataset.params.split(",")[1];
    const query = { oid, mode: this.#mode, pn: ++this.#page };
    const { cursor, replies } = await api("/x/v2/reply/wbi/main", query);
    this.#threads.push(...replies.map((reply) => ({ ...reply, oid })));
    reuse(this.find("#feed"), "bili-comment-thread-renderer", this.#threads);
    if (!cursor.is_end) requestAnimationFrame(() => this.#watcher.observe(this.#end));
  }
}

// The site's bundle comes late, so a section that is in the page by then gets its shadow root later.
addEventListener("load", () => {
  customElements.define("bili-rich-text", RichText);
  customElements.define("bili-comment-user-info", UserInfo);
  customElements.define("bili-comment-renderer", MainComment);
  customElements.define("bili-comment-reply-renderer", SubReply);
  customElements.define("bili-comment-replies-renderer", Replies);
  customElements.define("bili-comment-thread-renderer", Thread);
  customElements.define("bili-comments", Comments);
});
