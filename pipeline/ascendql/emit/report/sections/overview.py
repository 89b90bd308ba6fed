"""Where did the time go?"""

from pathlib import PurePath

from ascendql.emit.report.page import Content, Page, Section
from ascendql.summary import CHILDREN, PARENTS, ROWLESS, Device, is_too_free, mean_figures, notes


def build(page: Page) -> Content:
    failed = [entry for entry in page.manifest.captures if entry.status != "ok"]
    content: Content = {"failed": [PurePath(entry.path).name for entry in failed], "mean": None}
    content["verdicts"] = [job["message"] for job in page.rows["report_jobs"]]
    if not page.timed:
        return content
    mean = mean_figures(page.timed)
    rowless = tuple(row for row in ROWLESS if mean[f"{row}_ns"])
    # Notes that carry a figure would differ from device to device, so they are made from the mean.
    shared = {"worst_wait_ns": mean["worst_wait_ns"], "wait_ns": mean["wait_ns"], "transmit_ns": mean["transmit_ns"]}
    shared |= {f"{row}_ns": None for row in ROWLESS}
    return content | {
        "mean": mean,
        "largest": max(PARENTS, key=lambda parent: mean[f"{parent}_ns"] or 0),
        "children": CHILDREN | {"computing": CHILDREN["computing"] + rowless},
        "too_free": sum(map(is_too_free, page.timed)),
        "notes": dict.fromkeys(note for one in page.timed for note in notes(Device({**one, **shared}), page.lang)),
    }


SECTION = Section("overview", build)
