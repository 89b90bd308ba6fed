"""The rows behind a finding."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ascendql.answers.diagnosis import Diagnosis, Finding
from ascendql.engine.quoting import literal
from ascendql.errors import AscendqlError
from ascendql.result.connection import open_views, require_readable
from ascendql.result.manifest import read_manifest


def findings_of(diagnosis: Diagnosis, check_id: str) -> list[Finding]:
    """Those of every device, the costliest first. Raises `AscendqlError` if the check did not fire."""
    if found := [finding for finding in diagnosis.findings if finding.check_id == check_id]:
        return found
    needs = next((skip.needs for skip in diagnosis.skips if check_id in skip.checks), None)
    why = (
        "was clean" if check_id in diagnosis.clean else f"was skipped; it needs {needs}" if needs else "has no finding"
    )
    raise AscendqlError(f"the check {check_id!r} {why}. Those that fired: {', '.join(diagnosis.fired) or 'none'}.")


def evidence_query(findings: list[Finding]) -> str | None:
    """One query for the findings of one check on one device."""
    queries = list(dict.fromkeys(finding.evidence_sql.strip("; \n") for finding in findings if finding.evidence_sql))
    if len(queries) > 1:
        return " UNION ALL BY NAME ".join(f"({query}\n)" for query in queries)
    return queries[0] if queries else None


@contextmanager
def evidence_rows(out: Path, query: str) -> Iterator[duckdb.DuckDBPyRelation]:
    """A result may come from someone else, so its query can only select, and only from that result."""
    folder = out.absolute()
    with open_views(folder, [table for table in read_manifest(out).tables if table in query.lower()]) as connection:
        connection.execute(f"SET allowed_directories = [{literal(folder)}]; SET enable_external_access = false")
        try:
            if [one.type for one in connection.extract_statements(query)] != [duckdb.StatementType.SELECT]:
                raise AscendqlError("the evidence of this finding is not one SELECT, and is not run. --sql shows it.")
            yield connection.sql(query)
        except duckdb.Error as error:
            require_readable(connection, read_manifest(out).tables)
            raise AscendqlError(f"the evidence of this finding does not run; --sql shows it.\n{error}") from None
