"""The findings of a result in the order to read them, with what was clean and what could not be checked."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from ascendql.engine.session import Connection, records, scalar

DIAGNOSIS_TABLES = ("findings", "check_status", "stragglers", "devices", "kernels")
_ORDER = "cost_ns DESC NULLS LAST, check_id, rank, capture_id, device_id, message"
# A job's verdict is no check of a device, so it has no status. It explains the ranks' own findings, and leads them.
_FINDINGS = f"""SELECT *, is_checked IS NULL AS is_verdict FROM findings
LEFT JOIN (SELECT DISTINCT check_id, TRUE AS is_checked FROM check_status) USING (check_id)
LEFT JOIN (SELECT capture_id, device_id, cost_ns AS job_ns FROM stragglers) USING (capture_id, device_id)
ORDER BY (is_verdict AND severity <> 'low') DESC, check_id = 'slow_rank' DESC, if(is_verdict, job_ns, NULL) DESC,
    {_ORDER}"""


class Finding(NamedTuple):
    """`others` counts the further devices with the same finding, for which this one stands.

    One that `is_verdict` is about a whole job. It has no cost, because the ranks' own findings count its time.
    """

    capture_id: str | None
    rank: int | None
    device_id: int | None
    check_id: str
    severity: str | None
    cost_ns: int | None
    share: float | None
    message: str
    remedy: str | None
    evidence_sql: str | None
    is_verdict: bool
    others: int = 0


@dataclass(frozen=True)
class Diagnosis:
    """A check is `clean` only if it was so on every device. `skipped` lists checks by the data that they need."""

    findings: list[Finding]
    clean: list[str]
    skipped: dict[str, list[str]]
    devices: int
    has_kernels: bool

    def split(self, limit: int) -> tuple[list[Finding], list[Finding]]:
        """The findings to show at once, and the rest. A grave one of unknown cost sorts last, but is not cut off."""
        first, rest = self.findings[:limit], self.findings[limit:]
        grave = [finding for finding in rest if finding.cost_ns is None and finding.severity == "high"]
        return first + grave, [finding for finding in rest if finding not in grave]


def read_diagnosis(connection: Connection, every_device: bool = False) -> Diagnosis:
    findings = [Finding(*(row[name] for name in Finding._fields[:-1])) for row in records(connection, _FINDINGS)]
    clean = "SELECT check_id FROM check_status GROUP BY 1 HAVING bool_and(status = 'clean') ORDER BY 1"
    skipped = "SELECT needs, list(DISTINCT check_id ORDER BY check_id) FROM check_status WHERE status = 'skipped'"
    return Diagnosis(
        findings if every_device else _costliest_of_each(findings),
        [check for (check,) in connection.execute(clean).fetchall()],
        dict(connection.execute(f"{skipped} GROUP BY 1 ORDER BY 2").fetchall()),
        scalar(connection, "SELECT count(*) FROM devices"),
        scalar(connection, "SELECT EXISTS (FROM kernels)"),
    )


def read_statuses(connection: Connection) -> tuple[list[str], list[tuple[Any, ...]]]:
    """Headers and rows: the findings, then the checks that were clean, then those that were skipped."""
    both = "SELECT *, 'fired' AS status FROM findings UNION ALL BY NAME FROM check_status WHERE status <> 'fired'"
    relation = connection.sql(f"FROM ({both}) ORDER BY status <> 'fired', status, {_ORDER}")
    return relation.columns, relation.fetchall()


def _costliest_of_each(findings: list[Finding]) -> list[Finding]:
    """A check may find several things on one device: the n-th on each device counts as the same."""
    seen = Counter[tuple[str | None, int | None, str]]()
    alike: dict[tuple[str, int], list[Finding]] = {}
    for finding in findings:
        key = finding.capture_id, finding.device_id, finding.check_id
        seen[key] += 1
        alike.setdefault((finding.check_id, seen[key]), []).append(finding)
    return [first._replace(others=len(rest)) for first, *rest in alike.values()]
