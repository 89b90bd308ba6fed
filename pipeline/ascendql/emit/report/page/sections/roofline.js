// Each kernel whose shapes tell its work, under the chip's two limits.

import { go } from "report/address";
import { chart, colour, titled, tooltip } from "report/chart";
import { largest } from "report/data";
import { heading, note } from "report/dom";
import { cardAddress, shapeName } from "report/kernels";
import { count, decimal, percent, time } from "report/units";
import { say, typeName } from "report/words";

const MAX_POINTS = 300;

export function roofline(allCards, { peak_tflops: peak, memory_gbps: bandwidth }) {
  const found = allCards
    .filter((card) => card.flops > 0 && card.bytes_moved > 0 && card.tflops > 0)
    .slice(0, MAX_POINTS);
  if (!found.length) return null;
  const intensities = found.map((card) => card.flops / card.bytes_moved);
  const ridge = peak && bandwidth ? (1000 * peak) / bandwidth : null;
  const [left, right] = [Math.min(...intensities, ridge ?? Infinity) / 3, Math.max(...intensities, ridge ?? 0) * 3];
  const corners = ridge ? [left, ridge, right] : [left, right];
  const roofAt = (intensity) => Math.min(peak, bandwidth ? (intensity * bandwidth) / 1000 : peak);
  const longest = largest(found, "total_ns");
  const points = () => ({
    type: "scatter",
    mode: "markers",
    x: intensities,
    y: found.map((card) => card.tflops),
    hovertext: found.map((card) =>
      tooltip(
        typeName(card.type),
        shapeName(card),
        `${decimal(card.tflops)} TFLOPS · ${time(card.total_ns)} · ${percent(card.share)}`,
      ),
    ),
    marker: {
      color: colour("computing"),
      opacity: 0.7,
      line: { color: colour("card"), width: 1 },
      size: found.map((card) => 7 + 22 * Math.sqrt(card.total_ns / longest)),
    },
  });
  const roof = () => ({
    type: "scatter",
    mode: "lines",
    x: corners,
    y: corners.map(roofAt),
    line: { color: colour("ink"), width: 1.5 },
    hoverinfo: "skip",
  });
  const heights = [...found.map((card) => card.tflops), ...(peak ? corners.map(roofAt) : [])];
  const figure = () => ({
    traces: peak ? [points(), roof()] : [points()],
    layout: {
      xaxis: { ...titled(say("roofline.intensity")), ...logAxis(left, right), showgrid: true },
      yaxis: { ...titled("TFLOPS"), ...logAxis(Math.min(...heights) / 2, Math.max(...heights) * 2) },
    },
  });
  const click = ({ points: [{ pointIndex }] }) => go(cardAddress(found[pointIndex]));
  const options = [!peak && "--set peak_tflops=N", !bandwidth && "--set memory_gbps=N"].filter(Boolean).join(" ");
  const limits = ridge
    ? say("roofline.limits", { peak: decimal(peak), bandwidth: count(bandwidth) })
    : say("roofline.no_limits", { options });
  const isCached = (card, at) => ridge && card.tflops <= peak && card.tflops > roofAt(intensities[at]);
  return [
    heading(say("roofline.title")),
    chart({ label: say("roofline.title"), height: 280, figure, events: { click } }),
    note(say("roofline.about"), " ", limits, found.some(isCached) && [" ", say("roofline.cached")]),
  ];
}

function logAxis(least, most) {
  const range = [least, most].map(Math.log10);
  const decades = Array.from(
    { length: Math.ceil(range[1] - range[0]) + 1 },
    (_, at) => 10 ** (Math.floor(range[0]) + at),
  );
  const tickvals = decades.flatMap((decade) => (range[1] - range[0] < 3 ? [decade, 3 * decade] : [decade]));
  return { type: "log", range, tickvals, ticktext: tickvals.map((value) => String(Number(value.toPrecision(1)))) };
}
