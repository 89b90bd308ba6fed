// Where the time went: the summary's rows, for the choice. It takes the place of the shorter table that Python wrote.

import { figuresOf, scopeNote } from "report/choice";
import { PARENTS } from "report/columns";
import { data, ratio } from "report/data";
import { bars, h, note } from "report/dom";
import { percent, time } from "report/units";
import { say, term } from "report/words";

const CHILDREN = {
  computing: ["fa", "conv", "matmul", "vector", "tensor_move", "other_cube", "paged_attention", "fused_comm"],
  uncovered: ["wait", "transmit", "unsplit"],
  free: ["sdma", "idle"],
};

export function timeSpent(choice) {
  if (!data.mean) return null;
  const figures = figuresOf(choice.device, choice.stepId);
  const title = [h("h2", null, say("time.title")), scopeNote(choice)];
  if (!figures) return [title, note(say("time.unknown"))];
  const row = (selector, label, ns, middle) => h(selector, null, label, middle, h("b", null, time(ns)));
  const child = (parent, name) => {
    const ns = figures[`${name}_ns`];
    return ns > 0 && row("p.child", h("span", null, term("part", name)), ns, bars([parent, ratio(ns, figures.e2e_ns)]));
  };
  const parent = (name) => {
    const ns = figures[`${name}_ns`];
    const label = [h(`i.dot.${name}`), h("span", null, say(`kind.${name}`))];
    const share = h("small", null, percent(ratio(ns, figures.e2e_ns)));
    return [row("p.parent", label, ns, share), CHILDREN[name].map((part) => child(name, part))];
  };
  const stretch = (name) => figures[`${name}_ns`] > 0 && h(`i.${name}`, { style: `flex: ${figures[`${name}_ns`]}` });
  return [
    title,
    h("div.whole", null, PARENTS.map(stretch)),
    PARENTS.map(parent),
    row("p.parent.total", h("span", null, say("kind.e2e")), figures.e2e_ns),
  ];
}
