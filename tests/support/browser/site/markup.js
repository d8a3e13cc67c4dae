// Builds the replica's elements.
/* exported make, withEmotes, api */
"use strict";

const EMOTE = `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg"
  viewBox="0 0 20 20"><circle cx="10" cy="10" r="9" fill="#fc4"/><path d="M7 7v1.5m6-1.5v1.5M6 12q4 4 8 0"
  fill="none" stroke="#742" stroke-width="1.5" stroke-linecap="round"/></svg>`)}`;

// The extension's modules load beside the page, and ask this as soon as they all run.
addEventListener("localguard:ask-state", () => (window.extensionRuns = true));

function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** `[name]` becomes a picture, with the attributes that `describe` gives for that name. */
function withEmotes(text, describe) {
  const picture = (name) =>
    make("img", { src: EMOTE, style: "height: 1.3em; vertical-align: text-bottom", ...describe(name) });
  const parts = text.split(/(\[[^[\]]+\])/);
  return parts.map((part, index) => (index % 2 ? picture(part) : make("span", {}, part)));
}

async function api(path, query) {
  const response = await fetch(`//api.bilibili.com${path}?${new URLSearchParams(query)}`);
  return (await response.json()).data;
}
