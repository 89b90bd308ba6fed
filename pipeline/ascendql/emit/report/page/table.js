// A table that sorts, filters and opens its rows. It keeps all of that in the address, under its `id`.

import { get, remember } from "report/address";
import { button, h, isPrinting, keepingFocus, present } from "report/dom";
import { count } from "report/units";
import { say } from "report/words";

const UNFILTERED_ROWS = 10;

// `open(row)` gives what an opened row shows, if `opens(row)`. `key(row)` names that row in the address.
export function table(options) {
  const { id, rows, limit = 12 } = options;
  const it = { opens: () => Boolean(options.open), ...options, columns: options.columns.filter(Boolean) };
  const [head, body, foot] = [h("thead"), h("tbody"), h("p.more")];

  function draw() {
    const matching = sorted(it, filtered(it));
    const most = Number(get(`${id}.rows`)) || limit;
    const shown = matching.filter((row, at) => at < most || isOpen(it, row));
    head.replaceChildren(
      h(
        "tr",
        null,
        it.columns.map((column) => header(it, column, change)),
      ),
    );
    body.replaceChildren(...shown.flatMap((row) => line(it, row, change)));
    const tally = say("table.shown", { shown: count(shown.length), all: count(rows.length) });
    const more = button(`${id}.rows`, say("table.more"), () => change({ rows: most * 5 }, true));
    foot.replaceChildren(...present([shown.length < rows.length && tally, shown.length < matching.length && more]));
  }

  function change(changes, isSlight) {
    remember(Object.fromEntries(Object.entries(changes).map(([key, value]) => [`${id}.${key}`, value])), isSlight);
    keepingFocus(draw);
  }

  draw();
  const filter = (rows.length > Math.min(limit, UNFILTERED_ROWS) || get(`${id}.filter`)) && filterBox(id, change);
  const stacks = it.columns.length > 3 ? ".stacks" : "";
  return h(
    "div.table",
    { "data-table": id },
    h(`table${stacks}`, null, head, body),
    h("div.tools", null, foot, filter),
  );
}

function filterBox(id, change) {
  const input = (event) => change({ filter: event.target.value }, true);
  const label = say("table.filter");
  return h("input", { type: "search", value: get(`${id}.filter`), placeholder: label, "aria-label": label, input });
}

function filtered({ id, rows, columns, search }) {
  const wanted = get(`${id}.filter`)?.trim().toLowerCase();
  if (!wanted) return rows;
  const named = columns.filter((column) => column.style === "text" || column.style === "word");
  const textOf = (row) => [...named.map((column) => column.value(row)), search?.(row)].join(" ").toLowerCase();
  return rows.filter((row) => textOf(row).includes(wanted));
}

// The address has the column's name, after a minus sign for the largest first. Unknown values come last.
function sorted({ id, columns }, rows) {
  const order = get(`${id}.sort`) ?? "";
  const column = columns.find(({ name }) => name === order.replace(/^-/, ""));
  if (!column) return rows;
  const direction = order.startsWith("-") ? -1 : 1;
  const compare = (a, b) => (typeof a === "number" ? a - b : String(a).localeCompare(b, "en", { numeric: true }));
  return rows
    .map((row) => [column.value(row), row])
    .sort(([a], [b]) => (a == null || b == null ? (a == null) - (b == null) : direction * compare(a, b)))
    .map(([, row]) => row);
}

function header({ id, rows }, { name, label, style }, change) {
  if (style === "picture" || rows.length < 2) return h(`th.${style}.plain`, { scope: "col" }, label);
  const order = get(`${id}.sort`);
  const [first, second] = style === "text" || style === "word" ? [name, `-${name}`] : [`-${name}`, name];
  const sort = { [name]: "ascending", [`-${name}`]: "descending" };
  const click = () => change({ sort: order === first ? second : first }, true);
  const state = Object.hasOwn(sort, order) ? sort[order] : null;
  return h(`th.${style}`, { scope: "col", "aria-sort": state }, button(`${id}.sort.${name}`, label, click));
}

const isOpen = (it, row) => it.opens(row) && get(`${it.id}.open`) === String(it.key(row));

function line(it, row, change) {
  const shown = it.columns.map((column) => column.show(column.value(row), row));
  const opened = isOpen(it, row);
  if (it.opens(row)) {
    const click = () => change({ open: opened ? null : String(it.key(row)) });
    const attributes = { type: "button", "aria-expanded": opened, "data-focus": `${it.id}.open.${it.key(row)}`, click };
    shown[0] = h(isPrinting() ? "span" : "button.opener", isPrinting() ? null : attributes, h("span", null, shown[0]));
  }
  const cells = it.columns.map(({ style, label }, at) => h(`td.${style}`, { "data-label": label }, shown[at]));
  const own = h("tr", { class: it.isChosen?.(row) || opened ? "chosen" : null }, cells);
  return opened ? [own, h("tr.opened", null, h("td", { colspan: cells.length }, it.open(row)))] : [own];
}
