"""What to fix first."""

from ascendql.emit.report.page import Content, Page, Section

SHOWN_AT_ONCE = 5
MAX_AT_ONCE = 10
MAX_FINDINGS = 30


def build(page: Page) -> Content:
    first, rest = page.diagnosis.split(SHOWN_AT_ONCE)
    listed, at_once = [*first, *rest][:MAX_FINDINGS], min(len(first), MAX_AT_ONCE)
    return {
        "first": listed[:at_once],
        "rest": listed[at_once:],
        "notes": page.diagnosis.notes(page.lang),
        "all": len(page.diagnosis.findings),
        "clean": len(page.diagnosis.clean),
        "skipped": len({check for checks in page.diagnosis.skipped.values() for check in checks}),
    }


SECTION = Section("findings", build)
