// Which rank the others wait for, and in which steps.

import { go } from "report/address";
import { chart, colour, placeTicks, plain, titled, tooltip } from "report/chart";
import { figuresOf, jobOf, peerOf } from "report/choice";
import * as column from "report/columns";
import { data, devices, largest, rows } from "report/data";
import { heading, leftOut, legend, link, note, pill, scope, tiles } from "report/dom";
import { pipeline } from "report/sections/pipeline";
import { table } from "report/table";
import { count, signed, time } from "report/units";
import { deviceName, say, stepName, term } from "report/words";

// The share of a step at which a cell has its full colour.
const FULL_EXCESS = 0.25;

export function ranks(choice) {
  if (devices.length < 2) return null;
  const job = jobOf(choice);
  return [
    scope(
      job?.all_rows > 1 && say("ranks.job", { job: job.job_id }),
      choice.step ? stepName(choice.stepId) : say("scope.capture"),
    ),
    job && layout(job),
    rankTable(choice),
    leftOut(devices.length, data.counts.devices, "ascendql cluster ."),
    job && [heatMap(job, choice), causes(job), pipeline(job, choice)],
    job?.all_rows > 1 && note(say("ranks.other_jobs", { count: job.all_rows })),
  ];
}

function layout(job) {
  const sizes = ["tp", "pp", "dp", "ep", "cp"]
    .filter((name) => job[name] > 1)
    .map((name) => `${name.toUpperCase()} ${job[name]}`);
  return tiles([
    [
      say("ranks.loaded"),
      job.ranks_expected > job.ranks_loaded ? `${job.ranks_loaded} / ${job.ranks_expected}` : count(job.ranks_loaded),
    ],
    job.hosts > 0 && [say("ranks.hosts"), count(job.hosts)],
    sizes.length > 0 && [say("ranks.layout"), sizes.join(" × ")],
    job.microbatches > 1 && [say("model.microbatches"), count(job.microbatches)],
  ]);
}

function rankCell(name, { device }) {
  const reason = device.reason && [" ", pill(device.is_slow ? "high" : "medium", term("reason", device.reason))];
  return [link({ rank: device.address, versus: null }, name), reason];
}

function rankTable(choice) {
  const isChosen = ({ device }) => device === choice.device || device === choice.versus;
  const urgency = (row) => 2 * isChosen(row) * (devices.length > 16) + Boolean(row.device.reason);
  const found = devices
    .map((device) => ({ ...figuresOf(device, choice.stepId), device }))
    .sort((a, b) => urgency(b) - urgency(a));
  const compare = ({ device }) => {
    const [own, other] = choice.device && choice.device !== device ? [choice.device, device] : [device, peerOf(device)];
    return other && link({ section: "versus", rank: own.address, versus: other.address }, say("ranks.compare"));
  };
  const columns = [
    column.text("rank", (row) => deviceName(row.device), rankCell),
    ...column.timeParts(largest(found, "e2e_ns")),
    column.ifKnown(found, column.percent("mfu", "mfu")),
    { ...column.picture("compare", compare), label: "", style: "action" },
  ];
  const parts = legend(column.PARENTS.map((part) => [part, say(`kind.${part}`)]));
  return [table({ id: "ranks", rows: found, columns, limit: 16, isChosen, search: (row) => row.device.host }), parts];
}

function heatMap(job, choice) {
  const cells = rows("heat").filter((cell) => cell.job === job.position);
  if (!cells.length) return null;
  const grid = (read) => {
    const values = Array.from({ length: largest(cells, "y") + 1 }, () => Array(largest(cells, "x") + 1).fill(null));
    for (const cell of cells) values[cell.y][cell.x] = read(cell);
    return values;
  };
  const labels = (axis) =>
    Object.assign([], Object.fromEntries(cells.map((cell) => [cell[axis], cell[`${axis}_label`]])));
  const who = (cell) =>
    cell.device == null ? say("page.rank", { rank: cell.rank }) : deviceName(devices[cell.device]);
  const worst = cells.reduce((found, cell) => (cell.share > found.share ? cell : found));
  const marked =
    cells.find((cell) => cell.device === choice.device?.number) ??
    cells.find((cell) => devices[cell.device]?.is_slow) ??
    (worst.share > FULL_EXCESS / 5 && worst);
  const figure = (width) => ({
    traces: [
      {
        type: "heatmap",
        z: grid((cell) => cell.share),
        text: grid((cell) => tooltip(`${who(cell)} · ${stepName(cell.step)}`, signed(time)(cell.excess_ns))),
        zmin: 0,
        zmax: FULL_EXCESS,
        colorscale: heatScale(),
        showscale: false,
        hoverongaps: false,
        xgap: width / labels("x").length > 10 ? 2 : 0,
        ygap: 2,
      },
    ],
    layout: {
      margin: { l: 8, r: 36, t: 34, b: 8 },
      xaxis: { ...titled(say("column.rank")), ...placeTicks(labels("x"), width - 90) },
      yaxis: {
        ...titled(say("column.step")),
        ...placeTicks(labels("y"), height - 70, 18),
        autorange: "reversed",
        showgrid: false,
      },
      annotations: marked
        ? [
            {
              x: marked.x,
              y: 1,
              yref: "paper",
              ax: 0,
              ay: -18,
              text: plain(who(marked)),
              arrowhead: 2,
              font: { color: colour("ink") },
              arrowcolor: colour("ink"),
            },
          ]
        : [],
    },
  });
  const height = 80 + 28 * Math.min(Math.max(labels("y").length, 2.5), 10);
  const click = ({ points: [{ x, y }] }) => {
    const cell = cells.find((one) => one.x === x && one.y === y);
    if (cell?.device != null) go({ rank: devices[cell.device].address, step: String(cell.step) });
  };
  const { ranks_per_cell: across, steps_per_cell: down } = cells[0];
  return [
    heading(say("ranks.heat")),
    chart({ label: say("ranks.heat"), height, figure, events: { click } }),
    legend([
      ["cool", say("ranks.heat_low")],
      ["hot", say("ranks.heat_high")],
    ]),
    across * down > 1 && note(say("ranks.heat_binned", { ranks: across, steps: down })),
  ];
}

export const heatScale = () => [
  [0, colour("cool")],
  [0.08, colour("cool")],
  [0.35, colour("warm")],
  [1, colour("hot")],
];

function causes(job) {
  const found = devices
    .filter((device) => device.job_id === job.job_id && device.caused_wait_ns > 0)
    .map((device) => ({ device }));
  if (!found.length) return null;
  found.sort((a, b) => b.device.caused_wait_ns - a.device.caused_wait_ns);
  const of = (name) => (row) => row.device[name];
  const columns = [
    column.text("rank", (row) => deviceName(row.device), rankCell),
    column.ifKnown(found, column.text("host", of("host"))),
    column.time("caused_wait", of("caused_wait_ns")),
    column.time("wait", of("wait_ns")),
    column.ifKnown(found, column.time("clock", of("clock_offset_ns"))),
  ];
  return [
    heading(say("ranks.waited_for")),
    table({ id: "ranks.waits", rows: found, columns, limit: 5 }),
    note(say("ranks.about_waits")),
  ];
}
