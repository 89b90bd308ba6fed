"""The kernels that take longest, and what limits them."""

from ascendql.emit.report.page import Content, Page, Section


def build(page: Page) -> Content | None:
    rows = page.rows["report_operators"]
    if not rows:
        return None
    has = {column: any(row[column] is not None for row in rows) for column in ("op_type", "bound_pipe", "tflops")}
    return {"rows": rows, "has": has}


SECTION = Section("operators", build, ("report_operators",))
