// The latest messages, newest first, and what became of each.

import { light } from "./controls.js";
import { $, figure, make } from "./dom.js";

export function monitor(line) {
  let paused = false;

  function show() {
    if (paused || $("#monitor").hidden) return;
    const items = (line.facts.heard ?? []).map((heard) =>
      make(
        heard.fault ? "li.fault" : "li", {},
        make("span", {}, heard.address, " ", make("span.values", {}, heard.values)),
        make("span.outcome", {}, heard.outcome),
        make("small", {}, [heard.time, heard.from, heard.reason].filter(Boolean).join(" · ")),
      ),
    );
    $("#heard").replaceChildren(...items.reverse());
  }

  line.on("heard", show);
  line.on("status", ({ messages = 0, dropped = 0 }) => {
    $("#counts").textContent = `${figure(messages)} heard, ${figure(dropped)} dropped.`;
  });
  $("#pause").onclick = ({ target }) => {
    light(target, (paused = !paused));
    show();
  };
  $("#faults").onclick = ({ target }) => light(target, $("#heard").classList.toggle("faults"));
  return show;
}
