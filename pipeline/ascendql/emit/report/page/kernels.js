// The kernels of a choice, by card and by type. A card stands for the kernels with the same type, blocks and tensors.

import { sharers } from "report/choice";
import { cards, groupBy, longestFirst, ratio, rows, sum } from "report/data";
import { link } from "report/dom";
import { say, typeName } from "report/words";

const byScope = groupBy(rows("kernels"), (row) => `${row.device}/${row.step}`);

export const cardRowsOf = (device, stepId) => byScope.get(`${device?.number ?? null}/${stepId}`) ?? [];

// Counts and totals are those of a device, or of the mean device. The other figures are of one run.
export function chosenCards(choice) {
  const shared = sharers("kernels", choice);
  const found = cardRowsOf(choice.device, choice.stepId);
  const whole = sum(found, "total_ns");
  return longestFirst(found).map((row) => {
    const card = cards[row.card];
    const mean = row.total_ns / row.count;
    return {
      ...card,
      ...row,
      count: row.count / shared,
      total_ns: row.total_ns / shared,
      mean_ns: mean,
      share: ratio(row.total_ns, whole),
      pipe: card.is_rest ? null : row.pipe,
      tflops: ratio(card.flops, 1000 * mean),
    };
  });
}

export function chosenTypes(choice) {
  const types = [...groupBy(chosenCards(choice), (card) => card.type)].map(([type, own]) => ({
    type,
    cards: own,
    count: sum(own, "count"),
    total_ns: sum(own, "total_ns"),
    share: sum(own, "share"),
  }));
  return longestFirst(types);
}

// What the address calls a type.
export const typeKey = (type) => (type == null ? "*" : type || "?");

export function shapeName(card) {
  if (card.is_rest) return say("operators.other_shapes", { count: card.cards });
  return tensorShapes(card.input_shapes) || card.name || typeName(card.type);
}

export const tensorShapes = (shapes) =>
  (shapes ?? "")
    .split(";")
    .filter(Boolean)
    .map((shape) => shape.replaceAll(",", "×"))
    .join(" ; ");

export const typeAddress = (type) => ({
  section: "operators",
  "operators.open": typeKey(type),
  "operators.filter": null,
  "operators.shapes.open": null,
  "operators.shapes.filter": null,
});

export const cardAddress = (card) => ({ ...typeAddress(card.type), "operators.shapes.open": String(card.card) });
export const cardLink = (card, changes) => link({ ...cardAddress(card), ...changes }, typeName(card.type));
