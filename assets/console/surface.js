// The live picture, on which each finger or the mouse is a hand.

import { clamp, make, placeIn, putAt } from "./dom.js";

const REPEAT_MS = 500;
const MOVE_MS = 25;
const STALE_MS = 4000;

export function surface(element, line, mostFingers) {
  const canvas = make("canvas", { width: 960, height: 540 });
  const words = make("p");
  element.append(canvas, words);
  showPictures(element, canvas, words, line);
  followFingers(element, line, mostFingers);
}

function showPictures(element, canvas, words, line) {
  let stale;
  line.on("connected", (connected) => {
    clearTimeout(stale);
    words.textContent = connected ? "waiting for the picture" : "looking for the piece";
    if (connected) line.more();
  });
  line.on("blind", (reason) => reason && (words.textContent = reason));
  line.on("picture", async (file) => {
    try {
      const image = await createImageBitmap(file);
      Object.assign(canvas, { width: image.width, height: image.height });
      element.style.setProperty("--aspect", image.width / image.height);
      canvas.getContext("2d").drawImage(image, 0, 0);
      image.close();
      words.textContent = "";
      clearTimeout(stale);
      stale = setTimeout(() => (words.textContent = "the piece is resting"), STALE_MS);
    } finally {
      // A hidden tab gets no animation frames, so it stops asking and the piece stops copying.
      requestAnimationFrame(() => line.more());
    }
  });
}

function followFingers(element, line, most) {
  const fingers = new Map();
  let turn = 0;

  function inWorld(event) {
    const [x, y] = placeIn(element, event);
    const [left, top, right, bottom] = line.facts.world ?? [0, 0, 1, 1];
    return [(x - left) / (right - left), (y - top) / (bottom - top)];
  }

  function report(finger) {
    finger.sent = performance.now();
    line.send(finger.address, ...finger.place);
  }

  function press(finger) {
    report(finger);
    line.send(`${finger.address}/z`, 1);
  }

  function move(finger, event) {
    finger.place = inWorld(event).map(clamp);
    putAt(finger.ring, placeIn(element, event));
  }

  element.onpointerdown = (event) => {
    const isInside = inWorld(event).every((share) => share === clamp(share));
    if (event.button || !isInside || fingers.size >= most) return;
    const taken = [...fingers.values()].map(({ address }) => address);
    while (taken.includes(`/hand/${turn}`)) turn = (turn + 1) % most;
    const finger = { address: `/hand/${turn}`, ring: make("div.finger") };
    fingers.set(event.pointerId, finger);
    element.setPointerCapture(event.pointerId);
    element.append(finger.ring);
    move(finger, event);
    press(finger);
  };
  element.onpointermove = (event) => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    move(finger, event);
    if (performance.now() - finger.sent > MOVE_MS) report(finger);
  };
  element.onpointerup = element.onpointercancel = (event) => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    fingers.delete(event.pointerId);
    finger.ring.remove();
    report(finger);
    line.send(`${finger.address}/z`, 0);
  };
  element.oncontextmenu = (event) => event.preventDefault();
  setInterval(() => fingers.forEach(press), REPEAT_MS);
}
