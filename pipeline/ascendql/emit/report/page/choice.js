// The one choice of rank and step, and the rows that go with it. Without a rank, a figure is the mean of the devices.

import { get } from "report/address";
import { data, detailed, devices, groupBy, largest, ratio, rows, sum } from "report/data";
import { code, link, note, scope } from "report/dom";
import { count } from "report/units";
import { deviceName, say, stepName } from "report/words";

const addressed = (key) => devices.find((device) => device.address === get(key)) ?? null;

export function currentChoice() {
  const device = devices.length === 1 ? devices[0] : addressed("rank");
  const versus = device && addressed("versus") !== device ? addressed("versus") : null;
  const step = rows("steps").find((row) => String(row.step) === get("step")) ?? null;
  return { device, versus, step, stepId: step?.step ?? null };
}

const named = data.findings.listed.filter((finding) => finding.is_verdict).map((finding) => devices[finding.device]);

const withCards = new Set(rows("kernels").map((row) => row.device));
export const hasKernels = (device) => device.kernel_count > 0 || withCards.has(device.number);

// For what can be shown of only one device: the chosen one, else the one that holds up the job.
export const focusOf = (choice) =>
  choice.device ?? [...named, ...detailed].find((one) => one?.is_detailed && hasKernels(one)) ?? detailed[0] ?? null;

// The detailed device that is most like this one, and is not slow itself.
export function peerOf(device) {
  const peers = detailed.filter((other) => other !== device && other.job_id === device.job_id);
  const alike = peers.filter((other) => other.stage === device.stage);
  return alike.find((other) => !other.reason) ?? alike[0] ?? peers[0] ?? null;
}

export const jobOf = (choice) =>
  rows("jobs").find((job) => !choice.device || job.job_id === choice.device.job_id) ?? null;

// The figures of the summary. Those of the whole capture leave out the lead-in, and those of a step count it.
export function figuresOf(device, stepId) {
  if (stepId == null) return device ? (device.computing_ns == null ? null : device) : data.mean;
  return cellsByKey.get(`${stepId}/${device?.number ?? null}`)?.[0] ?? null;
}
const cellsByKey = groupBy(rows("cells"), (cell) => `${cell.step}/${cell.device}`);

// How many devices a mean over a table is taken over: one without rows there, such as a step table alone, is unknown.
export function sharers(name, choice) {
  if (choice.device) return 1;
  const own = rows(name).filter((row) => row.step === choice.stepId && row.device != null);
  return new Set(own.map((row) => row.device)).size;
}

// The chosen rows of a table that has the columns device and step, merged by `keys`.
export function chosenRows(name, choice, keys, means, maxima = []) {
  const isChosen = (row) => row.step === choice.stepId && (!choice.device || row.device === choice.device.number);
  const groups = groupBy(rows(name).filter(isChosen), (row) => JSON.stringify(keys.map((key) => row[key])));
  const shared = sharers(name, choice);
  return [...groups].map(([key, group]) => ({
    ...group[0],
    key,
    ...Object.fromEntries(means.map((column) => [column, ratio(sum(group, column), shared)])),
    ...Object.fromEntries(maxima.map((column) => [column, largest(group, column)])),
  }));
}

// Says what the figures of a section are of: the rows of a `table`, or else the totals of all devices.
export function scopeNote(choice, { table = null, whole = "scope.capture" } = {}) {
  const shared = table ? sharers(table, choice) : data.counts.timed;
  const isPart = shared < data.counts.devices;
  const mean = say(isPart ? "scope.sample" : "scope.mean", { count: count(shared), all: count(data.counts.devices) });
  const who = choice.device ? devices.length > 1 && deviceName(choice.device) : mean;
  return scope(who, choice.step ? stepName(choice.stepId) : say(whole));
}

// For figures that cannot follow the chosen step.
export const wholeCapture = (choice) =>
  choice.step ? say("scope.all_steps", { step: stepName(choice.stepId) }) : say("scope.capture");

// A note if a chosen device has no kernels, so that what follows from them is unknown there; else null.
export function lacksKernels(choice) {
  const bare = [choice.device, choice.versus].find((device) => device && !hasKernels(device));
  return bare ? note(say("scope.no_kernels", { device: deviceName(bare) })) : null;
}

// A note if the page does not hold the details of this choice, with the command that prints them; else null.
export function lacksDetail(choice, command) {
  const absent = [choice.device, choice.versus].find((device) => device && !device.is_detailed);
  if (!absent && (!choice.step || choice.step.is_detailed)) return null;
  const what = absent ? deviceName(absent) : stepName(choice.stepId);
  const rank = (absent ?? choice.device)?.rank;
  const filters = [rank != null && `--rank ${rank}`, choice.step && `--step ${choice.stepId}`].filter(Boolean);
  const back = absent
    ? link({ rank: null, versus: null }, say("choice.all_ranks"))
    : link({ step: null }, say("choice.all_steps"));
  return note(say("scope.absent", { what }), " ", command && code([command, ...filters].join(" ")), " ", back);
}
