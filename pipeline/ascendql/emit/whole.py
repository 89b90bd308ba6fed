"""summary.json and report.html. They cover all captures, so they are written after the tables and the manifest."""

import json
from dataclasses import asdict
from pathlib import Path

from ascendql.answers.summary import read_devices, summarize
from ascendql.engine.graph import Graph
from ascendql.options import Options, Resources
from ascendql.result.manifest import Manifest
from ascendql.result.publish import Staging

SUMMARY = "summary.json"
REPORT = "report.html"


def whole_files(options: Options) -> list[str]:
    return [SUMMARY, REPORT] if "report" in options.emit else [SUMMARY]


def write_whole_files(
    place: Staging, manifest: Manifest, graph: Graph, resources: Resources, benchmark: Path | None
) -> None:
    devices = read_devices(place.new, benchmark)
    summaries = [asdict(summarize(device, manifest.options["lang"])) for device in devices]
    (place.new / SUMMARY).write_text(json.dumps(summaries, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    if REPORT in manifest.files:
        from ascendql.emit.report.render import render_report

        page = render_report(place.new, manifest, graph, devices, benchmark, place.scratch, resources)
        (place.new / REPORT).write_text(page, encoding="utf-8", errors="replace")
