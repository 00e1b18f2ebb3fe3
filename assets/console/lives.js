// The strip and the archive. The piece draws one portrait at a time, so they are asked for in turn.

import { $, make } from "./dom.js";
import { notify } from "./notice.js";

const ARCHIVED_MS = 1500;

export function lives(line) {
  let before = "";
  let showing = 0;

  async function fetched(path) {
    const response = await fetch(`/console/lives${path}`, { headers: { "X-Requested-With": "page" } });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  const drawn = async (name) => URL.createObjectURL(await (await fetched(`/${name}`)).blob());

  async function download(button, number) {
    const words = button.textContent;
    Object.assign(button, { disabled: true, textContent: "drawing the print…" });
    try {
      const href = await drawn(`${number}.png`);
      make("a", { href, download: `desire-lines-${number}.png` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    } catch (error) {
      notify(error.message);
    }
    Object.assign(button, { disabled: false, textContent: words });
  }

  function card({ number, scene, character, deeds, time }) {
    const when = time ? new Date(time).toLocaleString() : "imagined, to fill the first strip";
    const button = make("button", { onclick: () => download(button, number) }, "download");
    const image = make("img", { alt: "", onload: () => URL.revokeObjectURL(image.src) });
    const caption = make(
      "figcaption", {}, make("em", {}, character), make("span.number", {}, `${number}`),
      make("span.deeds", {}, deeds), button,
    );
    return make("figure", { id: `life-${number}`, title: `${scene}, ${when}` }, image, caption);
  }

  async function show() {
    if ($("#lives").hidden) return;
    const turn = ++showing;
    try {
      const { strip, older, more } = await (await fetched(`?before=${before}`)).json();
      const cards = (list) => list.map((life) => $(`#life-${life.number}`) ?? card(life));
      $("#strip").replaceChildren(...cards(strip));
      $("#archive").replaceChildren(...cards(older));
      Object.assign($("#earlier"), { hidden: !more, onclick: () => turnTo(older.at(-1).number) });
      Object.assign($("#newest"), { hidden: !before, onclick: () => turnTo("") });
      for (const { number } of [...strip, ...older]) {
        if (turn !== showing || $("#lives").hidden) return;
        const image = $(`#life-${number} img`);
        if (!image.src) image.src = await drawn(`${number}.jpg`);
      }
    } catch (error) {
      notify(error.message);
    }
  }

  function turnTo(number, typed = "") {
    before = number;
    $("#from-life").value = typed;
    show();
  }

  $("#from-life").onchange = ({ target }) => {
    if (target.reportValidity()) turnTo(target.value && target.valueAsNumber + 1, target.value);
  };

  let life;
  line.on("status", (status) => {
    if (status.life !== life) setTimeout(show, ARCHIVED_MS);
    life = status.life;
  });
  return show;
}
