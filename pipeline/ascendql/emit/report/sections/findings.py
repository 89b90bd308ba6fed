"""What to fix first."""

from ascendql.emit.report.page import Content, Page, Section

SHOWN_AT_ONCE = 5
MAX_FINDINGS = 30


def build(page: Page) -> Content:
    findings = page.diagnosis.findings
    return {
        "first": findings[:SHOWN_AT_ONCE],
        "rest": findings[SHOWN_AT_ONCE:MAX_FINDINGS],
        "all": len(findings),
        "clean": len(page.diagnosis.clean),
        "skipped": len({check for checks in page.diagnosis.skipped.values() for check in checks}),
    }


SECTION = Section("findings", build)
