// Draws the sections, and draws again those that a change of the address concerns.

import { follow, get, watch } from "report/address";
import { drawAll, forgetRemovedCharts } from "report/chart";
import { currentChoice } from "report/choice";
import { h, isPrinting, keepingFocus, present } from "report/dom";
import { drawHeader } from "report/header";
import { benchmark } from "report/sections/benchmark";
import { communication } from "report/sections/communication";
import { coverage } from "report/sections/coverage";
import { findings } from "report/sections/findings";
import { idle } from "report/sections/idle";
import { memory } from "report/sections/memory";
import { model } from "report/sections/model";
import { operators } from "report/sections/operators";
import { ranks } from "report/sections/ranks";
import { steps } from "report/sections/steps";
import { timeSpent } from "report/sections/time";
import { timeline } from "report/sections/timeline";
import { versus } from "report/sections/versus";
import { language, say } from "report/words";

// Each takes the choice, and gives its content, or null to be left out.
const SECTIONS = {
  benchmark,
  findings,
  ranks,
  versus,
  steps,
  timeline,
  model,
  operators,
  communication,
  idle,
  memory,
  data: coverage,
};
const GOVERNING = ["lang", "rank", "versus", "step"];

const root = document.documentElement;
const elements = Object.keys(SECTIONS).map((id) => h("section", { id, tabindex: -1, hidden: "" }));
const [overview, header] = [document.getElementById("overview"), document.querySelector("header")];

function drawSections(changed = GOVERNING) {
  const choice = currentChoice();
  const isAll = changed.some((key) => GOVERNING.includes(key));
  root.lang = say("page.language");
  for (const element of elements) {
    if (!isAll && !changed.some((key) => key.startsWith(`${element.id}.`))) continue;
    const content = SECTIONS[element.id](choice);
    element.hidden = !content;
    element.replaceChildren(...present(content ? [h("h2", null, say(`${element.id}.title`)), content] : []));
  }
  if (isAll) {
    document.getElementById("time").replaceChildren(...present([timeSpent(choice)]));
    document.title = `${header.querySelector(`bdi[data-lang="${language()}"]`).textContent} · ascendql`;
    drawHeader(
      choice,
      [overview, ...elements].filter((element) => !element.hidden).map((element) => element.id),
    );
  }
  forgetRemovedCharts();
}

// The section that the reader sees stays where it is, although those above it change their heights.
function keepingPlace(redraw) {
  const seen = [overview, ...elements].find((element) => element.getBoundingClientRect().bottom > innerHeight / 3);
  const top = seen?.getBoundingClientRect().top;
  const isAtTop = scrollY === 0;
  redraw();
  if (seen && !seen.hidden && !isAtTop) scrollBy(0, seen.getBoundingClientRect().top - top);
}

function showSection() {
  const section = [overview, ...elements].find((element) => element.id === (get("section") ?? "overview"));
  if (!section) return;
  const opened = [...section.querySelectorAll("[aria-expanded=true]")].at(-1);
  root.style.scrollPaddingTop = `${getComputedStyle(header).position === "sticky" ? header.offsetHeight + 12 : 12}px`;
  section.scrollIntoView();
  if (opened && opened.getBoundingClientRect().top > innerHeight / 2) opened.scrollIntoView();
  (opened ?? section).focus({ preventScroll: true });
}

// Paper has its own width, and shows the charts and findings that the reader has not reached.
function setPrinting(isOn) {
  if (isOn === isPrinting()) return;
  root.classList.toggle("printing", isOn);
  drawSections();
  if (isOn) drawAll();
}

overview.after(...elements);
overview.addEventListener("click", (event) => {
  const link = event.target.closest("a:not([data-focus])");
  if (!link) return;
  event.preventDefault();
  follow(link.hash);
});
watch((changed, isJump) => {
  keepingFocus(() => keepingPlace(() => drawSections(changed)));
  if (isJump) showSection();
});
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", (event) => setPrinting(event.matches));
drawSections();
root.classList.add("ready");
if (get("section")) showSection();
