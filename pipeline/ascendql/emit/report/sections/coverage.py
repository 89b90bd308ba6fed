"""What was read, what failed, and what is missing."""

from ascendql.emit.report.page import Content, Page, Section

MAX_LISTED = 40


def build(page: Page) -> Content:
    failed = [entry for entry in page.manifest.captures if entry.status != "ok"]
    return {
        "failed": failed[:MAX_LISTED],
        "all_failed": len(failed),
        "skipped": list(page.diagnosis.skipped.items())[:MAX_LISTED],
        "quality": page.rows["report_quality"],
        "captures": page.rows["report_captures"],
    }


SECTION = Section("coverage", build, ("report_quality", "report_captures"))
