// All that the page knows of one kernel, as `ascendql kernel` prints it.

import { focusOf } from "report/choice";
import { detailed, largest, longestFirst, ratio, rows } from "report/data";
import { bars, code, h, link, note } from "report/dom";
import { cardRowsOf, tensorShapes } from "report/kernels";
import { bytes, count, decimal, flops, percent, speed, time } from "report/units";
import { deviceName, say, term } from "report/words";

export function kernelCard(card, choice) {
  const { memory_gbps: bandwidth } = focusOf(choice);
  const gbps = ratio(card.bytes_moved, card.mean_ns);
  const bandwidthShare = ratio(gbps, bandwidth);
  const spread = Object.fromEntries(
    ["mean", "min", "median", "p95", "max"].map((name) => [name, time(card[`${name}_ns`])]),
  );
  const ofPeak = (key, share) => share != null && say(key, { share: percent(share) });
  const facts = {
    name: card.name && code(card.name),
    core: card.core_type && [code(card.core_type), card.block_num && [" · ", blocks(card)]],
    inputs: tensors(card, "input"),
    outputs: tensors(card, "output"),
    time: card.min_ns === card.max_ns ? spread.mean : say("card.spread", spread),
    arithmetic: card.flops != null && [
      `${flops(card.flops)} · ${decimal(card.tflops)} TFLOPS`,
      ofPeak("card.of_peak", card.peak_share),
    ],
    memory: card.bytes_moved != null && [
      `${bytes(card.bytes_moved)} · ${speed(gbps)}`,
      ofPeak("card.of_bandwidth", bandwidthShare),
    ],
    roof: roof(card, bandwidthShare),
  };
  const listed = Object.entries(facts).filter(([, value]) => value);
  return h(
    "div.card",
    null,
    h(
      "dl",
      null,
      listed.map(([name, value]) => [h("dt", null, say(`card.${name}`)), h("dd", null, value)]),
    ),
    h("div", null, pipes(card), byRank(card, choice)),
  );
}

function tensors(card, side) {
  const [shapes, types, formats] = ["shapes", "data_types", "formats"].map((what) =>
    (card[`${side}_${what}`] ?? "").split(";"),
  );
  const each = shapes.map(
    (shape, at) =>
      shape && h("div", null, code([tensorShapes(shape), types[at], formats[at]].filter(Boolean).join(" "))),
  );
  return each.some(Boolean) && each;
}

function blocks({ block_num: number, cores }) {
  if (!cores) return say("card.blocks", { blocks: count(number) });
  return say(number % cores ? "card.idle_cores" : "card.blocks_on", {
    blocks: count(number),
    cores,
    idle: cores - (number % cores),
  });
}

function roof(card, bandwidthShare) {
  const share = Math.max(card.peak_share ?? 0, bandwidthShare ?? 0);
  if (!card.has_roof || !share) return null;
  const limit = say(share === card.peak_share ? "card.arithmetic" : "card.memory");
  const beyond = share === card.peak_share ? "card.beyond_peak" : "card.beyond_bandwidth";
  return say(share <= 1 ? "card.below_roof" : beyond, {
    limit,
    time: time(card.mean_ns * share),
    times: decimal(1 / share),
  });
}

const meter = (label, share, figure, tone = "computing") =>
  h("p.child", null, h("span", null, label), bars([tone, share]), h("b", null, figure));

function pipes(card) {
  const own = longestFirst(
    rows("pipes").filter((row) => row.card === card.card),
    "share",
  );
  if (!own.length) return note(say("operators.no_limit"));
  const hasBoth = new Set(own.map((row) => row.counter.slice(0, 3))).size > 1;
  const line = ({ counter, share }) => {
    const [, core, pipe] = /^(?:(ai[cv])_)?(.*)_ratio$/.exec(counter);
    return meter(
      [hasBoth && core && term("core", core), term("pipe", pipe)].filter(Boolean).join(" · "),
      share,
      percent(share),
    );
  };
  return [h("h4", null, say("card.pipes")), own.map(line), !card.pipe && note(say("card.no_limit"))];
}

function byRank(card, choice) {
  const means = detailed.flatMap((device) => {
    const row = cardRowsOf(device, choice.stepId).find((one) => one.card === card.card);
    return row ? [{ device, mean_ns: row.total_ns / row.count }] : [];
  });
  if (means.length < 2) return null;
  const longest = largest(means, "mean_ns");
  const line = ({ device, mean_ns: mean }) =>
    meter(
      link({ rank: device.address }, deviceName(device)),
      ratio(mean, longest),
      time(mean),
      device.is_slow ? "hot" : "computing",
    );
  return [h("h4", null, say("card.by_rank")), means.map(line)];
}
