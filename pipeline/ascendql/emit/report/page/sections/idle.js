// Why the device had nothing to do, and the longest gaps with their places.

import { chosenRows, lacksDetail, lacksKernels, scopeNote } from "report/choice";
import * as column from "report/columns";
import { devices, longestFirst, ratio, rows, sum } from "report/data";
import { heading, lead, link, note } from "report/dom";
import { timelineAddress } from "report/sections/timeline";
import { table } from "report/table";
import { time } from "report/units";
import { causeName, deviceName, say } from "report/words";

export function idle(choice) {
  if (!rows("idle").length) return null;
  const absent = lacksKernels({ device: choice.device }) ?? lacksDetail({ ...choice, versus: null });
  if (absent) return absent;
  const found = chosenRows("idle", choice, ["kind", "cause"], ["count", "total_ns", "lead_in_ns"]);
  const [whole, leadIn] = [sum(found, "total_ns") ?? 0, choice.step ? 0 : (sum(found, "lead_in_ns") ?? 0)];
  const columns = [
    column.text("cause", causeName),
    column.share((row) => ratio(row.total_ns, whole), "free"),
    column.time("total", "total_ns"),
    column.count("stretches", "count"),
  ];
  return [
    scopeNote(choice, { table: "idle" }),
    lead(say(leadIn ? "idle.with_lead_in" : "idle.lead", { time: time(whole - leadIn), lead_in: time(leadIn) })),
    table({ id: "idle", rows: longestFirst(found), columns }),
    gaps(choice),
  ];
}

function gaps(choice) {
  const isChosen = (gap) =>
    (!choice.device || gap.device === choice.device.number) && (!choice.step || gap.step === choice.stepId);
  // Only the ten longest of each device are sure to be there.
  const found = longestFirst(rows("gaps").filter(isChosen), "duration_ns").slice(0, 10);
  const at = (ns, gap) =>
    gap.drawn_ns == null
      ? time(ns)
      : link(timelineAddress(devices[gap.device], gap.step, gap.drawn_ns, gap.duration_ns), time(ns));
  const columns = [
    column.text("cause", causeName),
    column.time("length", "duration_ns"),
    devices.length > 1 && column.word("rank", (gap) => deviceName(devices[gap.device])),
    column.count("step", "step", (step) => String(step ?? "–")),
    column.time("at", "at_ns", at),
    column.ifKnown(found, column.literal("host_call", "host_call")),
  ];
  return (
    found.length > 0 && [
      heading(say("idle.gaps")),
      table({ id: "idle.gaps", rows: found, columns }),
      note(say("idle.about_gaps")),
    ]
  );
}
