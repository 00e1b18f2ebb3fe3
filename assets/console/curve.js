// The learning curve: what the learner and its twin have earned, against their steps.

import { $, figure } from "./dom.js";

const MARGIN = { top: 12, right: 10, bottom: 22, left: 1 };

export function curve(canvas, line) {
  const redraw = () => draw(canvas, line.facts.curve ?? []);
  new ResizeObserver(redraw).observe(canvas);
  line.on("palette", redraw);
  line.on("curve", (points) => {
    const [, learner, twin] = points.at(-1) ?? [0, 0, 0];
    $("#learner").textContent = figure(learner);
    $("#twin").textContent = figure(twin);
    redraw();
  });
}

function draw(canvas, points) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  const totals = points.flatMap(([, ...both]) => both);
  const [least, most] = [Math.min(0, ...totals), Math.max(1, ...totals)];
  const steps = Math.max(10, points.at(-1)?.[0] ?? 0);
  const floor = height - MARGIN.bottom;
  const x = (step) => MARGIN.left + (step / steps) * (width - MARGIN.left - MARGIN.right);
  const y = (total) => floor - ((total - least) / (most - least)) * (floor - MARGIN.top);

  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.fillStyle = style.getPropertyValue("--rule");
  pen.fillRect(0, Math.round(y(0)), width, 1);
  Object.assign(pen, { font: `15px ${style.fontFamily}`, fillStyle: style.color });
  pen.fillText("birth", 0, height - 4);
  pen.textAlign = "right";
  pen.fillText(`${figure(steps)} steps`, width, height - 4);
  if (!points.length) return;

  for (const [column, name, weight] of [[2, "--cool", 3], [1, "--warm", 1.5]]) {
    const colour = style.getPropertyValue(name);
    Object.assign(pen, { strokeStyle: colour, shadowColor: colour, shadowBlur: 12 });
    // The twin is the wider and fainter, so that both show while they are still one.
    Object.assign(pen, { lineWidth: weight, lineJoin: "round", globalAlpha: column === 2 ? 0.55 : 1 });
    pen.beginPath();
    for (const point of points) pen.lineTo(x(point[0]), y(point[column]));
    pen.stroke();
    pen.beginPath();
    pen.arc(x(points.at(-1)[0]), y(points.at(-1)[column]), 3, 0, 2 * Math.PI);
    pen.fillStyle = column === 2 ? colour : style.getPropertyValue("--paper");
    pen.fill();
  }
}
