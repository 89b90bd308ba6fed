"""This run beside the benchmark."""

from pathlib import Path

from ascendql.answers.compare import compare_results
from ascendql.answers.summary import PARENTS, ROWS, Figures, mean_figures
from ascendql.emit.report.page import Content, Page, Section

MAX_CHANGES = 12
MAX_WARNINGS = 5


def build(page: Page) -> Content | None:
    if page.benchmark is None:
        return None
    pairs = [
        (device.figures, device.benchmark)
        for device in page.devices
        if device.benchmark and None not in (device.figures["computing_ns"], device.benchmark["computing_ns"])
    ]
    content = {"path": str(page.manifest.options["benchmark"]), "pairs": len(pairs)}
    if not pairs:
        return content
    ours, theirs = (mean_figures(side) for side in zip(*pairs, strict=True))
    most_changed, _ = max(pairs, key=lambda pair: abs(pair[0]["computing_ns"] - pair[1]["computing_ns"]))
    return content | {
        "ours": ours,
        "theirs": theirs,
        "rows": [(row, row not in (*PARENTS, "e2e")) for row in ROWS],
        "device": most_changed,
        **_kernel_changes(page, page.benchmark, most_changed),
    }


def _kernel_changes(page: Page, benchmark: Path, device: Figures) -> Content:
    comparison = compare_results(benchmark, page.out, device["rank"] if len(page.devices) > 1 else None)
    key = device["capture_id"], device["device_id"]
    pair = next((pair for pair in comparison.pairs if (pair.new.capture_id, pair.new.device_id) == key), None)
    changes = [row for row in pair.changes["type"] or pair.changes["name"] if row["change_ns"]] if pair else []
    return {
        "pair": pair,
        "changes": changes[:MAX_CHANGES],
        "all_changes": len(changes),
        "warnings": [*comparison.warnings, *comparison.gaps][:MAX_WARNINGS],
    }


SECTION = Section("benchmark", build)
