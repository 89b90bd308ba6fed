// The columns of a table of changes. A row has base_ns, new_ns, change_ns and a tone.

import * as column from "report/columns";
import { ratio } from "report/data";
import { h } from "report/dom";
import { percent, signed, time } from "report/units";

export function changeColumns(rows, baseLabel, newLabel) {
  const most = rows.reduce((found, row) => Math.max(found, Math.abs(row.change_ns ?? 0)), 0);
  const toned = (write) => (value, row) => h(`span.${row.tone}`, null, value == null ? "" : signed(write)(value));
  const bar = (row) => {
    const width = 50 * (ratio(Math.abs(row.change_ns ?? 0), most) ?? 0);
    return h(
      "span.bars.change",
      null,
      h(`i.${row.tone}`, { style: `width: ${width}%; margin-left: ${row.change_ns < 0 ? 50 - width : 50}%` }),
    );
  };
  return [
    { ...column.time("base", "base_ns"), label: baseLabel },
    { ...column.time("new", "new_ns"), label: newLabel },
    column.time("change", "change_ns", toned(time)),
    column.percent("change_share", (row) => ratio(row.change_ns, row.base_ns), toned(percent)),
    { ...column.picture("bar", bar), label: "" },
  ];
}
