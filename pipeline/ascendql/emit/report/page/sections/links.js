// The bandwidth between each two ranks.

import { chart, placeTicks, titled, tooltip } from "report/chart";
import { wholeCapture } from "report/choice";
import * as column from "report/columns";
import { rows } from "report/data";
import { h, heading, leftOut, legend, note, scope } from "report/dom";
import { heatScale } from "report/sections/ranks";
import { table } from "report/table";
import { percent, signed, speed } from "report/units";
import { say, stepName } from "report/words";

// The shortfall in bandwidth at which a cell has its full colour.
const FULL_SHORTFALL = 0.6;
const linkName = (link) => `${link.src_rank} → ${link.dst_rank}`;

export function links(job, choice) {
  const inStep = (step) => rows("links").filter((link) => link.job === job.position && link.step === step);
  const found = inStep(choice.stepId).length ? inStep(choice.stepId) : inStep(null);
  if (!found.length) return null;
  const [first] = found;
  const rank = first.group_name == null ? choice.device?.rank : null;
  const own = found.filter((link) => link.src_rank === rank || link.dst_rank === rank);
  const slowest = [...(own.length ? own : found)].sort(
    (a, b) => (b.shortfall ?? -Infinity) - (a.shortfall ?? -Infinity),
  );
  const columns = [
    column.word("link", (link) => `${linkName(link)} ${link.transport}`),
    column.speed("bandwidth", "bytes_per_ns"),
    column.percent("against_median", (link) => (link.shortfall == null ? null : -link.shortfall), signed(percent)),
  ];
  return [
    heading(say("links.title")),
    scope(first.step == null ? wholeCapture(choice) : stepName(first.step)),
    h(
      "div.halves",
      null,
      h(
        "div",
        null,
        matrix(found),
        legend([
          ["cool", say("links.usual")],
          ["hot", say("links.slow")],
        ]),
      ),
      table({ id: "communication.links", rows: slowest, columns, limit: 8 }),
    ),
    first.ranks_per_cell > 1 && note(say("links.binned", { ranks: first.ranks_per_cell })),
    found.some((link) => link.shortfall == null) && note(say("links.unjudged")),
    first.group_name != null && note(say("links.local", { group: first.group_name })),
    leftOut(first.links, first.all_links, 'ascendql query . "FROM comm_links"'),
  ];
}

function matrix(found) {
  const size = found.reduce((most, link) => Math.max(most, link.x, link.y), 0) + 1;
  const labels = Array.from({ length: size }, (_, at) => found[0].first_rank + at * found[0].ranks_per_cell);
  const grid = (read) => {
    const values = labels.map(() => Array(size).fill(null));
    for (const link of found) values[link.y][link.x] = read(link);
    return values;
  };
  const text = grid((link) => tooltip(`${linkName(link)} ${link.transport}`, speed(link.bytes_per_ns)));
  const cells = {
    type: "heatmap",
    z: grid((link) => link.shortfall ?? 0),
    text,
    zmin: 0,
    zmax: FULL_SHORTFALL,
    xgap: 1,
    ygap: 1,
  };
  const height = 60 + Math.min(36 * size, 230);
  const figure = (width) => ({
    traces: [{ ...cells, colorscale: heatScale(), showscale: false, hoverongaps: false }],
    layout: {
      xaxis: { ...titled(say("links.to")), ...placeTicks(labels, width - 70) },
      yaxis: {
        ...titled(say("links.from")),
        ...placeTicks(labels, height - 60, 22),
        autorange: "reversed",
        showgrid: false,
      },
    },
  });
  return chart({ label: say("links.title"), height, figure });
}
