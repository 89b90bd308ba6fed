// The time of each step, and the kinds of step of a serving job.

import { go } from "report/address";
import { chart, colour, placeTicks, titled, tooltip } from "report/chart";
import { figuresOf, scopeNote } from "report/choice";
import * as column from "report/columns";
import { largest, longestFirst, rows } from "report/data";
import { heading, lead, legend, link, note, pill } from "report/dom";
import { table } from "report/table";
import { count, time, timeUnit } from "report/units";
import { say, stepName, term } from "report/words";

const CHART_FROM = 9;

export function steps(choice) {
  if (rows("steps").length < 2) return null;
  const found = rows("steps")
    .map((row) => ({ ...figuresOf(choice.device, row.step), ...row }))
    .filter((row) => row.e2e_ns);
  if (!found.length) return note(say("time.unknown"));
  const [slowest] = longestFirst(found, "e2e_ns");
  const { all_rows: all, median_ns: median } = found[0];
  const isServing = found.some((row) => row.kind && row.kind !== "train");
  const name = (_, row) => [
    link({ step: String(row.step) }, stepName(row.step)),
    row.is_typical && [" ", pill("low", say("steps.typical"))],
  ];
  const columns = [
    column.word("step", "step", name),
    isServing && column.word("kind", (row) => row.kind && term("step_kind", row.kind)),
    ...column.timeParts(largest(found, "e2e_ns")),
    isServing ? column.count("tokens", "tokens") : column.ifKnown(found, column.percent("mfu", "mfu")),
  ];
  return [
    scopeNote({ ...choice, step: null }, { whole: "scope.each_step" }),
    lead(
      say("steps.lead", { count: count(all), median: time(median), step: slowest.step, slowest: time(slowest.e2e_ns) }),
    ),
    found.length >= CHART_FROM && stepChart(found, choice),
    table({ id: "steps", rows: found, columns, limit: 8, isChosen: (row) => row.step === choice.stepId }),
    legend(column.PARENTS.map((part) => [part, say(`kind.${part}`)])),
    all > rows("steps").length && note(say("steps.binned")),
    choice.device && found.length < rows("steps").length && note(say("steps.some")),
    servingSteps(choice),
  ];
}

function stepChart(found, choice) {
  const unit = timeUnit(largest(found, "e2e_ns"));
  const parts = (row) => column.PARENTS.map((part) => `${say(`kind.${part}`)} ${time(row[`${part}_ns`])}`);
  const trace = (part) => ({
    type: "bar",
    y: found.map((row) => row[`${part}_ns`] / unit.ns),
    hovertext: found.map((row) => tooltip(`${stepName(row.step)} · ${time(row.e2e_ns)}`, ...parts(row))),
    marker: {
      color: colour(part),
      opacity: found.map((row) => (!choice.step || row.step === choice.stepId ? 1 : 0.4)),
    },
  });
  const figure = (width) => ({
    traces: column.PARENTS.map(trace),
    layout: {
      barmode: "stack",
      bargap: found.length > width / 6 ? 0 : 0.2,
      xaxis: {
        ...titled(say("column.step")),
        ...placeTicks(
          found.map((row) => row.step),
          width - 60,
        ),
      },
      yaxis: titled(unit.name),
    },
  });
  const click = ({ points: [{ pointIndex }] }) => go({ step: String(found[pointIndex].step) });
  return chart({ label: say("steps.title"), height: 220, figure, events: { click } });
}

function servingSteps(choice) {
  const isOwn = (row) => !choice.device || row.job_id === choice.device.job_id;
  const kinds = rows("step_kinds").filter((row) => row.kind && row.kind !== "train" && isOwn(row));
  const columns = [
    column.word("kind", (row) => term("step_kind", row.kind)),
    column.count("steps", "count"),
    column.count("tokens", "tokens"),
    column.time("median", "p50_ns"),
    column.time("p99", "p99_ns"),
    column.time("gap_before", "gap_ns"),
    column.percent("replayed", "replayed_share"),
  ];
  return (
    kinds.length > 0 && [
      heading(say("steps.serving")),
      table({ id: "steps.kinds", rows: kinds, columns }),
      note(say("steps.about_serving")),
    ]
  );
}
