// The lanes of the timeline, and what each pixel of one shows.

import { tooltip } from "report/chart";
import { cards, devices, groupBy, rows } from "report/data";
import { shapeName } from "report/kernels";
import { count, time } from "report/units";
import { causeName, deviceName, say, term, typeName } from "report/words";

export const LEDGER_TONES = ["computing", "transfer", "peer_wait", "communication", "host_wait", "free"];
const KERNEL_TONES = ["kernel0", "kernel1", "kernel2", "kernel3", "kernel4", "kernel5"];
export const TONES = [...LEDGER_TONES, ...KERNEL_TONES, "layer0", "layer1", "call"];
// Further streams, or groups of calls, share the last of these lanes.
const MAX_TRACKS = 3;
const HEIGHTS = { ledger: 20, layers: 18, kernels: 22, calls: 18 };

const typeNumbers = new Map([...new Set(cards.map((card) => card.type))].map((type, number) => [type, number]));
let strips;

export function slicesOf(device, stepId) {
  strips ??= groupBy(rows("slices"), (slice) => `${slice.device}/${slice.step}`);
  return strips.get(`${device.number}/${stepId}`) ?? [];
}

// A strip for each device. Those that are `opened` also get their layers, kernels and calls.
export function lanesOf(shown, opened, stepId) {
  return shown.flatMap((device) => {
    const byLane = groupBy(slicesOf(device, stepId), (slice) => slice.lane);
    const lane = (name, slices, label) => ({
      device,
      slices,
      label,
      height: HEIGHTS[name],
      isStrip: name === "ledger",
    });
    const strip = lane("ledger", byLane.get("ledger") ?? [], deviceName(device));
    if (!opened.includes(device)) return [strip];
    const own = (name) =>
      tracks(byLane.get(name) ?? []).map((slices, at) => lane(name, slices, at ? "" : say(`timeline.${name}`)));
    return [strip, ...["layers", "kernels", "calls"].flatMap(own)];
  });
}

function tracks(slices) {
  const busiest = [...groupBy(slices, (slice) => slice.track).values()].sort((a, b) => b.length - a.length);
  return [...busiest.slice(0, MAX_TRACKS - 1), busiest.slice(MAX_TRACKS - 1).flat()].filter((track) => track.length);
}

export const ledgerTone = (kind) => (LEDGER_TONES.includes(kind) ? kind : "free");

export function toneOf(slice) {
  if (slice.lane === "ledger") return ledgerTone(slice.kind);
  if (slice.lane === "layers") return `layer${slice.name % 2}`;
  if (slice.lane === "calls") return "call";
  return KERNEL_TONES[(typeNumbers.get(cards[slice.card]?.type) ?? 0) % KERNEL_TONES.length];
}

export function nameOf(slice) {
  if (slice.lane === "kernels") return typeName(cards[slice.card]?.type);
  if (slice.lane === "layers")
    return say("timeline.layer", { phase: term("phase", slice.kind ?? "other"), layer: slice.name });
  if (slice.lane === "calls") return slice.kind ?? say("ledger.communication");
  return causeName({ kind: slice.kind, cause: slice.kind === "peer_wait" ? null : slice.name });
}

export function describe(slice) {
  const detail = slice.lane === "calls" ? slice.name : slice.card != null && shapeName(cards[slice.card]);
  const span = say("timeline.span", { time: time(slice.duration_ns), at: time(slice.at_ns) });
  const merged = slice.count > 1 && say("timeline.merged", { count: count(slice.count - 1) });
  return tooltip(nameOf(slice), detail, `${deviceName(devices[slice.device])} · ${span}`, merged);
}

// For each of `width` pixels between two times, a slice of the tone that fills most of it, or null.
export function rasterize(slices, [from, to], width) {
  const perPixel = (to - from) / width;
  const filled = new Map();
  const shown = Array(width).fill(null);
  const most = new Float64Array(width);
  for (const slice of slices) {
    const [left, right] = [slice.at_ns, slice.at_ns + slice.duration_ns].map((ns) => (ns - from) / perPixel);
    if (right <= 0 || left >= width) continue;
    const tone = toneOf(slice);
    if (!filled.has(tone)) filled.set(tone, new Float64Array(width));
    const own = filled.get(tone);
    for (let x = Math.max(Math.floor(left), 0); x < Math.min(right, width); x++) {
      own[x] += Math.min(right, x + 1) - Math.max(left, x);
      if (own[x] > most[x]) [most[x], shown[x]] = [own[x], slice];
    }
  }
  return shown;
}
