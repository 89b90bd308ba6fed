// Time and MFU by the parts of the model, for one device.

import { go } from "report/address";
import { chart, colour, placeTicks, titled, tooltip } from "report/chart";
import { figuresOf, focusOf, hasKernels, lacksDetail, lacksKernels, scopeNote } from "report/choice";
import * as column from "report/columns";
import { groupBy, largest, longestFirst, ratio, rows, sum } from "report/data";
import { heading, legend, link, note, pill, tiles } from "report/dom";
import { slicesOf } from "report/sections/lanes";
import { drawnStep, kernelTable, timelineAddress } from "report/sections/timeline";
import { table } from "report/table";
import { count, decimal, percent, time, timeUnit } from "report/units";
import { say, stepName, term } from "report/words";

const PHASES = ["forward", "recompute", "backward"];

export function model(anyChoice) {
  const hasParts = rows("parts").some((row) => row.phase || row.block);
  if (!hasParts && rows("ranks").every((row) => row.mfu == null)) return null;
  const choice = { ...anyChoice, device: focusOf(anyChoice), versus: null };
  const { device, stepId } = choice;
  if (!hasKernels(device)) return lacksKernels(choice);
  const mfuOf = (row) => ratio(row.flops, row.kernel_ns * device.peak_tflops * 1000);
  const parts = rows("parts")
    .filter((row) => row.device === device.number && row.step === stepId)
    .map((row) => ({ ...row, mfu: mfuOf(row) }));
  const [blocks, layers] = [parts.filter((row) => row.layer == null), parts.filter((row) => row.layer != null)];
  const mfu = figuresOf(device, stepId)?.mfu;
  const depth = new Set(layers.map((row) => row.layer)).size;
  return [
    scopeNote(choice, { whole: "scope.per_step" }),
    tiles([
      [say("column.mfu"), percent(mfu)],
      device.peak_tflops && [say("model.peak"), `${decimal(device.peak_tflops)} TFLOPS`],
      device.coverage > 0 && [say("model.coverage"), percent(device.coverage)],
      depth > 0 && [say("model.layers"), count(depth)],
    ]),
    note(
      say(
        mfu != null
          ? "model.about_mfu"
          : device.coverage > 0 && !device.peak_tflops
            ? "model.no_peak"
            : "model.no_flops",
      ),
    ),
    lacksDetail(choice, "ascendql model .") ??
      (hasParts
        ? [
            blockTable(blocks, choice),
            layers.length > 0
              ? layerParts(layers, choice)
              : note(say(choice.step && !choice.step.is_drawn ? "model.not_this_step" : "model.no_layers")),
          ]
        : note(say("model.no_layers"))),
  ];
}

function blockTable(blocks, choice) {
  const { step } = drawnStep(choice) ?? {};
  const isOwn = (block) => (row) =>
    row.device === choice.device.number && row.step === step && row.phase === block.phase && row.block === block.block;
  const kernelsOf = (block) => rows("block_cards").filter(isOwn(block));
  const whole = sum(blocks, "kernel_ns");
  const name = (row) =>
    [row.phase && term("phase", row.phase), row.block && term("block", row.block)].filter(Boolean).join(" · ") ||
    say("block.other");
  const columns = [
    column.text("block", name),
    column.share((row) => ratio(row.kernel_ns, whole), "computing"),
    column.time("kernel_time", "kernel_ns"),
    column.count("kernels", "kernels"),
    column.ifKnown(
      blocks,
      column.percent("mfu", "mfu", (value) => value != null && percent(value)),
    ),
  ];
  return [
    heading(say("model.by_block")),
    table({
      id: "model.blocks",
      rows: longestFirst(blocks, "kernel_ns"),
      columns,
      key: (row) => `${row.phase}/${row.block}`,
      opens: (row) => kernelsOf(row).length > 0,
      open: (row) => [
        note(say("model.longest_in", { step: stepName(step) })),
        kernelTable("model.block_kernels", kernelsOf(row), choice.device),
      ],
    }),
  ];
}

const layerKey = (row) => `${row.phase}/${row.layer}`;

function layerParts(layers, choice) {
  const name = (row) => say("timeline.layer", { phase: term("phase", row.phase ?? "other"), layer: row.layer });
  const columns = [
    column.text("layer", name, (text, row) => [text, row.is_slower && [" ", pill("medium", say("model.slower"))]]),
    column.time("kernel_time", "kernel_ns"),
    column.time("elapsed", "duration_ns"),
    column.count("kernels", "kernels"),
    column.ifKnown(layers, column.percent("mfu", "mfu")),
  ];
  const phases = PHASES.filter((phase) => layers.some((row) => row.phase === phase));
  const found = longestFirst(layers, "kernel_ns").sort((a, b) => Boolean(b.is_slower) - Boolean(a.is_slower));
  return [
    heading(say("model.by_layer")),
    layerChart(layers, phases, name),
    legend(phases.map((phase) => [phase, term("phase", phase)])),
    table({ id: "model.layers", rows: found, columns, limit: 5, key: layerKey, open: (row) => oneRun(row, choice) }),
  ];
}

function layerChart(layers, phases, name) {
  const unit = timeUnit(largest(layers, "kernel_ns"));
  const byPhase = groupBy(layers, (row) => row.phase);
  const trace = (phase) => ({
    type: "bar",
    x: byPhase.get(phase).map((row) => row.layer),
    y: byPhase.get(phase).map((row) => row.kernel_ns / unit.ns),
    hovertext: byPhase.get(phase).map((row) => tooltip(name(row), time(row.kernel_ns))),
    marker: { color: colour(phase) },
  });
  const numbers = [...Array(largest(layers, "layer") + 1).keys()];
  const figure = (width) => ({
    traces: phases.map(trace),
    layout: {
      barmode: "stack",
      xaxis: { ...titled(say("column.layer")), ...placeTicks(numbers, width - 60, 32) },
      yaxis: titled(say("model.axis", { unit: unit.name })),
    },
  });
  const click = ({ points: [{ curveNumber, x }] }) =>
    go({ "model.layers.open": layerKey({ phase: phases[curveNumber], layer: x }) });
  return chart({ label: say("model.by_layer"), height: 200, figure, events: { click } });
}

// The kernels of the layer's first run in the step that the timeline shows.
function oneRun(layer, choice) {
  const { step } = drawnStep(choice);
  const slices = slicesOf(choice.device, step);
  const run = slices.find(
    (slice) => slice.lane === "layers" && slice.kind === layer.phase && slice.name === String(layer.layer),
  );
  if (!run) return note(say("model.not_this_step"));
  const isInside = (slice) =>
    slice.lane === "kernels" && slice.at_ns >= run.at_ns && slice.at_ns < run.at_ns + run.duration_ns;
  const kernels = slices.filter(isInside).map((slice) => ({ ...slice, total_ns: slice.duration_ns }));
  const there = link(timelineAddress(choice.device, step, run.at_ns, run.duration_ns), say("model.on_timeline"));
  return [
    note(
      say("model.first_run", { step: stepName(step) }),
      " ",
      kernels.some((slice) => slice.count > 1) && [say("model.merged"), " "],
      there,
    ),
    kernelTable("model.layer_kernels", kernels, choice.device),
  ];
}
