// What Python embedded. A table has a row as an array, and gives it as an object when it is first asked for.

export const data = JSON.parse(document.getElementById("report-data").textContent);

const read = new Map();

export function rows(name) {
  if (!read.has(name)) {
    const table = data.tables[name] ?? { rows: [] };
    read.set(
      name,
      table.rows.map((row) => recordOf(table.columns, row)),
    );
  }
  return read.get(name);
}

export function recordOf(columns, row) {
  const record = {};
  for (const [at, column] of columns.entries()) record[column] = row[at];
  return record;
}

// Other tables refer to a device, and to a card, by its place in these lists.
export const devices = rows("devices").map((device, number) => ({ ...device, ...rows("ranks")[number], number }));
export const cards = rows("cards");
export const detailed = devices.filter((device) => device.is_detailed);
export const typicalStep = rows("steps").find((step) => step.is_typical);

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Unknown is null, and a sum of nothing but unknowns is unknown.
export function sum(items, column) {
  const known = items.filter((item) => item[column] != null);
  return known.length ? known.reduce((total, item) => total + item[column], 0) : null;
}

export const largest = (items, column) => items.reduce((most, item) => Math.max(most, item[column] ?? 0), 0);
export const ratio = (part, whole) => (part == null || !whole ? null : part / whole);
export const longestFirst = (items, column = "total_ns") => [...items].sort((a, b) => b[column] - a[column]);
