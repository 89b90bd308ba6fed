"""Why the device had nothing to do."""

from ascendql.emit.report.page import Content, Page, Section


def build(page: Page) -> Content | None:
    rows = page.rows["report_idle"]
    return {"rows": rows} if rows else None


SECTION = Section("idle", build, ("report_idle",))
