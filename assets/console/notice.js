// A few words at the foot of the page, for a while.

import { $ } from "./dom.js";

const NOTICE_MS = 6000;

let fading;

export function notify(words) {
  $("#notice").textContent = words;
  $("#notice").classList.add("shown");
  clearTimeout(fading);
  fading = setTimeout(() => $("#notice").classList.remove("shown"), NOTICE_MS);
}
