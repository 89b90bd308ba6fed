// The kernels by type. A type opens to its shapes, and a shape to its card.

import { focusOf, lacksDetail, lacksKernels, scopeNote } from "report/choice";
import * as column from "report/columns";
import { cards, groupBy, longestFirst, ratio, sum } from "report/data";
import { code, h, note } from "report/dom";
import { chosenTypes, shapeName, typeKey } from "report/kernels";
import { kernelCard } from "report/sections/card";
import { roofline } from "report/sections/roofline";
import { table } from "report/table";
import { percent } from "report/units";
import { say, term, typeName } from "report/words";

const SLIGHT_SHARE = 0.05;

export function operators(choice) {
  if (!cards.length) return null;
  const absent = lacksKernels({ device: choice.device }) ?? lacksDetail({ ...choice, versus: null }, "ascendql top .");
  if (absent) return absent;
  const types = chosenTypes(choice).map((type) => ({ ...type, limits: limitsOf(type) }));
  const hasPipes = types.some((type) => type.limits.length);
  const hasShapes = cards.some((card) => card.input_shapes);
  const limits = (_, type) =>
    type.limits
      .filter(({ share }, at) => at === 0 || (at === 1 && share >= SLIGHT_SHARE))
      .map(({ pipe, share }) =>
        h("span.limit", null, term("pipe", pipe), share <= 1 - SLIGHT_SHARE && h("small", null, ` ${percent(share)}`)),
      );
  const columns = [
    column.text("type", (type) => typeName(type.type)),
    column.share("share", "computing"),
    column.time("total", "total_ns"),
    column.count("count", "count"),
    column.time("mean", (type) => type.total_ns / type.count),
    hasShapes && column.count("shape_count", (type) => sum(type.cards, "cards")),
    hasPipes && column.word("limited_by", (type) => type.limits[0] && term("pipe", type.limits[0].pipe), limits),
  ];
  return [
    scopeNote(choice, { table: "kernels" }),
    table({
      id: "operators",
      rows: types,
      limit: 15,
      columns,
      key: (type) => typeKey(type.type),
      search: (type) => type.cards.map((card) => `${card.name} ${card.input_shapes} ${shapeName(card)}`).join(" "),
      open: (type) => shapeTable(type, choice),
    }),
    note(say(hasPipes ? "operators.limit" : "operators.no_limit"), " ", !hasShapes && say("operators.no_shapes")),
    cards.some((card) => card.is_rest) && note(say("operators.merged"), " ", code("ascendql top . --by shape")),
    roofline(
      types.flatMap((type) => type.cards),
      focusOf(choice),
    ),
  ];
}

// The share of a type's time that each pipe limits. Its shapes can differ in that.
function limitsOf(type) {
  const byPipe = groupBy(
    type.cards.filter((card) => card.pipe),
    (card) => card.pipe,
  );
  const limits = [...byPipe].map(([pipe, own]) => ({ pipe, share: ratio(sum(own, "total_ns"), type.total_ns) }));
  return longestFirst(limits, "share");
}

function shapeTable(type, choice) {
  const limit = (name, card) =>
    name && [name, h("small", null, ` ${say("operators.busy", { share: percent(card.busy_share) })}`)];
  const columns = [
    column.literal("shapes", shapeName),
    column.time("total", "total_ns"),
    column.count("count", "count"),
    column.time("median", "median_ns"),
    column.ifKnown(type.cards, column.decimal("tflops", "tflops")),
    column.ifKnown(
      type.cards,
      column.word("limited_by", (card) => card.pipe && term("pipe", card.pipe), limit),
    ),
  ];
  return table({
    id: "operators.shapes",
    rows: type.cards,
    columns,
    limit: 8,
    key: (card) => card.card,
    search: (card) => `${card.name} ${card.input_shapes}`,
    opens: (card) => !card.is_rest,
    open: (card) => kernelCard(card, choice),
  });
}
