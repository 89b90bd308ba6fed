"""What communication costs, and how much of it computing hides."""

from ascendql.answers.summary import mean_figures
from ascendql.emit.report.page import Content, Page, Section


def build(page: Page) -> Content | None:
    mean = mean_figures(page.timed)
    if not page.rows["report_calls"] and not mean["communication_ns"]:
        return None
    return {"mean": mean, "rows": page.rows["report_calls"], "transports": page.rows["report_transports"]}


SECTION = Section("communication", build, ("report_calls", "report_transports"))
