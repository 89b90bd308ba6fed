"""The last lines of a run: what was found, and what to type next."""

import json
import shlex
from collections import Counter
from pathlib import Path

from ascendql.analysis import Result
from ascendql.answers.diagnosis import DIAGNOSIS_TABLES, Diagnosis, read_diagnosis
from ascendql.answers.roster import Roster
from ascendql.answers.summary import FIGURE_TABLES, overview, read_figures
from ascendql.cli.diagnosis import SHOWN_AFTER_RUN, print_caveat, print_first_findings
from ascendql.cli.printing import print_command, print_text, print_warning
from ascendql.cli.ranks import remarks_by_device, verdict_lines
from ascendql.emit.whole import SUMMARY
from ascendql.engine.session import Connection
from ascendql.result.connection import borrow_views
from ascendql.wording import say

_MAX_WARNINGS = 5
_MAX_JOBS = 5


def print_closing(result: Result, lang: str) -> None:
    print_text(_contents(result, lang))
    with borrow_views(result.out, (*DIAGNOSIS_TABLES, *FIGURE_TABLES, "jobs")) as connection:
        diagnosis = read_diagnosis(connection)
        print_caveat(diagnosis.losses, lang)
        _print_overview(connection, result.out, diagnosis.roster, lang)
        _print_verdicts(connection, diagnosis, lang)
        print()
        print_first_findings(diagnosis, result.out, lang)
        _print_quality(connection)
    _print_next_steps(result.out, lang)


def _contents(result: Result, lang: str) -> str:
    written = [entry for entry in result.captures if entry.status != "failed"]
    rows = sum((Counter(entry.row_counts) for entry in written), Counter[str]())
    counts = {"captures": len(written)} | {table: rows[table] for table in ("devices", "tasks", "kernels", "comm_ops")}
    found = {noun: say(lang, f"count.{noun}", count=count, s="s" * (count != 1)) for noun, count in counts.items()}
    reused = sum(entry.reused for entry in written)
    return say(lang, "terminal.contents", reused=say(lang, "terminal.reused", count=reused) if reused else "", **found)


def _print_overview(connection: Connection, out: Path, roster: Roster, lang: str) -> None:
    """The summary of a run in a few lines: the mean of its devices, and how they stand against the benchmark."""
    print_text(overview(read_figures(connection), lang))
    summaries = json.loads((out / SUMMARY).read_bytes())
    warnings = {(item["capture_id"], item["device_id"]): verdict_lines(item["bottleneck"]) for item in summaries}
    for remark in remarks_by_device(warnings, roster, lang):
        print_text(f"  {remark}")


def _print_verdicts(connection: Connection, diagnosis: Diagnosis, lang: str) -> None:
    """The verdict of each job, but for the sentences that a finding repeats just below."""
    shown = [finding.message for finding in diagnosis.split(SHOWN_AFTER_RUN)[0] if finding.is_verdict]
    jobs = connection.execute(
        "SELECT job_id, message FROM jobs WHERE ranks_loaded > 1 ORDER BY cost_ns DESC NULLS LAST, job_id"
    ).fetchall()
    for job_id, message in jobs[:_MAX_JOBS]:
        if rest := min([message, *map(message.removeprefix, shown)], key=len).strip():
            print_text(f"\n{job_id}: {rest}" if len(jobs) > 1 else rest)
    if len(jobs) > _MAX_JOBS:
        print_text(say(lang, "terminal.more_jobs", count=len(jobs) - _MAX_JOBS))


def _print_quality(connection: Connection) -> None:
    rows = connection.execute(
        "SELECT first(message ORDER BY share DESC NULLS LAST, message), sum(count) FROM quality "
        "WHERE severity = 'warning' GROUP BY code ORDER BY bool_or(is_severe) DESC, code"
    ).fetchall()
    for message, count in rows[:_MAX_WARNINGS]:
        print_warning(message if count == 1 else f"{message} ({count:,})")
    if len(rows) > _MAX_WARNINGS:
        print_warning(f"and {len(rows) - _MAX_WARNINGS} more in the table quality.")


def _print_next_steps(out: Path, lang: str) -> None:
    print_text("\n" + say(lang, "terminal.written", out=out))
    if (out / "report.html").exists():
        print_text("  " + say(lang, "terminal.open_report", file=out / "report.html"))
    if (out / "trace").exists():
        print_text("  " + say(lang, "terminal.open_trace", folder=out / "trace"))
    for command in ("findings {}", "top {}", 'query {} "FROM quality"'):
        print_command("ascendql " + command.format(shlex.quote(str(out))), "  ")
