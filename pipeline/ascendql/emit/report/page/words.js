import { get } from "report/address";
import { data } from "report/data";

export const language = () => (data.languages.includes(get("lang")) ? get("lang") : data.lang);

// Of a text in every language, the one to show.
export const pick = (texts) => texts[data.languages.indexOf(language())];

export function say(key, values = {}) {
  const [group, name] = key.split(".");
  return pick(data.words[group][name]).replace(/\{(\w+)\}/g, (_, blank) => values[blank]);
}

// What a value of a table is called. One that has no phrase stands for itself.
export const term = (group, value) =>
  Object.hasOwn(data.words[group], value) ? pick(data.words[group][value]) : value;

export const deviceName = (device) => pick(device.label);
export const stepName = (step) => say("page.step", { step });
export const typeName = (type) => (type == null ? say("operators.other_types") : type || say("operators.unnamed"));

export function causeName({ kind, cause }) {
  const activity = cause && cause !== "unexplained" && term("activity", cause);
  return activity ? say("idle.because", { kind: term("ledger", kind), activity }) : term("ledger", kind);
}
