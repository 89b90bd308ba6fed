"""The findings as the page holds them: in every language, with their devices and their evidence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ascendql.answers.diagnosis import DIAGNOSIS_TABLES, Diagnosis, Finding, first_of_each, read_diagnosis, reword
from ascendql.emit.report.evidence import MAX_ROWS, read_evidence
from ascendql.emit.report.scope import Scope, named_devices
from ascendql.emit.report.tables import Table
from ascendql.emit.report.words import MAX_TEXT, clip, in_each_language
from ascendql.engine.quoting import literal
from ascendql.engine.session import Connection, open_database
from ascendql.options import LANGUAGES, Resources
from ascendql.result.catalog import select_table
from ascendql.result.manifest import Manifest

MAX_LEADING, MAX_FINDINGS, MAX_EVIDENCE = 30, 300, 48
# The section that shows the table which a finding's evidence reads.
_SECTIONS = {"comm_|slow_links": "communication", "FROM ledger|idle_gaps": "idle", "kernel": "operators"}
_Identity = tuple[str | None, int | None, str, int | None, str | None, int]


def connect_findings(out: Path, resources: Resources) -> Connection:
    """One connection serves all of the findings' queries. They are small, and more threads would only cost time."""
    connection = open_database(None, resources.memory_limit, threads=1)
    for table in DIAGNOSIS_TABLES:
        connection.execute(f"CREATE VIEW {table} AS {select_table(out, table)}")
    return connection


def leading(diagnosis: Diagnosis) -> list[Finding]:
    """Of the findings of every device, those shown for the whole job: each check on the device where it costs most."""
    first, _ = replace(diagnosis, findings=first_of_each(diagnosis.findings)).split(MAX_LEADING)
    return first[: 2 * MAX_LEADING]


def page_findings(
    connection: Connection, out: Path, manifest: Manifest, diagnosis: Diagnosis, scope: Scope
) -> dict[str, Any]:
    """The leading findings, then the others of the detailed devices."""
    stored_lang = manifest.options["lang"]
    [other_lang] = set(LANGUAGES) - {stored_lang}
    worded = {stored_lang: diagnosis, other_lang: _reworded(connection, out, scope, other_lang)}
    texts = {lang: dict(_identified(worded[lang].findings)) for lang in LANGUAGES}
    first = dict(_identified(leading(diagnosis)))
    rest = [(key, one) for key, one in texts[stored_lang].items() if key not in first and one.key in scope.detailed]
    # The devices that a leading finding names are those that a reader opens.
    named = {key for finding in first.values() for key in named_devices(finding, scope.listed)}
    sooner = sorted(rest, key=lambda pair: pair[1].key not in named)
    kept = dict([*first.items(), *sooner][:MAX_FINDINGS])
    queries = [finding.evidence_sql for finding in kept.values() if finding.evidence_sql]
    evidence = read_evidence(connection, out, manifest, queries[:MAX_EVIDENCE])
    positions = {key: position for position, key in enumerate(texts[stored_lang])}
    listed = [
        _entry(finding, {lang: texts[lang].get(key, finding) for lang in LANGUAGES}, scope, evidence)
        | {"is_leading": key in first, "position": positions.get(key, 0)}
        for key, finding in kept.items()
    ]
    return {
        "listed": listed,
        "all": len(first_of_each(diagnosis.findings)),
        "notes": in_each_language(lambda lang: " ".join(diagnosis.notes(lang))),
        "tally": in_each_language(diagnosis.tally),
        "skipped": [_skipped(worded[lang], lang) for lang in LANGUAGES],
    }


def _reworded(connection: Connection, out: Path, scope: Scope, lang: str) -> Diagnosis:
    """Wording takes time, so only the findings of the detailed captures get it."""
    captures = ", ".join(map(literal, scope.captures)) or "NULL"
    findings = f"{select_table(out, 'findings')} WHERE capture_id IN ({captures})"
    connection.execute(f"CREATE OR REPLACE VIEW findings AS {findings}")
    reword(connection, lang)
    return read_diagnosis(connection, every_device=True)


def _identified(findings: Iterable[Finding]) -> Iterator[tuple[_Identity, Finding]]:
    """By what is the same in every language."""
    seen = Counter[tuple[object, ...]]()
    for finding in findings:
        key = finding.capture_id, finding.device_id, finding.check_id, finding.cost_ns, finding.evidence_sql
        seen[key] += 1
        yield (*key, seen[key]), finding


def _entry(finding: Finding, worded: dict[str, Finding], scope: Scope, evidence: dict[str, Table]) -> dict[str, Any]:
    rows = evidence.get(finding.evidence_sql or "")
    keys = named_devices(finding, scope.listed)
    return {
        "check": clip(finding.check_id),
        "device": scope.numbers.get(keys[0]),
        "named": [scope.numbers[key] for key in keys if key in scope.numbers],
        "severity": finding.severity if finding.severity in ("high", "medium") else "low",
        "is_verdict": finding.is_verdict,
        "others": finding.others,
        "cost_ns": finding.cost_ns,
        "title": in_each_language(lambda lang: clip(worded[lang].title or finding.check_id)),
        "message": in_each_language(lambda lang: worded[lang].message),
        "remedy": in_each_language(lambda lang: worded[lang].remedy),
        "figure": in_each_language(lambda lang: finding.figure(lang)[0]),
        "share": in_each_language(lambda lang: finding.figure(lang)[1]),
        "command": clip(finding.evidence_command(".") or "", MAX_TEXT),
        "section": next(
            (name for tables, name in _SECTIONS.items() if re.search(tables, finding.evidence_sql or "")), None
        ),
        "evidence": rows
        and {"columns": rows.columns, "rows": rows.rows[:MAX_ROWS], "has_more": len(rows.rows) > MAX_ROWS},
    }


def _skipped(diagnosis: Diagnosis, lang: str) -> Sequence[dict[str, str]]:
    return [
        {
            "needs": clip(skip.needs or "", 600),
            "checks": clip(", ".join(skip.checks), 600),
            "where": clip(skip.where(lang)),
        }
        for skip in diagnosis.skips[:MAX_LEADING]
    ]
