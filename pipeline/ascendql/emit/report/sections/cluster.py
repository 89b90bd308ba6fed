"""Which rank the others wait for, in which steps, and over which links."""

from collections.abc import Sequence

from ascendql.emit.report.charts import WIDTH, label_every
from ascendql.emit.report.page import Content, Page, Row, Section

MATRIX_SIZE = 440
SLOWEST_LINKS = 8
# The share of a step, and the shortfall in bandwidth, at which a cell has its full colour.
FULL_EXCESS, FULL_SHORTFALL = 0.25, 0.6
_PARTS = ("heat", "links", "stragglers", "groups")


def build(page: Page) -> Content | None:
    jobs = []
    for job in page.rows["report_jobs"]:
        own = {part: [row for row in page.rows[f"report_{part}"] if row["job_id"] == job["job_id"]] for part in _PARTS}
        jobs.append({**job, **own, "map": _heat_map(own["heat"]), "matrix": _matrix(own["links"])})
    return {"jobs": jobs} if jobs else None


def _heat_map(rows: Sequence[Row]) -> Content | None:
    if not rows:
        return None
    across, down = (max(row[axis] for row in rows) + 1 for axis in "xy")
    width, height = WIDTH / across, min(28, 280 // down)
    return {
        "width": round(width, 2),
        "height": height,
        "down": down,
        "cells": [(row, _strength(row["share"], FULL_EXCESS)) for row in rows],
        "x_labels": {row["x"]: row["x_label"] for row in rows if row["x"] % label_every(width) == 0},
        "y_labels": {row["y"]: row["y_label"] for row in rows},
        "has_figures": width >= 60,
    }


def _matrix(rows: Sequence[Row]) -> Content | None:
    if not rows:
        return None
    across = max(max(row["x"], row["y"]) for row in rows) + 1
    size = min(MATRIX_SIZE / across, 64)
    first, each = rows[0]["first_rank"], rows[0]["ranks_per_cell"]
    labels = {at: first + at * each for at in range(0, across, label_every(size, room=32))}
    return {
        "width": round(size, 2),
        "height": round(size, 2),
        "down": across,
        "cells": [(row, _strength(row["shortfall"], FULL_SHORTFALL)) for row in rows],
        "x_labels": labels,
        "y_labels": labels,
        "has_figures": size >= 36,
        "slowest": rows[:SLOWEST_LINKS],
    }


def _strength(value: float | None, full: float) -> str:
    """From 0 to 5, or x for unknown: the classes of the style sheet."""
    return "x" if value is None else str(int(5 * min(max(value, 0) / full, 1)))


SECTION = Section("cluster", build, ("report_jobs", *(f"report_{part}" for part in _PARTS)))
