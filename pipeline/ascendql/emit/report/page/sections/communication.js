// What communication costs, and how much of it computing hides.

import { chosenRows, figuresOf, jobOf, lacksDetail, scopeNote, sharers } from "report/choice";
import * as column from "report/columns";
import { data, longestFirst, ratio, rows, sum } from "report/data";
import { code, heading, lead, leftOut, note, pill } from "report/dom";
import { links } from "report/sections/links";
import { table } from "report/table";
import { bytes, count, percent, speed, time } from "report/units";
import { say } from "report/words";

export function communication(choice) {
  if (!rows("calls").length && !data.mean?.communication_ns) return null;
  const job = jobOf(choice);
  const isSampled = !choice.device && sharers("calls", choice) !== data.counts.timed;
  const { communication_ns: all, uncovered_ns: uncovered } = figuresOf(choice.device, choice.stepId) ?? {};
  return [
    scopeNote(choice),
    all > 0 &&
      lead(
        say("communication.lead", {
          time: time(all),
          hidden: percent(ratio(all - uncovered, all)),
          uncovered: time(uncovered),
        }),
      ),
    lacksDetail({ ...choice, versus: null }) ??
      (rows("calls").length
        ? [isSampled && scopeNote(choice, { table: "calls" }), calls(choice)]
        : note(say("communication.no_calls"))),
    job && [links(job, choice), groups(job)],
  ];
}

const withRole = (name, row) => [
  code(name ?? say("communication.other_groups")),
  row.role && [" ", pill("low", row.role)],
];

function calls(choice) {
  const found = chosenRows(
    "calls",
    choice,
    ["kind", "group_name"],
    ["count", "total_ns", "uncovered_ns", "wait_ns", "size_bytes"],
    ["max_ns"],
  );
  const whole = sum(found, "total_ns");
  const columns = [
    column.word("call", "kind"),
    column.text("group", "group_name", withRole),
    column.share((row) => ratio(row.total_ns, whole), "uncovered"),
    column.time("total", "total_ns"),
    column.time("not_hidden", "uncovered_ns"),
    column.time("waiting", "wait_ns"),
    column.count("count", "count"),
    column.ifKnown(found, column.bytes("size", "size_bytes")),
  ];
  const carried = chosenRows("transports", choice, ["transport"], ["size_bytes", "duration_ns"]).map((row) =>
    say("communication.transport", {
      transport: row.transport,
      size: bytes(row.size_bytes),
      speed: speed(ratio(row.size_bytes, row.duration_ns)),
    }),
  );
  return [
    table({ id: "communication", rows: longestFirst(found), columns, limit: 8, search: (row) => row.role }),
    note([say("communication.waiting"), ...carried].join(" ")),
  ];
}

function groups(job) {
  const found = rows("groups").filter((group) => group.job_id === job.job_id);
  if (!found.length) return null;
  const loaded = (number, group) => [
    group.is_complete === false && [pill("medium", say("communication.incomplete")), " "],
    `${number} / ${count(group.size)}`,
  ];
  const columns = [
    column.text("group", "group_name", withRole),
    column.count("loaded", "ranks_loaded", loaded),
    column.count("count", "calls"),
  ];
  const [{ incomplete, all_rows: all }] = found;
  return [
    heading(say("communication.groups")),
    table({ id: "communication.groups", rows: found, columns, limit: 5, search: (row) => row.role }),
    incomplete > 0 && note(say("communication.some_incomplete", { count: incomplete, all })),
    leftOut(found.length, all, 'ascendql query . "FROM comm_groups"'),
  ];
}
