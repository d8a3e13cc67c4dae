// A busy moment of a made-up video, before and after `density`.

import { find, make } from "../dom.js";

// Chinese in either language, as most danmaku are.
const TELLING = [
  "这个长镜头拍了三天",
  "山顶的日出值了",
  "配乐和鼓点完全对上了",
  "原来云海是这样形成的",
  "左下角有只小狐狸",
  "看完就想去爬山",
];
const GENERIC = ["来了来了", "啊这", "哇", "好家伙", "？？？", "666", "确实", "草", "好耶", "真的假的", "嗯嗯", "可以"];
const ROWS = 9;
const GENERIC_PER_ROW = 6;

/**
 * @param {string} text
 * @param {number} row
 * @param {number} percent From the left.
 */
function line(text, row, percent) {
  const element = make("span", {}, text);
  Object.assign(element.style, { top: `${2 + (row * 96) / ROWS}%`, left: `${percent}%` });
  return element;
}

// Strides that share no factor with the ranges scatter the lines, the same way each time.
const telling = () => TELLING.map((text, index) => line(text, index, 4 + ((index * 37) % 58)));
const generic = () =>
  Array.from({ length: ROWS * GENERIC_PER_ROW }, (_, index) =>
    line(GENERIC[(index * 5) % GENERIC.length] ?? "", index % ROWS, ((index * 41) % 101) - 5),
  );

export function drawPicture() {
  find("#before", HTMLElement).append(...generic(), ...telling());
  find("#after", HTMLElement).append(...telling());
}
