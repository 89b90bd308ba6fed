// One step on a timeline: a strip for each rank, and the critical path across them.

import { get, go, remember } from "report/address";
import { chart, draw } from "report/chart";
import { focusOf, hasKernels } from "report/choice";
import * as column from "report/columns";
import { cards, data, detailed, devices, groupBy, longestFirst, rows, sum, typicalStep } from "report/data";
import { button, code, h, heading, legend, link, note, scope } from "report/dom";
import { cardAddress, cardLink, shapeName, typeAddress } from "report/kernels";
import { LEDGER_TONES, lanesOf, ledgerTone, slicesOf } from "report/sections/lanes";
import { axisUnit, placeLanes, stripFigure } from "report/sections/strips";
import { table } from "report/table";
import { count } from "report/units";
import { deviceName, say, stepName, term, typeName } from "report/words";

const SHORTEST_VIEW_NS = 200;

// The step whose timeline is shown: the chosen one if the page has it.
export const drawnStep = (choice) => (choice.step?.is_drawn ? choice.step : typicalStep);

// The address of a stretch of time on a device, with some room around it.
export function timelineAddress(device, stepId, at, duration) {
  const zoom = [at - duration / 4, at + duration * 1.25].map(Math.round).join("_");
  return {
    section: "timeline",
    rank: devices.length > 1 ? device.address : null,
    step: stepId === typicalStep.step && !get("step") ? null : String(stepId),
    "timeline.zoom": zoom,
  };
}

export function timeline(choice) {
  const step = drawnStep(choice);
  if (!step || !data.tables.slices?.rows.length) return null;
  const focus = focusOf(choice);
  const shown = detailed.filter((device) => device.job_id === focus.job_id && slicesOf(device, step.step).length);
  if (!shown.length) return note(say("time.unknown"));
  const lanes = lanesOf(shown, [focus, choice.versus], step.step);
  const path = rows("path").filter((stay) => stay.step === step.step && stay.job_id === focus.job_id);
  const command = `ascendql trace . -o step.json --step ${choice.stepId ?? step.step}${focus.rank == null ? "" : ` --rank ${focus.rank}`}`;
  const absent = !focus.is_detailed
    ? deviceName(focus)
    : choice.step && choice.step !== step && stepName(choice.stepId);
  const strips = lanes.filter((lane) => lane.isStrip);
  const tones = LEDGER_TONES.filter((tone) =>
    strips.some((strip) => strip.slices.some((slice) => ledgerTone(slice.kind) === tone)),
  );
  const bare = shown.filter((device) => !hasKernels(device)).map(deviceName);
  const inJob = devices.filter((device) => device.job_id === focus.job_id).length;
  return [
    scope(stepName(step.step), step.is_typical && rows("steps").length > 1 && say("steps.typical")),
    absent && note(say("scope.absent", { what: absent }), " ", code(command)),
    zoomable(lanes, path),
    legend([
      ...tones.map((tone) => [tone, term("ledger", tone)]),
      ...(path.length ? [["path", say("timeline.path")]] : []),
    ]),
    bare.length > 0 && note(say("timeline.no_kernels", { devices: bare.join(", ") })),
    shown.length < inJob && note(say("timeline.some_ranks", { shown: shown.length, all: count(inJob) })),
    lanes.some((lane) => lane.slices.some((slice) => slice.count > 1)) &&
      note(say("timeline.coarse"), " ", code(command)),
    pathParts(focus, step),
  ];
}

function zoomable(lanes, path) {
  const ends = lanes
    .flatMap((lane) => lane.slices)
    .reduce(
      ([from, to], slice) => [Math.min(from, slice.at_ns), Math.max(to, slice.at_ns + slice.duration_ns)],
      [0, SHORTEST_VIEW_NS],
    );
  const view = {
    lanes,
    path,
    unit: axisUnit(ends),
    height: placeLanes(lanes),
    range: within(get("timeline.zoom")?.split("_").map(Number), ends),
  };

  function show(range) {
    view.range = within(range, ends);
    remember({ "timeline.zoom": String(view.range) === String(ends) ? null : view.range.join("_") });
    draw(element);
  }
  // Both ends move by a share of the time in view.
  const moved = (left, right) => () => {
    const [from, to] = view.range;
    show([from + left * (to - from), to + right * (to - from)]);
  };
  const relayout = (change) => {
    if (change["xaxis.autorange"]) show(ends);
    else if ("xaxis.range[0]" in change) show([0, 1].map((end) => change[`xaxis.range[${end}]`] * view.unit.ns));
  };
  const click = ({ points: [{ pointIndex }] }) => {
    const lane = lanes[pointIndex[0] / 2];
    const slice = lane?.pixels[pointIndex[1]];
    const rank = devices.length > 1 ? lane?.device.address : null;
    if (slice?.card != null) go({ ...cardAddress(cards[slice.card]), rank });
    else if (lane?.isStrip && rank != null) go({ rank });
    else if (slice) show([slice.at_ns, slice.at_ns + slice.duration_ns]);
  };
  const element = chart({
    label: say("timeline.title"),
    height: view.height,
    figure: (width) => stripFigure(view, width),
    events: { relayout, click },
  });
  const moves = {
    zoom_in: moved(0.25, -0.25),
    zoom_out: moved(-0.5, 0.5),
    earlier: moved(-0.5, -0.5),
    later: moved(0.5, 0.5),
    whole: () => show(ends),
  };
  const buttons = Object.entries(moves).map(([name, move]) =>
    button(`timeline.${name}`, say(`timeline.${name}`), move),
  );
  return [h("div.controls", null, buttons, h("span", null, say("timeline.hint"))), element];
}

function within(range, [first, last]) {
  if (range?.length !== 2 || !range.every(Number.isFinite)) return [first, last];
  const length = Math.min(Math.max(range[1] - range[0], SHORTEST_VIEW_NS), last - first);
  const from = Math.min(Math.max(range[0], first), last - length);
  return [Math.round(from), Math.round(from + length)];
}

function pathParts(focus, step) {
  const parts = rows("path_parts").filter((part) => part.step === step.step && part.job_id === focus.job_id);
  if (!parts.length) return note(say("timeline.no_path"), " ", code(`ascendql path . --step ${step.step}`));
  const name = (text, part) => {
    const device = devices[part.device];
    if (part.kind !== "computing" || !device.is_detailed || !cards.some((card) => card.type === part.name)) return text;
    return link({ ...typeAddress(part.name), rank: devices.length > 1 ? device.address : null }, text);
  };
  const columns = [
    column.text(
      "work",
      (part) => (part.name == null ? term("ledger", part.kind) : term("on_path", term("activity", part.name))),
      name,
    ),
    column.word(
      "kind",
      (part) => term("ledger", part.kind),
      (kind, part) => part.name != null && kind,
    ),
    devices.length > 1 && column.word("rank", (part) => deviceName(devices[part.device])),
    column.share("share", "computing"),
    column.time("total", "total_ns"),
    column.count("count", "count"),
  ];
  return [
    heading(say("timeline.path")),
    note(say("timeline.about_path")),
    table({
      id: "timeline.path",
      rows: longestFirst(parts).map((part) => ({ ...part, tone: ledgerTone(part.kind) })),
      columns,
      limit: 6,
    }),
  ];
}

// A table of these kernels, which have a card, a count and a total_ns.
export function kernelTable(id, found, device) {
  const merged = [...groupBy(found, (row) => row.card)].map(([card, own]) => ({
    ...cards[card],
    count: sum(own, "count"),
    total_ns: sum(own, "total_ns"),
  }));
  const columns = [
    column.text(
      "type",
      (card) => typeName(card.type),
      (_, card) => cardLink(card, { rank: devices.length > 1 ? device.address : null }),
    ),
    column.literal("shapes", shapeName),
    column.count("count", "count"),
    column.time("total", "total_ns"),
  ];
  return table({ id, rows: longestFirst(merged), columns, limit: 8 });
}
