// Elements are only ever built here, where words go in as text and never as markup.

export const $ = (selector) => document.querySelector(selector);

/** `make("p.quiet", {title}, "words", child)` */
export function make(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

export function wear({ ramp, paper, hand }) {
  const [, deep, , cool, warm] = ramp.split(" ");
  for (const [name, colour] of Object.entries({ deep, cool, warm, paper, hand })) {
    document.documentElement.style.setProperty(`--${name}`, colour);
  }
}

export const figure = (number) => number.toLocaleString("en", { maximumFractionDigits: 1 });

export const clamp = (share) => Math.min(1, Math.max(0, share));

/** Where a pointer is in an element, 0..1 from its top left. */
export function placeIn(element, { clientX, clientY }) {
  const box = element.getBoundingClientRect();
  return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
}

export function putAt(element, [x, y]) {
  Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
}
