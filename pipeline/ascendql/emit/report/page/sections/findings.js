// Each finding, with its evidence and the places in the page that tell more.

import { get, remember } from "report/address";
import { peerOf, wholeCapture } from "report/choice";
import * as column from "report/columns";
import { cards, data, devices, rows } from "report/data";
import {
  button,
  code,
  h,
  isPrinting,
  keepingFocus,
  leftOut,
  link,
  note,
  pill,
  present,
  prose,
  scope,
} from "report/dom";
import { typeAddress } from "report/kernels";
import { table } from "report/table";
import { count } from "report/units";
import { deviceName, pick, say, term } from "report/words";

const all = data.findings.listed.map((finding, number) => ({ ...finding, number }));
const TYPES = new Set(cards.map((card) => card.type));

export function findings(choice) {
  if (!all.length) return null;
  const { device } = devices.length > 1 ? choice : {};
  const isOwn = (finding) => finding.device === device.number || (finding.is_verdict && finding.is_leading);
  const shown = device
    ? all.filter(isOwn).sort((a, b) => a.position - b.position)
    : all.filter((one) => one.is_leading);
  const command = `ascendql findings . --all`;
  return [
    scope(device && deviceName(device), wholeCapture(choice)),
    h(
      "ol.findings",
      null,
      shown.map((finding) => item(finding, device)),
    ),
    device && !device.is_detailed && note(say("scope.absent", { what: deviceName(device) }), " ", code(command)),
    !device && leftOut(shown.length, data.findings.all, command),
    note(
      pick(data.findings.tally),
      pick(data.findings.skipped).length > 0 && [" ", link({ section: "data" }, say("findings.skipped"))],
    ),
  ];
}

function item(finding, chosen) {
  const proof = h("div.evidence");
  const draw = (isOpen) => {
    const toggle = () => {
      remember({ "findings.open": isOpen ? null : String(finding.number) });
      keepingFocus(() => draw(!isOpen));
    };
    const attributes = {
      type: "button",
      "aria-expanded": isOpen,
      "data-focus": `finding.${finding.number}`,
      click: toggle,
    };
    const opener = finding.command && h("button.opener", attributes, say("findings.evidence"));
    proof.replaceChildren(
      ...present([h("p.links", null, opener, leads(finding)), isOpen && finding.command && evidence(finding)]),
    );
  };
  draw(isPrinting() || get("findings.open") === String(finding.number));
  return h(
    "li",
    null,
    h(
      "p.heading",
      null,
      pill(finding.severity, term("severity", finding.severity)),
      h("span", null, h("strong", null, pick(finding.title)), " ", place(finding, chosen)),
      h("b", null, pick(finding.figure), " ", h("small", null, pick(finding.share))),
    ),
    h("p", null, prose(pick(finding.message))),
    h("p.remedy", null, prose(pick(finding.remedy))),
    proof,
  );
}

function place(finding, chosen) {
  if (finding.is_verdict) return pill("low", say("findings.whole_job"));
  if (devices.length < 2 || chosen || finding.device == null) return null;
  const name = deviceName(devices[finding.device]);
  return pill(
    "low",
    finding.others ? say("findings.and_others", { device: name, count: count(finding.others) }) : name,
  );
}

function leads(finding) {
  const device = devices[finding.device];
  if (!device) return null;
  const own = devices.length > 1 ? { rank: device.address, versus: null } : {};
  const peer = finding.is_verdict && device.reason && peerOf(device);
  const section = !finding.is_verdict && finding.section;
  const open = (number) =>
    link({ section: "overview", rank: devices[number].address, versus: null }, deviceName(devices[number]));
  return [
    peer &&
      link(
        { section: "versus", ...own, versus: peer.address },
        say("findings.compare", { device: deviceName(device), peer: deviceName(peer) }),
      ),
    section && link({ section, ...own }, say(`tab.${section}`)),
    rows("slices").length > 0 && link({ section: "timeline", ...own }, say("tab.timeline")),
    devices.length > 1 && finding.named.slice(0, 4).map(open),
  ];
}

function evidence(finding) {
  const { evidence: found, command } = finding;
  const text = h("pre", null, command);
  const copy = button(`copy.${finding.number}`, say("findings.copy"), () => {
    getSelection().selectAllChildren(text);
    // Where the browser refuses, the command is left selected for the reader to copy.
    navigator.clipboard?.writeText(command).then(
      () => copy.replaceChildren(say("findings.copied")),
      () => {},
    );
  });
  const columns = found?.columns.map((name, at) =>
    column.ifKnown(found.rows, evidenceColumn(name, at, found.rows, devices[finding.device])),
  );
  return [
    found ? table({ id: `findings.${finding.number}`, rows: found.rows, columns }) : note(say("findings.no_rows")),
    found?.has_more && note(say("findings.more_rows")),
    h("div.command", null, text, copy),
    note(say("findings.where")),
  ];
}

// A column's name tells its unit.
function evidenceColumn(name, at, found, device) {
  const value = (row) => row[at];
  const label = term("evidence", name);
  const made = (kind, show) => ({ ...kind(name, value, show), label });
  if (!found.every((row) => row[at] == null || typeof row[at] === "number")) {
    const rank = devices.length > 1 ? device?.address : null;
    const isType = ["operator", "op_type", "name"].includes(name);
    if (name === "cause") return made(column.text, (cause) => cause && term("activity", cause));
    const show = (text) =>
      isType && text != null && TYPES.has(text) ? link({ ...typeAddress(text), rank }, text) : String(text ?? "");
    return made(column.text, show);
  }
  if (name.endsWith("_ns")) return made(column.time);
  if (name.endsWith("_bytes")) return made(column.bytes);
  if (/(share|ratio|busy)$/.test(name)) return made(column.percent);
  return /(rank|_id|_uid|step)$/.test(name) ? made(column.count, (number) => String(number ?? "")) : made(column.count);
}
