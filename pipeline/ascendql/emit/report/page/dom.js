// Elements are only ever made here, and a string only ever becomes a text node: no name from a capture can be markup.

import { go, href } from "report/address";
import { count } from "report/units";
import { say } from "report/words";

export const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

// `h("p.note", {title}, ...children)`. An attribute that is a function is a listener, and one that is null is left out.
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

// A text in which no line breaks inside an option of a command. An element stays as it is.
export function prose(text) {
  if (typeof text !== "string") return text;
  return text.split(/(--[a-z][\w=-]*)/).map((part, at) => (at % 2 ? h("span.option", null, part) : part));
}

export const isPrinting = () => document.documentElement.classList.contains("printing");
export const heading = (text) => h("h3", null, text);
export const note = (...parts) => h("p.note", null, present(parts).map(prose));
export const lead = (...parts) => h("p.lead", null, ...parts);
export const scope = (...parts) => h("p.scope", null, parts.filter(Boolean).join(" · "));
export const code = (text) => h("code", null, text);
export const pill = (tone, text) => h(`span.pill.${tone}`, null, text);

// `name` lets the keyboard's focus return to a control that has been drawn again.
export const button = (name, text, click) => h("button", { type: "button", "data-focus": name, click }, text);

export function link(changes, text) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return h("a", { href: href(changes), click, "data-focus": JSON.stringify(changes) }, text);
}

// Bars side by side. Each part is a tone and a share of the width.
export function bars(...parts) {
  const bar = ([tone, share]) => h(`i.${tone}`, { style: `width: ${100 * Math.min(Math.max(share ?? 0, 0), 1)}%` });
  return h("span.bars", null, parts.map(bar));
}

export const legend = (entries) =>
  h(
    "p.legend",
    null,
    entries.map(([tone, text]) => h("span", null, h(`i.dot.${tone}`), text)),
  );

// Each tile is a label and a figure.
export const tiles = (entries) =>
  h(
    "dl.tiles",
    null,
    entries.filter(Boolean).map(([label, figure]) => h("div", null, h("dt", null, label), h("dd", null, figure))),
  );

export const leftOut = (shown, all, command) =>
  all > shown && note(say("page.left_out", { shown: count(shown), all: count(all) }), " ", code(command));

// Draws a part of the page again, and keeps the focus on the control that had it.
export function keepingFocus(redraw) {
  const name = document.activeElement?.dataset?.focus;
  redraw();
  if (name == null || document.activeElement?.dataset?.focus === name) return;
  document.querySelector(`[data-focus="${CSS.escape(name)}"]`)?.focus({ preventScroll: true });
}
