// Device memory over time, its peak, and who holds it then.

import { chart, colour, plain, titled, tooltip } from "report/chart";
import { lacksDetail, wholeCapture } from "report/choice";
import * as column from "report/columns";
import { devices, largest, longestFirst, rows } from "report/data";
import { heading, lead, leftOut, legend, note, scope } from "report/dom";
import { table } from "report/table";
import { memory as size, time, timeUnit } from "report/units";
import { deviceName, say, stepName, term } from "report/words";

const LINE_TONES = ["computing", "free", "transfer", "host_wait", "good"];
const held = (peak) => peak.allocated_bytes ?? peak.reserved_bytes;

export function memory(choice) {
  if (!rows("peaks").length) return null;
  const absent = lacksDetail({ device: choice.device }, "ascendql memory .");
  if (absent) return absent;
  const peak = highestPeak(choice.device, choice.stepId) ?? highestPeak(choice.device, null);
  if (!peak) return note(say("memory.none"));
  const own = (name) => rows(name).filter((row) => row.device === peak.device && row.step == null);
  const lines = linesOf(own("peaks"), own("memory"));
  const name = deviceName(devices[peak.device]);
  const isOfStep = peak.step != null;
  const facts = {
    size: size(held(peak)),
    component: term("component", peak.component),
    at: time(peak.at_ns),
    step: stepName(peak.step ?? peak.peak_step),
  };
  return [
    scope(
      devices.length > 1 && (choice.device ? name : say("memory.highest", { device: name })),
      isOfStep ? say("memory.shaded", facts) : wholeCapture(choice),
    ),
    lead(say(isOfStep ? "memory.peak_of" : peak.peak_step == null ? "memory.peak_at" : "memory.peak_in", facts)),
    lines.length > 0 && [
      lineChart(lines, peak),
      legend(lines.map((line) => [line.tone, `${line.name} · ${size(line.peak)}`])),
    ],
    note(say("memory.about")),
    holders(own("holders")),
  ];
}

const highestPeak = (device, stepId) =>
  rows("peaks")
    .filter((peak) => peak.line === 1 && peak.step === stepId && (!device || peak.device === device.number))
    .sort((a, b) => held(b) - held(a))[0];

// The first component is the one whose cache matters. Of the others, one line each is enough.
function linesOf(peaks, samples) {
  const lines = peaks.flatMap((peak) => {
    const measures = ["allocated_bytes", "reserved_bytes"].filter((measure) => peak[measure]);
    return measures.slice(0, peak.line === 1 ? 2 : 1).map((measure) => ({
      measure,
      name: say(`memory.${measure}`, { component: term("component", peak.component) }),
      peak: peak[measure],
      samples: samples.filter((row) => row.line === peak.line && row[measure] != null),
    }));
  });
  return lines.filter((line) => line.samples.length).map((line, at) => ({ ...line, tone: LINE_TONES[at] }));
}

function lineChart(lines, peak) {
  const [end, highest] = [largest(lines[0].samples, "at_ns"), largest(lines, "peak")];
  const unit = timeUnit(end);
  const [perUnit, unitName] = highest > 2 ** 30 ? [2 ** 30, "GiB"] : [2 ** 20, "MiB"];
  // In each sliver of time the line rises to the highest reading, and goes on at the last.
  const trace = ({ samples, measure, name, tone }, at) => {
    const points = samples.flatMap((row) => [
      [row.at_ns, row[measure]],
      [row.at_ns, row[`last_${measure}`]],
    ]);
    points.push([Math.max(end, points.at(-1)[0]), points.at(-1)[1]]);
    return {
      type: "scatter",
      mode: "lines",
      x: points.map(([ns]) => ns / unit.ns),
      y: points.map(([, bytes]) => bytes / perUnit),
      hovertext: points.map(([ns, bytes]) => tooltip(name, `${size(bytes)} · ${time(ns)}`)),
      line: { color: colour(tone), width: 1.5, shape: "hv", dash: at > 1 ? "dash" : "solid" },
      fill: at ? "none" : "tozeroy",
      fillcolor: `${colour(tone)}22`,
    };
  };
  const shade = () => ({
    type: "rect",
    yref: "paper",
    y0: 0,
    y1: 1,
    x0: peak.step_at_ns / unit.ns,
    x1: (peak.step_at_ns + peak.step_ns) / unit.ns,
    fillcolor: colour("track"),
    line: { width: 0 },
    layer: "below",
  });
  const mark = () => ({
    x: peak.at_ns / unit.ns,
    y: held(peak) / perUnit,
    text: plain(say("memory.peak", { size: size(held(peak)) })),
    ax: peak.at_ns > end / 2 ? -60 : 60,
    ay: -18,
    arrowhead: 2,
    arrowcolor: colour("ink"),
    font: { color: colour("ink") },
    bgcolor: colour("card"),
  });
  const figure = () => ({
    traces: lines.map(trace),
    layout: {
      xaxis: titled(say("memory.axis", { unit: unit.name })),
      yaxis: { ...titled(unitName), range: [0, (1.2 * highest) / perUnit] },
      shapes: peak.step == null ? [] : [shade()],
      annotations: [mark()],
    },
  });
  return chart({ label: say("memory.title"), height: 250, figure });
}

function holders(found) {
  const columns = [
    column.text("operator", (row) => row.operator ?? say("memory.rest")),
    column.share("share", "computing"),
    column.memory("size", "size_bytes"),
    column.count("blocks", "count"),
  ];
  return (
    found.length > 0 && [
      heading(say("memory.holders")),
      table({ id: "memory", rows: longestFirst(found, "size_bytes"), columns, limit: 6 }),
      leftOut(found.length, found[0].all_rows, "ascendql memory ."),
    ]
  );
}
