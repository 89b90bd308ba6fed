// Charts, by plotly.js. The library is run, and a chart is drawn, only when the chart comes into view.

import { h } from "report/dom";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "autosize" };
const charts = new Map();

const nearness = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) draw(target);
  },
  { rootMargin: "100px" },
);

export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// The library reads tags in a text. Every text from a capture goes through here.
export const plain = (text) => String(text).replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const tooltip = (...lines) =>
  lines
    .filter(Boolean)
    .map((line) => plain(shortened(line, 60)))
    .join("<br>");

export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

// `figure(width)` gives the traces and the layout. `events` are the library's, without their prefix.
export function chart({ label, height, figure, events = {} }) {
  const element = h("div.chart", { role: "img", "aria-label": label, style: `height: ${height}px` });
  charts.set(element, { height, figure, events, width: null });
  nearness.observe(element);
  return element;
}

export function draw(element) {
  const it = charts.get(element);
  if (!it || !element.isConnected) return;
  nearness.unobserve(element);
  const isNew = it.width == null;
  it.width = element.clientWidth;
  const { traces, layout } = it.figure(it.width);
  library().react(
    element,
    traces.map((trace) => ({ hoverinfo: "text", ...trace })),
    styled(layout, it),
    CONFIG,
  );
  if (isNew) for (const [name, listener] of Object.entries(it.events)) element.on(`plotly_${name}`, listener);
}

export function drawAll() {
  for (const element of charts.keys()) draw(element);
}

export function forgetRemovedCharts() {
  for (const [element, { width }] of charts) {
    if (element.isConnected) continue;
    if (width != null) library().purge(element);
    nearness.unobserve(element);
    charts.delete(element);
  }
}

addEventListener("resize", () => {
  for (const [element, { width }] of charts) if (width != null && width !== element.clientWidth) draw(element);
});

function library() {
  if (!window.Plotly) document.head.append(h("script", null, document.getElementById("chart-library").textContent));
  return window.Plotly;
}

function styled(layout, { width, height }) {
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("soft") };
  const axis = {
    automargin: true,
    fixedrange: true,
    zeroline: false,
    gridcolor: colour("rule"),
    tickangle: 0,
    ticks: "",
  };
  return {
    width,
    height,
    font,
    margin: { l: 8, r: 16, t: 8, b: 8 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    dragmode: false,
    hovermode: "closest",
    hoverlabel: { bgcolor: colour("bar"), bordercolor: colour("bar"), align: "left", font: { ...font, color: "#fff" } },
    ...layout,
    xaxis: { ...axis, showgrid: false, ...layout.xaxis },
    yaxis: { ...axis, ticklabelstandoff: 6, ...layout.yaxis },
  };
}

export const titled = (text) => ({ title: { text: plain(text), standoff: 8, font: { size: 12 } } });

// At most one tick for each `room` pixels, on an axis of places from 0.
export function placeTicks(labels, width, room = 44) {
  const every = 2 ** Math.max(0, Math.ceil(Math.log2((labels.length * room) / width)));
  const tickvals = [...labels.keys()].filter((at) => at % every === 0);
  return { tickvals, ticktext: tickvals.map((at) => plain(labels[at] ?? "")) };
}
