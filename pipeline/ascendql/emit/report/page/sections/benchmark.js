// This run beside the benchmark, per step, as `ascendql compare` gives it.

import { wholeCapture } from "report/choice";
import * as column from "report/columns";
import { data, devices } from "report/data";
import { code, h, heading, leftOut, link, note, pill, scope } from "report/dom";
import { tensorShapes } from "report/kernels";
import { changeColumns } from "report/sections/changes";
import { table } from "report/table";
import { deviceName, pick, say, term } from "report/words";

const COMMAND = "ascendql compare BENCHMARK .";

export function benchmark(choice) {
  if (!data.benchmark) return null;
  const { name, pairs, warnings } = data.benchmark;
  const cautions = warnings.map((warning) => h("p.caution", null, pick(warning)));
  const pair = pairs.find(({ device }) => !choice.device || device === choice.device.number);
  if (!pair)
    return [cautions, note(say(pairs.length ? "benchmark.not_this_rank" : "benchmark.no_pairs"), " ", code(COMMAND))];
  const counts = say("benchmark.steps", { base: pair.base_steps, new: pair.new_steps });
  const figure = column.text("figure", (row) => term("part", row.name === "e2e" ? "step" : row.name));
  return [
    scope(name, devices.length > 1 && deviceName(devices[pair.device]), choice.step && wholeCapture(choice), counts),
    cautions,
    changeTable("benchmark.figures", pair.figures, figure, { limit: 20 }),
    note(say("benchmark.tones")),
    pair.types.length > 0 && [
      heading(say("benchmark.kernels")),
      kernelChanges(pair),
      leftOut(pair.types.length, pair.all_types, COMMAND),
    ],
    pairs.length > 1 && [heading(say("benchmark.ranks")), stepChanges(pairs)],
  ];
}

function changeTable(id, rows, first, options) {
  const status = (value) => ["new", "gone", "noise"].includes(value) && [" ", pill("low", term("status", value))];
  const named = { ...first, show: (value, row) => [first.show(value, row), status(row.status)] };
  const columns = [named, ...changeColumns(rows, say("benchmark.theirs"), say("benchmark.ours"))];
  return table({ id, rows, columns, ...options });
}

function kernelChanges(pair) {
  const shapesOf = (type) => pair.shapes.filter((row) => row.name === type.name && row.core_type === type.core_type);
  const shape = column.literal("shapes", (row) => tensorShapes(row.input_shapes) || "–");
  return changeTable("benchmark.types", pair.types, column.text("type", "name"), {
    key: (row) => `${row.name}/${row.core_type}`,
    opens: (row) => shapesOf(row).length > 0,
    open: (row) => changeTable("benchmark.shapes", shapesOf(row), shape),
  });
}

function stepChanges(pairs) {
  const rows = pairs.map(({ device, step }) => ({ ...step, device: devices[device] }));
  const rank = column.text(
    "rank",
    (row) => deviceName(row.device),
    (name, row) => link({ rank: row.device.address }, name),
  );
  return changeTable("benchmark.ranks", rows, rank, { limit: 8 });
}
