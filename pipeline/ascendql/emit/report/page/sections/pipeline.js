// The stages of a pipeline: what each computes, and how long it waits for the others.

import { figuresOf } from "report/choice";
import * as column from "report/columns";
import { devices, groupBy, largest, longestFirst, ratio, rows, sum } from "report/data";
import { bars, heading, legend, link, note } from "report/dom";
import { table } from "report/table";
import { percent, signed, time } from "report/units";
import { deviceName, say, term } from "report/words";

export function pipeline(job, choice) {
  const staged = devices.filter((device) => device.job_id === job.job_id && device.stage != null);
  const stages = [...groupBy(staged, (device) => device.stage)]
    .sort(([a], [b]) => a - b)
    .map(([stage, members]) => {
      const figures = members.map((device) => figuresOf(device, choice.stepId)).filter(Boolean);
      const mean = (name) => ratio(sum(figures, name), figures.length);
      return {
        stage,
        members,
        e2e_ns: mean("e2e_ns"),
        computing_ns: mean("computing_ns"),
        bubble_ns: mean("bubble_ns"),
      };
    });
  if (stages.length < 2) return null;
  const longest = largest(stages, "e2e_ns");
  const split = (row) => {
    const rest = row.e2e_ns - row.computing_ns - row.bubble_ns;
    return bars(
      ["computing", ratio(row.computing_ns, longest)],
      ["peer_wait", ratio(row.bubble_ns, longest)],
      ["free", ratio(rest, longest)],
    );
  };
  const first = ({ members }) => [
    link({ rank: members[0].address, versus: null }, deviceName(members[0])),
    members.length > 1 && ` +${members.length - 1}`,
  ];
  const columns = [
    column.word("stage", (row) => say("pipeline.stage", row)),
    column.word(
      "ranks",
      (row) => row.members[0].number,
      (_, row) => first(row),
    ),
    { ...column.picture("split", split), label: "" },
    column.time("computing", "computing_ns"),
    column.time("bubble", "bubble_ns"),
    column.percent("bubble_share", (row) => ratio(row.bubble_ns, row.e2e_ns)),
  ];
  const blocksOf = (row) =>
    longestFirst(
      rows("stage_blocks").filter((block) => block.job_id === job.job_id && block.stage === row.stage),
      "excess_ns",
    );
  const blockColumns = [
    column.text("block", (row) => term("block", row.block ?? "other")),
    column.time("per_step", "kernel_ns"),
    column.time("over_lightest", "excess_ns", signed(time)),
  ];
  return [
    heading(say("pipeline.title")),
    table({
      id: "ranks.stages",
      rows: stages,
      columns,
      key: (row) => row.stage,
      opens: (row) => blocksOf(row).length > 0,
      open: (row) => table({ id: "ranks.blocks", rows: blocksOf(row), columns: blockColumns }),
    }),
    legend([
      ["computing", say("kind.computing")],
      ["peer_wait", say("column.bubble")],
      ["free", say("pipeline.rest")],
    ]),
    note(
      say("pipeline.bubble"),
      " ",
      job.even_bubble_share != null && say("pipeline.even", { share: percent(job.even_bubble_share) }),
    ),
  ];
}
