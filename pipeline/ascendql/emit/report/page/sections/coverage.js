// What was read, what failed, what is missing, and what the page leaves out.

import * as column from "report/columns";
import { data, detailed, rows } from "report/data";
import { code, h, heading, leftOut, note, pill, prose } from "report/dom";
import { table } from "report/table";
import { count, percent } from "report/units";
import { language, pick, say, term } from "report/words";

export const coverage = () => [failed(), quality(), skipped(), omitted(), summaryNotes(), captures()];

function failed() {
  const { listed, all } = data.failures;
  const path = (text, row) => [pill("high", say(`data.${row.status}_capture`)), " ", text];
  const columns = [column.text("path", "path", path), column.text("error", "errors")];
  return (
    all > 0 && [
      heading(say("data.failed")),
      table({ id: "data.failed", rows: listed, columns }),
      leftOut(listed.length, all, "manifest.json"),
    ]
  );
}

function quality() {
  const found = rows("quality");
  if (!found.length) return [heading(say("data.quality")), note(say("data.complete"))];
  const isEnglish = language() === "en";
  const similar = (row) => row.messages > 1 && ` ${say("data.similar", { count: count(row.messages - 1) })}`;
  const loss = (row) =>
    row.share > 0 &&
    Object.hasOwn(data.words.loss, row.concerns) &&
    say(`loss.${row.concerns}`, { share: percent(row.share) });
  // The table's own message is in English. In Chinese, a row opens to it.
  const what = (title, row) => [
    pill(row.severity === "warning" ? "medium" : "low", term("severity", row.severity)),
    " ",
    pick(row.where) ? say("page.only", { text: title, where: pick(row.where) }) : title,
    h("span.remedy", null, isEnglish ? row.message : [row.chinese, loss(row)], similar(row)),
  ];
  const columns = [column.text("what", (row) => term("quality", row.code), what), column.count("count", "count")];
  const open = isEnglish ? null : (row) => note(say("data.original"), " ", code(`${row.code}: ${row.message}`));
  return [
    heading(say("data.quality")),
    table({ id: "data.quality", rows: found, columns, key: (row) => row.position, open }),
    leftOut(found.length, found[0].all_rows, 'ascendql query . "FROM quality"'),
  ];
}

function skipped() {
  const found = pick(data.findings.skipped);
  const needs = (text, row) => [prose(text), row.where && h("span.remedy", null, row.where)];
  const columns = [column.text("needs", "needs", needs), column.literal("checks", "checks")];
  return found.length > 0 && [heading(say("data.skipped")), table({ id: "data.skipped", rows: found, columns })];
}

function omitted() {
  const steps = rows("steps");
  const [all, full, drawn] = [
    steps[0]?.all_rows ?? 0,
    ...["is_detailed", "is_drawn"].map((flag) => steps.filter((step) => step[flag]).length),
  ];
  const said = [
    detailed.length < data.counts.devices &&
      say("data.some_devices", { shown: detailed.length, all: count(data.counts.devices) }),
    data.counts.timed < data.counts.devices &&
      say("data.untimed", { count: count(data.counts.devices - data.counts.timed) }),
    drawn < all && say("data.some_steps", { all: count(all), full, drawn }),
    data.dropped.length > 0 && say("data.dropped", { tables: data.dropped.join(", ") }),
  ].filter(Boolean);
  return said.length > 0 && [heading(say("data.omitted")), said.map((text) => h("p", null, text))];
}

const summaryNotes = () => pick(data.notes) && [heading(say("data.notes")), h("p", null, pick(data.notes))];

function captures() {
  const found = rows("captures");
  const columns = [
    column.literal("path", "path"),
    column.count("rank", "rank", (rank) => String(rank ?? "–")),
    column.ifKnown(found, column.text("host", "host")),
    column.ifKnown(found, column.word("chip", "chip")),
    column.word("input", "input_kind"),
    column.count("level", "level"),
  ];
  return (
    found.length > 0 && [
      heading(say("data.captures")),
      table({ id: "data.captures", rows: found, columns, limit: 4 }),
      leftOut(found.length, found[0].all_rows, 'ascendql query . "FROM captures"'),
    ]
  );
}
