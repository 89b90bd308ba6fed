// The timeline's figure. The lanes are one image of the time in view, so drawing costs the same for any number of slices.

import { colour, plain, shortened, titled } from "report/chart";
import { describe, nameOf, rasterize, TONES, toneOf } from "report/sections/lanes";
import { timeUnit } from "report/units";
import { say } from "report/words";

const MARGIN = { l: 90, r: 14, t: 4, b: 44, autoexpand: false };
const [LETTER_WIDTH, FEWEST_LETTERS] = [6.8, 5];

// Gives each lane its `top` in pixels, and returns the height of the figure.
export function placeLanes(lanes) {
  let bottom = 0;
  for (const lane of lanes) {
    lane.top = bottom + (lane.isStrip ? 7 : 2);
    bottom = lane.top + lane.height;
  }
  return bottom + 4 + MARGIN.t + MARGIN.b;
}

export function stripFigure({ lanes, path, range, unit, height }, width) {
  const pixels = Math.max(Math.round(width - MARGIN.l - MARGIN.r), 1);
  const perPixel = (range[1] - range[0]) / pixels;
  const described = new Map();
  const text = (slice) => described.get(slice) ?? described.set(slice, describe(slice)).get(slice);
  const blank = Array(pixels).fill(null);
  for (const lane of lanes) lane.pixels = rasterize(lane.slices, range, pixels);
  // A row for each lane, and one for the space below it.
  const image = (read) =>
    lanes.flatMap((lane) => [lane.pixels.map((slice) => slice && read(slice)), blank]).slice(0, -1);
  const picture = {
    type: "heatmap",
    x0: (range[0] + perPixel / 2) / unit.ns,
    dx: perPixel / unit.ns,
    y: lanes.flatMap((lane) => [lane.top, lane.top + lane.height]),
    z: image((slice) => TONES.indexOf(toneOf(slice))),
    text: image(text),
    zmin: 0,
    zmax: TONES.length - 1,
    colorscale: TONES.map((tone, at) => [at / (TONES.length - 1), colour(tone)]),
    showscale: false,
    hoverongaps: false,
  };
  const label = (lane) => plain(shortened(lane.label.split(" · ")[0], 10));
  return {
    traces: [picture, names(lanes, range, perPixel, unit), ...pathLine(lanes, path, unit)],
    layout: {
      margin: MARGIN,
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      xaxis: {
        ...titled(say("timeline.axis", { unit: unit.name })),
        range: range.map((ns) => ns / unit.ns),
        nticks: Math.max(Math.floor(pixels / 80), 3),
        exponentformat: "none",
        fixedrange: false,
        automargin: false,
        showgrid: true,
      },
      yaxis: {
        range: [height - MARGIN.t - MARGIN.b, 0],
        tickvals: lanes.map(middle),
        ticktext: lanes.map((lane) => (lane.isStrip ? `<b>${label(lane)}</b>` : label(lane))),
        automargin: false,
        showgrid: false,
      },
    },
  };
}

export const axisUnit = (whole) => timeUnit(whole[1] - whole[0]);
const middle = (lane) => lane.top + lane.height / 2;

// The name of each slice that shows long enough for some of it.
function names(lanes, [from], perPixel, unit) {
  const found = [];
  for (const lane of lanes.filter((one) => !one.isStrip)) {
    let first = 0;
    for (const [x, slice] of lane.pixels.entries()) {
      if (slice === lane.pixels[x + 1]) continue;
      const name = slice && nameOf(slice);
      const room = (x + 1 - first - 6) / (/[\u3000-\u9fff]/.test(name) ? 1.4 * LETTER_WIDTH : LETTER_WIDTH);
      const at = (from + ((first + x + 1) / 2) * perPixel) / unit.ns;
      if (slice && room >= FEWEST_LETTERS) found.push([at, middle(lane), plain(shortened(name, Math.floor(room)))]);
      first = x + 1;
    }
  }
  const [x, y, text] = [0, 1, 2].map((part) => found.map((entry) => entry[part]));
  return { type: "scatter", mode: "text", x, y, text, textfont: { size: 11, color: "#17202e" }, hoverinfo: "skip" };
}

// The critical path runs along the strip of the device that it is on, and breaks off where that has no strip.
function pathLine(lanes, path, unit) {
  const heights = new Map(lanes.filter((lane) => lane.isStrip).map((lane) => [lane.device.number, middle(lane)]));
  const x = path.flatMap((stay) => [stay.at_ns / unit.ns, (stay.at_ns + stay.duration_ns) / unit.ns]);
  const y = path.flatMap((stay) => Array(2).fill(heights.get(stay.device) ?? null));
  const line = (tone, width) => ({
    type: "scatter",
    mode: "lines",
    x,
    y,
    line: { color: colour(tone), width },
    hoverinfo: "skip",
  });
  return [line("card", 4), line("ink", 2)];
}
