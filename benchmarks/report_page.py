"""How soon a report can be used in Chromium, and how quickly it answers."""

import os
import shutil
import sys
from pathlib import Path
from statistics import median

from measuring import report

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Each action ends with the frame that shows it. The first counts from the start of the navigation.
_USE = """async () => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    const timed = async (action) => {
        const start = performance.now();
        await action();
        return (await painted()) - start;
    };
    const times = { "usable: every section is drawn, and answers": await painted() };
    const [{ go }, { draw }] = await Promise.all([import("report/address"), import("report/chart")]);
    const chart = document.querySelector(".chart");
    if (chart) times["then the first chart, with its library"] = await timed(() => draw(chart));
    const rank = document.querySelector("select[name=rank] option:not([value=''])")?.value;
    if (rank) times["choosing a rank"] = await timed(() => go({ rank }));
    times["going to the timeline"] = await timed(() => {
        go({ section: "timeline" });
        draw(document.querySelector("#timeline .chart"));
    });
    return times;
}"""


def measure(file: Path, repeat: int) -> None:
    """Each run has a new browser, so nothing is cached."""
    from playwright.sync_api import sync_playwright

    program = os.environ.get("ASCENDQL_CHROMIUM") or shutil.which("chromium")
    if not program or not file.is_file():
        sys.exit(f"{file} is no file." if program else "Chromium is not on the PATH. Name it in ASCENDQL_CHROMIUM.")
    runs = []
    with sync_playwright() as playwright:
        for _ in range(repeat):
            with playwright.chromium.launch(executable_path=program, args=_OFFLINE) as browser:
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                page.goto(file.absolute().as_uri())
                page.wait_for_function("document.documentElement.classList.contains('ready')")
                runs.append(page.evaluate(_USE))
    report(f"{file.name}, {file.stat().st_size / 1e6:.1f} MB", f"median of {repeat}")
    for name in runs[0]:
        report(name, f"{median(run[name] for run in runs) / 1000:7.2f} s")
