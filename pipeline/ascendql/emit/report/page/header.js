// The choice of rank, step and language, and the links to the sections.

import { go } from "report/address";
import { devices, rows } from "report/data";
import { button, h, link, present } from "report/dom";
import { deviceName, language, say, stepName, term } from "report/words";

export function drawHeader(choice, sections) {
  const other = language() === "en" ? "zh" : "en";
  const controls = [
    devices.length > 1 && rankSelect("rank", "choice.all_ranks", choice.device, devices),
    devices.length > 1 &&
      choice.device &&
      rankSelect(
        "versus",
        "choice.no_versus",
        choice.versus,
        devices.filter((device) => device !== choice.device),
      ),
    rows("steps").length > 1 && select("step", "choice.all_steps", choice.stepId, rows("steps").map(stepOption)),
    button("language", say("choice.other_language"), () => go({ lang: other })),
  ];
  document.getElementById("choices").replaceChildren(...present(controls));
  const links = sections.map((section) => link({ section }, say(`tab.${section}`)));
  document.querySelector("nav").replaceChildren(...links);
}

function rankSelect(key, none, chosen, listed) {
  const option = (device) => {
    const name = key === "versus" ? say("choice.against", { device: deviceName(device) }) : deviceName(device);
    const text = device.reason ? `${name} · ${term("reason", device.reason)}` : name;
    return { value: device.address, text, isDetailed: device.is_detailed };
  };
  return select(key, none, chosen?.address, listed.map(option));
}

function stepOption(row) {
  const marks = [
    row.kind && row.kind !== "train" && term("step_kind", row.kind),
    row.is_typical && say("steps.typical"),
  ];
  return {
    value: row.step,
    text: [stepName(row.step), ...marks].filter(Boolean).join(" · "),
    isDetailed: row.is_detailed,
  };
}

function select(key, none, chosen, options) {
  const option = ({ value, text }) => h("option", { value, selected: value === chosen ? "" : null }, text);
  const [full, brief] = [true, false].map((wanted) => options.filter((one) => one.isDetailed === wanted).map(option));
  const groups = brief.length
    ? [h("optgroup", { label: say("choice.detailed") }, full), h("optgroup", { label: say("choice.brief") }, brief)]
    : full;
  const change = (event) => go({ [key]: event.target.value });
  const attributes = { name: key, "aria-label": say(`choice.${key}`), "data-focus": key, change };
  return h("select", attributes, h("option", { value: "" }, say(none)), groups);
}
