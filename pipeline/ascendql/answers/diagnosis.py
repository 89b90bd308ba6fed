"""The findings of a result in the order to read them, with what was clean and what could not be checked."""

import json
import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ascendql.answers.losses import Loss, severe_losses
from ascendql.answers.roster import DeviceKey, Roster, condition
from ascendql.answers.selection import Selection
from ascendql.engine.macros import missing_macros
from ascendql.engine.quoting import literal, select_rows
from ascendql.engine.session import Connection, records, scalar
from ascendql.library import load_graph
from ascendql.result.connection import open_views
from ascendql.result.manifest import read_manifest
from ascendql.units import as_cost, as_percent, share_of, with_micro_sign
from ascendql.wording import say

DIAGNOSIS_TABLES = ("findings", "check_status", "devices", "kernels", "savings", "quality")
# A result of format 1 lacks these columns.
_ALL_FINDINGS = """(FROM findings UNION ALL BY NAME SELECT NULL::VARCHAR AS title, NULL::BIGINT AS saving_ns,
    NULL::DOUBLE AS saving_share, NULL::BIGINT AS steps, NULL::VARCHAR AS facts WHERE FALSE)"""
_ALL_STATUSES = """(FROM check_status
    UNION ALL BY NAME SELECT NULL::VARCHAR AS lacks, NULL::BOOLEAN AS is_verdict WHERE FALSE)"""
# Equal savings go by the top of their range. The devices of a job share both, so their costs decide.
_ORDER = """
    coalesce(saving_ns, cost_ns) DESC NULLS LAST, json_extract(facts, 'step_high_ns')::BIGINT DESC NULLS LAST,
    cost_ns DESC NULLS LAST, check_id, rank, capture_id, device_id, message"""
# In format 1, what holds up a job has no status and no cost, and comes first.
_FINDINGS = f"""SELECT *, is_checked IS NULL AS is_verdict FROM {_ALL_FINDINGS}
LEFT JOIN (SELECT DISTINCT check_id, TRUE AS is_checked FROM {_ALL_STATUSES} WHERE is_verdict IS NOT TRUE)
USING (check_id)
ORDER BY (is_verdict AND cost_ns IS NULL AND severity <> 'low') DESC, {_ORDER}"""
_SKIPPED = """SELECT check_id, needs, list((capture_id, device_id) ORDER BY capture_id, device_id)
FROM check_status WHERE status = 'skipped' GROUP BY ALL ORDER BY check_id, needs"""
# Of several jobs, the one with most to gain.
_FIRST_THREE = """SELECT count(*), max(first_three_ns), max(recorded_ns), max(steps)
FROM savings WHERE is_in_first_three AND saving_ns > 0 GROUP BY job_id HAVING count(*) > 1 ORDER BY 2 DESC, job_id"""
# Planning `sentences` is slow, so one call words all three parts.
_REWORD = f"""
CREATE TEMP TABLE worded AS
SELECT check_id, facts, map(list(part), list(sentences(check_id || '.' || part, facts))) AS texts
FROM (SELECT DISTINCT check_id, facts, unnest(['title', 'message', 'remedy']) AS part FROM {_ALL_FINDINGS})
GROUP BY check_id, facts;
CREATE TEMP TABLE reworded_findings AS SELECT f.* REPLACE (
    coalesce(texts['title'], title) AS title,
    coalesce(texts['message'], message) AS message,
    coalesce(texts['remedy'], remedy) AS remedy
) FROM {_ALL_FINDINGS} AS f LEFT JOIN worded USING (check_id, facts);
CREATE TEMP TABLE reworded_statuses AS SELECT * REPLACE (coalesce(phrase('needs', lacks), needs) AS needs)
FROM {_ALL_STATUSES};
CREATE OR REPLACE VIEW findings AS FROM reworded_findings;
CREATE OR REPLACE VIEW check_status AS FROM reworded_statuses;"""


class Finding(NamedTuple):
    """`others` counts the further devices with the same finding, for which this one stands.

    One that `is_verdict` is about a whole job, and its message names the ranks concerned. `flags` are the
    options of a command that select its device.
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
    title: str | None = None
    saving_ns: int | None = None
    saving_share: float | None = None
    facts: str | None = None
    steps: int | None = None
    flags: str = ""

    @property
    def key(self) -> DeviceKey:
        return self.capture_id, self.device_id

    def evidence_command(self, out: object) -> str | None:
        """The command that prints its rows, for the result in the folder `out`."""
        command = shlex.join(["ascendql", "evidence", str(out), self.check_id])
        return f"{command} {self.flags}".rstrip() if self.evidence_sql else None

    def figure(self, lang: str) -> tuple[str, str]:
        """What it is ranked by, in words: a time, and the share that this is. Either may be empty."""
        if self.saving_ns is not None:
            facts, step_ns = json.loads(self.facts or "{}"), self.saving_ns // (self.steps or 1)
            # With absent ranks as recorded, a saving is often the very bottom of its range.
            if facts.get("is_uncertain") and facts["step_high_ns"] > step_ns:
                low, high = as_cost(step_ns) if step_ns else "0", as_cost(facts["step_high_ns"])
                return say(lang, "findings.saves_between", low=low, high=high), ""
            if not self.saving_ns:
                return say(lang, "findings.saves_nothing"), ""
            share = "" if self.saving_share is None else as_percent(self.saving_share)
            return _saves(lang, self.saving_ns, self.steps), share
        if self.cost_ns is None:
            return "", ""
        share = "" if self.share is None else say(lang, "findings.share", share=as_percent(self.share))
        return say(lang, "findings.costs", time=as_cost(self.cost_ns)), share


class JointSaving(NamedTuple):
    """The gain of the largest savings, replayed together."""

    checks: int
    saving_ns: int
    recorded_ns: int
    steps: int


class Skip(NamedTuple):
    """Checks that lacked the same data on the same devices."""

    needs: str
    checks: list[str]
    devices: tuple[DeviceKey, ...]
    roster: Roster

    def where(self, lang: str) -> str:
        """Its devices in words; nothing if the result has only one."""
        return "" if set(self.roster.devices) <= {self.devices[0]} else self.roster.names(self.devices, lang)


@dataclass(frozen=True)
class Diagnosis:
    """A check is `clean` only if it was so on every device. It has fired, or was skipped, if it did or was on any.

    `skipped` lists checks by the data that they need, and `skips` by their devices too.
    """

    findings: list[Finding]
    clean: list[str]
    skipped: dict[str, list[str]]
    devices: int
    has_kernels: bool
    has_one_kernel: bool = False
    together: JointSaving | None = None
    losses: list[Loss] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)
    roster: Roster = field(default_factory=lambda: Roster([]))

    @property
    def fired(self) -> list[str]:
        return list(dict.fromkeys(finding.check_id for finding in self.findings))

    @property
    def skipped_checks(self) -> list[str]:
        return sorted({check for checks in self.skipped.values() for check in checks})

    def tally(self, lang: str) -> str:
        """The counts of the table check_status, in a sentence."""
        both = len(set(self.fired).intersection(self.skipped_checks))
        counts = {"fired": len(self.fired), "clean": len(self.clean), "skipped": len(self.skipped_checks)}
        return say(lang, "findings.tally", both=say(lang, "findings.both", count=both) if both else "", **counts)

    def split(self, limit: int) -> tuple[list[Finding], list[Finding]]:
        """The findings to show at once, and the rest. A grave one of unknown cost sorts last, but is not cut off."""
        first, rest = self.findings[:limit], self.findings[limit:]
        grave = [finding for finding in rest if finding.cost_ns is None and finding.severity == "high"]
        return first + grave, [finding for finding in rest if finding not in grave]

    def notes(self, lang: str) -> list[str]:
        """What a reader should know of the findings as a whole."""
        notes = [say(lang, "findings.one_kernel")] if self.has_one_kernel else []
        if joint := self.together:
            saves, share = _saves(lang, joint.saving_ns, joint.steps), share_of(joint.saving_ns, joint.recorded_ns)
            notes.append(say(lang, "findings.together", count=joint.checks, saves=saves, share=as_percent(share)))
        return notes


def open_diagnosis(out: Path) -> Connection:
    """A connection for `read_diagnosis`, to a result of any format."""
    stored = read_manifest(out).tables
    return open_views(out, [table for table in DIAGNOSIS_TABLES if table in stored])


def read_diagnosis(connection: Connection, every_device: bool = False) -> Diagnosis:
    rows, roster = records(connection, _FINDINGS), Roster.read(connection)
    findings = [_finding(row, roster) for row in rows]
    clean = "SELECT check_id FROM check_status GROUP BY 1 HAVING bool_and(status = 'clean') ORDER BY 1"
    skips, devices = _read_skips(connection, roster), len(roster.devices)
    # A result of format 1 has no savings, and no table of them.
    joint = connection.execute(_FIRST_THREE).fetchone() if any(row["saving_ns"] for row in rows) else None
    return Diagnosis(
        findings if every_device else first_of_each(findings),
        [check for (check,) in connection.execute(clean).fetchall()],
        {one.needs: sorted({c for skip in skips if skip.needs == one.needs for c in skip.checks}) for one in skips},
        devices,
        scalar(connection, "SELECT EXISTS (FROM kernels)"),
        devices == 1 and scalar(connection, f"SELECT EXISTS (FROM {_ALL_STATUSES} WHERE lacks = 'run')"),
        JointSaving(*joint) if joint else None,
        severe_losses(connection),
        skips,
        roster,
    )


def _finding(row: dict[str, Any], roster: Roster) -> Finding:
    words: dict[str, Any] = {part: row[part] and with_micro_sign(row[part]) for part in ("message", "remedy")}
    stored = {name: row[name] for name in Finding._fields if name in row}
    return Finding(**stored | words, flags=roster.flags((row["capture_id"], row["device_id"])))


def _read_skips(connection: Connection, roster: Roster) -> list[Skip]:
    checks = defaultdict(list)
    for check_id, needs, devices in connection.execute(_SKIPPED).fetchall():
        checks[needs, tuple(devices)].append(check_id)
    return [Skip(needs, ids, devices, roster) for (needs, devices), ids in checks.items()]


def narrow(connection: Connection, selection: Selection) -> None:
    """Keep only the selected devices in the views `findings` and `check_status`."""
    Roster.read(connection).require(selection)
    for view in ("findings", "check_status") if selection.given() else ():
        connection.execute(f"CREATE TEMP TABLE chosen_{view} AS FROM {view} WHERE {condition(selection)}")
        connection.execute(f"CREATE OR REPLACE VIEW {view} AS FROM chosen_{view}")


def read_statuses(connection: Connection) -> tuple[list[str], list[tuple[Any, ...]]]:
    """Headers and rows: the findings, then the checks that were clean, then those that were skipped."""
    # The columns of the first release keep their places.
    newer = "title, saving_ns, saving_share, steps, facts"
    fired = f"SELECT * EXCLUDE ({newer}), 'fired' AS status, NULL::VARCHAR AS needs, {newer} FROM {_ALL_FINDINGS}"
    others = f"SELECT * EXCLUDE (is_verdict) FROM {_ALL_STATUSES} WHERE status <> 'fired'"
    both = f"{fired} UNION ALL BY NAME {others}"
    relation = connection.sql(f"FROM ({both}) ORDER BY status <> 'fired', status, {_ORDER}")
    return relation.columns, relation.fetchall()


def reword(connection: Connection, lang: str) -> None:
    """Word the views `findings` and `check_status` in `lang`. Users' checks, and format 1, keep their words."""
    graph = load_graph()
    connection.execute(
        f"CREATE TABLE phrases AS {select_rows(graph['phrases'].columns, graph['phrases'].default_rows)}"
    )
    connection.execute(f"CREATE TABLE params AS SELECT {literal(lang)} AS lang")
    for statement in (*missing_macros(graph.macros, ("sentences", "phrase"), set()), _REWORD):
        connection.execute(statement)


def _saves(lang: str, saving_ns: int, steps: int | None) -> str:
    return say(lang, "findings.saves_a_step" if steps else "findings.saves", time=as_cost(saving_ns / (steps or 1)))


def first_of_each(findings: list[Finding]) -> list[Finding]:
    """A check may find several things on one device: the n-th on each device counts as the same."""
    seen = Counter[tuple[str | None, int | None, str]]()
    alike: dict[tuple[str, int], list[Finding]] = {}
    for finding in findings:
        key = finding.capture_id, finding.device_id, finding.check_id
        seen[key] += 1
        alike.setdefault((finding.check_id, seen[key]), []).append(finding)
    return [first._replace(others=len(rest)) for first, *rest in alike.values()]
