"""The time of each step."""

from ascendql.emit.report.charts import stacked_columns
from ascendql.emit.report.page import Content, Page, Section

MAX_LISTED = 8


def build(page: Page) -> Content | None:
    rows = page.rows["report_steps"]
    if not rows:
        return None
    slowest = sorted(rows, key=lambda row: -row["e2e_ns"])
    content = {"steps": rows[0]["all_rows"], "median_ns": rows[0]["median_ns"], "slowest": slowest[0]}
    if len(rows) <= MAX_LISTED:
        return content | {"listed": rows, "columns": None}
    scale, columns = stacked_columns(rows)
    return content | {"listed": slowest[:3], "scale": scale, "columns": columns}


SECTION = Section("steps", build, ("report_steps",))
