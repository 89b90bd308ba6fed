"""Where did the time go?"""

from pathlib import PurePath

from ascendql.answers.losses import caveat
from ascendql.answers.summary import (
    CHILDREN,
    LEDGER_FIGURES,
    PARENTS,
    ROWLESS,
    Device,
    is_too_free,
    mean_figures,
    notes,
)
from ascendql.emit.report.page import Content, Page, Section


def build(page: Page) -> Content:
    failed = [PurePath(entry.path).name for entry in page.manifest.captures if entry.status != "ok"]
    loss = caveat(page.diagnosis.losses, page.lang)
    if not page.timed:
        return {"failed": failed, "loss": loss, "mean": None}
    mean = mean_figures(page.timed)
    # A step table gives the three parents only, and would make their children unknown for the whole job.
    detailed = [figures for figures in page.timed if figures["class_basis"]] or page.timed
    parts = mean_figures(detailed)
    # Notes that carry a figure would differ from device to device, so they are made from the mean.
    shared = {name: parts[name] for name in ("e2e_ns", "uncovered_ns", "wait_ns", "transmit_ns", *LEDGER_FIGURES)}
    shared |= {f"{row}_ns": None for row in ROWLESS}
    return {
        "failed": failed,
        "loss": loss,
        "warnings": [row["code"] for row in page.rows["report_quality"] if row["severity"] == "warning"],
        "mean": mean,
        "parts": parts,
        "detailed": len(detailed),
        "largest": max(PARENTS, key=lambda parent: mean[f"{parent}_ns"] or 0),
        "children": CHILDREN | {"computing": (*CHILDREN["computing"], *(r for r in ROWLESS if parts[f"{r}_ns"]))},
        "too_free": any(map(is_too_free, page.timed)),
        "verdicts": [job["message"] for job in page.rows["report_jobs"]],
        "notes": dict.fromkeys(note for one in detailed for note in notes(Device({**one, **shared}), page.lang)),
    }


SECTION = Section("overview", build)
