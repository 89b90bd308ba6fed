// A column of a table has a label, a `value` to sort by, and a way to `show` it. `value` may be given as a field's name.

import { ratio } from "report/data";
import { bars, code, h } from "report/dom";
import * as units from "report/units";
import { say, term } from "report/words";

const kind =
  (style, write) =>
  (name, value, show = write) => ({
    name,
    label: term("column", name),
    style,
    value: typeof value === "function" ? value : (row) => row[value],
    show,
  });

export const text = kind("text", (value) => value ?? units.UNKNOWN);
export const word = kind("word", (value) => value ?? units.UNKNOWN);
export const literal = kind("text", (value) => value != null && code(value));
export const time = kind("figure", units.time);
export const count = kind("figure", units.count);
export const decimal = kind("figure", units.decimal);
export const percent = kind("figure", units.percent);
export const bytes = kind("figure", units.bytes);
export const memory = kind("figure", units.memory);
export const speed = kind("figure", units.speed);
export const picture = kind("picture", (value) => value);

// A figure with its bar, which has this tone unless the row has its own.
export const share = (value, tone) => ({
  ...percent("share", value, (part, row) =>
    h("span.share", null, bars([row.tone ?? tone, part]), h("b", null, units.percent(part))),
  ),
  style: "metered",
});

export const PARENTS = ["computing", "uncovered", "free"];

// E2E and its three parts, as bars and as figures.
export function timeParts(longest) {
  const split = (row) => bars(...PARENTS.map((part) => [part, ratio(row[`${part}_ns`], longest)]));
  const parts = PARENTS.map((part) => ({ ...time(part, `${part}_ns`), label: say(`kind.${part}`) }));
  return [{ ...picture("split", split), label: "" }, time("e2e", "e2e_ns"), ...parts];
}

// The column only if a row has a value for it.
export const ifKnown = (rows, column) => rows.some((row) => column.value(row) != null) && column;
