"""The time of each device, where there are several."""

import math

from ascendql.emit.report.charts import stacked_columns
from ascendql.emit.report.page import Content, Page, Section

MAX_LISTED = 16
MAX_COLUMNS = 128


def build(page: Page) -> Content | None:
    rows = page.timed
    if len(rows) < 2:
        return None
    if len(rows) <= MAX_LISTED:
        return {"listed": rows, "longest_ns": max(row["e2e_ns"] for row in rows)}
    size = math.ceil(len(rows) / MAX_COLUMNS)
    # Devices of one job take equally long; the one that the others wait for is the one that communicates least.
    runs = (rows[first : first + size] for first in range(0, len(rows), size))
    scale, columns = stacked_columns([max(run, key=lambda row: row["e2e_ns"] - row["uncovered_ns"]) for run in runs])
    return {"listed": None, "scale": scale, "columns": columns, "size": size}


SECTION = Section("devices", build)
