// Two ranks side by side.

import { figuresOf, lacksDetail, lacksKernels } from "report/choice";
import * as column from "report/columns";
import { groupBy } from "report/data";
import { heading, link, note, scope } from "report/dom";
import { cardAddress, chosenCards, chosenTypes, shapeName, typeKey } from "report/kernels";
import { changeColumns } from "report/sections/changes";
import { table } from "report/table";
import { count } from "report/units";
import { deviceName, say, stepName, term, typeName } from "report/words";

const FIGURES = ["e2e", "computing", "uncovered", "wait", "transmit", "free"];
// A difference below this share of E2E is not coloured.
const NOTABLE_SHARE = 0.01;

export function versus(choice) {
  if (!choice.versus) return null;
  const sides = [choice.versus, choice.device];
  const [base, own] = sides.map((device) => figuresOf(device, choice.stepId));
  const against = say("versus.scope", { device: deviceName(choice.device), peer: deviceName(choice.versus) });
  const about = scope(against, choice.step ? stepName(choice.stepId) : say("scope.capture"));
  if (!base || !own) return [about, note(say("time.unknown"))];

  const change = (baseNs, newNs) => {
    const difference = baseNs == null || newNs == null ? null : newNs - baseNs;
    const isNotable = Math.abs(difference) > NOTABLE_SHARE * base.e2e_ns;
    return {
      base_ns: baseNs,
      new_ns: newNs,
      change_ns: difference,
      tone: isNotable ? (difference > 0 ? "worse" : "better") : "slight",
    };
  };
  const changeTable = (id, rows, first, options) =>
    table({ id, rows, columns: [...first, ...changeColumns(rows, ...sides.map(deviceName))], ...options });

  // The rows of both sides that share a key, with the largest difference first.
  const paired = (read, key) => {
    const [theirs, ours] = sides.map((device) => groupBy(read({ ...choice, device }), key));
    const rows = [...new Set([...ours.keys(), ...theirs.keys()])].map((found) => {
      const [before, after] = [theirs, ours].map((side) => side.get(found)?.[0]);
      const runs = `${count(before?.count ?? 0)} → ${count(after?.count ?? 0)}`;
      return {
        ...(after ?? before),
        runs,
        owner: sides[after ? 1 : 0],
        ...change(before?.total_ns ?? 0, after?.total_ns ?? 0),
      };
    });
    return rows.sort((a, b) => Math.abs(b.change_ns) - Math.abs(a.change_ns));
  };
  const runs = column.word("count", "runs");
  const shape = column.text("shapes", shapeName, (name, row) =>
    link(
      {
        ...cardAddress(row),
        ...(row.owner === choice.device ? {} : { rank: row.owner.address, versus: choice.device.address }),
      },
      name,
    ),
  );
  const shapes = ({ type }) => paired(chosenCards, (card) => card.card).filter((card) => card.type === type);
  const figures = FIGURES.map((name) => ({ name, ...change(base[`${name}_ns`], own[`${name}_ns`]) }));
  return [
    about,
    changeTable("versus.figures", figures, [column.text("figure", (row) => term("part", row.name))]),
    heading(say("versus.kernels")),
    lacksKernels(choice) ??
      lacksDetail(choice, "ascendql top .") ??
      changeTable(
        "versus",
        paired(chosenTypes, (row) => row.type),
        [column.text("type", (row) => typeName(row.type)), runs],
        {
          key: (row) => typeKey(row.type),
          open: (row) => changeTable("versus.shapes", shapes(row), [shape, runs]),
        },
      ),
  ];
}
