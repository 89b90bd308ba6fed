"""Device memory over time, and who holds it at the peak."""

from collections.abc import Sequence
from itertools import groupby

from ascendql.emit.report.charts import HEIGHT, WIDTH, Axis, axis
from ascendql.emit.report.page import Content, Page, Row, Section

MEASURES = ("allocated_bytes", "reserved_bytes")


def build(page: Page) -> Content | None:
    rows, holders = page.rows["report_memory"], page.rows["report_holders"]
    if not rows:
        return None
    highest = max(row[measure] or 0 for row in rows for measure in MEASURES)
    scale = axis(highest, 2**30 if highest > 2**30 else 2**20)
    span = max(rows[0]["span_ns"], 1)
    lines: list[Content] = []
    for component, group in groupby(rows, lambda row: row["component"]):
        samples = list(group)
        measures = [measure for measure in MEASURES if any(row[measure] for row in samples)]
        # The first component is the one whose cache matters; of the others, one line each is enough.
        for measure in measures[: 1 if lines else 2]:
            known = [row for row in samples if row[measure] is not None]
            path = _staircase(known, measure, scale, span)
            area = f"{path}V{HEIGHT}H{_x(known[0]['at_ns'], span)}Z"
            peak = max(row[measure] for row in known)
            lines.append({"component": component, "measure": measure, "path": path, "area": area, "peak": peak})
    return {
        "device": rows[0],
        "scale": scale,
        "lines": lines,
        "ticks": [(_x(tick, span), tick) for tick in axis(span).ticks if tick <= span],
        "holders": holders,
        "peak_x": _x(holders[0]["time_ns"] - rows[0]["origin_ns"], span) if holders else None,
    }


def _staircase(rows: Sequence[Row], measure: str, scale: Axis, span: int) -> str:
    """For each slice of time, the line rises to the highest reading and continues at the last reading."""
    moves = (f"H{_x(row['at_ns'], span)}V{scale.y(row[measure])}V{scale.y(row[f'last_{measure}'])}" for row in rows)
    return f"M{_x(rows[0]['at_ns'], span)} {scale.y(rows[0][measure])}{''.join(moves)}H{WIDTH}"


def _x(at_ns: float, span: int) -> float:
    return round(WIDTH * at_ns / span, 1)


SECTION = Section("memory", build, ("report_memory", "report_holders"))
