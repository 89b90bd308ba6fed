"""The last lines of a run: what was found, and what to type next."""

import json
import shlex
from collections import Counter
from pathlib import Path

from ascendql.analysis import Result
from ascendql.answers.diagnosis import DIAGNOSIS_TABLES, Diagnosis, read_diagnosis
from ascendql.answers.summary import FIGURE_TABLES, overview, read_figures
from ascendql.cli.diagnosis import SHOWN_AFTER_RUN, print_caveat, print_first_findings
from ascendql.cli.printing import print_text, print_warning
from ascendql.emit.whole import SUMMARY
from ascendql.engine.session import Connection
from ascendql.result.connection import open_views

_MAX_WARNINGS = 5
_MAX_JOBS = 5
_MAX_OVERVIEW_WARNINGS = 4


def print_closing(result: Result, lang: str) -> None:
    print_text(_contents(result))
    with open_views(result.out, (*DIAGNOSIS_TABLES, *FIGURE_TABLES, "jobs")) as connection:
        diagnosis = read_diagnosis(connection)
        print_caveat(diagnosis.losses, lang)
        _print_overview(connection, result.out, lang)
        _print_verdicts(connection, diagnosis)
        print()
        print_first_findings(diagnosis, result.out, lang)
        _print_quality(connection)
    print_text(_next_steps(result))


def _contents(result: Result) -> str:
    written = [entry for entry in result.captures if entry.status != "failed"]
    rows = sum((Counter(entry.row_counts) for entry in written), Counter[str]())
    nouns = {"devices": "device", "tasks": "task", "kernels": "kernel", "comm_ops": "communication call"}
    found = ", ".join(_count(rows[table], noun) for table, noun in nouns.items())
    reused = sum(entry.reused for entry in written)
    return f"{_count(len(written), 'capture')}{f' ({reused} unchanged)' if reused else ''}: {found}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _print_overview(connection: Connection, out: Path, lang: str) -> None:
    """The summary of a run in a few lines: the mean of its devices, and how they stand against the benchmark."""
    print_text(overview(read_figures(connection), lang))
    summaries = json.loads((out / SUMMARY).read_bytes())
    # The first four lines of a bottleneck text are the times; what follows are its warnings.
    warnings = [(item, line.strip()) for item in summaries for line in item["bottleneck"].splitlines()[4:]]
    warnings = [(item, line) for item, line in warnings if line]
    for item, line in warnings[:_MAX_OVERVIEW_WARNINGS]:
        print_text(f"  {line}" if len(summaries) == 1 else f"  {item['capture_id']}: {line}")
    if len(warnings) > _MAX_OVERVIEW_WARNINGS:
        print_text(f"  ... {out / SUMMARY}")


def _print_verdicts(connection: Connection, diagnosis: Diagnosis) -> None:
    """The verdict of each job, but for the sentences that a finding repeats just below."""
    shown = [finding.message for finding in diagnosis.split(SHOWN_AFTER_RUN)[0] if finding.is_verdict]
    jobs = connection.execute(
        "SELECT job_id, message FROM jobs WHERE ranks_loaded > 1 ORDER BY cost_ns DESC NULLS LAST, job_id"
    ).fetchall()
    for job_id, message in jobs[:_MAX_JOBS]:
        if rest := min([message, *map(message.removeprefix, shown)], key=len).strip():
            print_text(f"\n{job_id}: {rest}")
    if len(jobs) > _MAX_JOBS:
        print_text(f"and {len(jobs) - _MAX_JOBS} more in the table jobs.")


def _print_quality(connection: Connection) -> None:
    rows = connection.execute(
        "SELECT first(message ORDER BY share DESC NULLS LAST, message), sum(count) FROM quality "
        "WHERE severity = 'warning' GROUP BY code ORDER BY bool_or(is_severe) DESC, code"
    ).fetchall()
    for message, count in rows[:_MAX_WARNINGS]:
        print_warning(message if count == 1 else f"{message} ({count:,})")
    if len(rows) > _MAX_WARNINGS:
        print_warning(f"and {len(rows) - _MAX_WARNINGS} more in the table quality.")


def _next_steps(result: Result) -> str:
    out = shlex.quote(str(result.out))
    lines = [f"\nWritten to {result.out}. Next:"]
    if (result.out / "report.html").exists():
        lines.append(f"  open {result.out / 'report.html'} in a browser")
    if (result.out / "trace").exists():
        lines.append(f"  open a file of {result.out / 'trace'} in https://ui.perfetto.dev")
    lines += [f"  ascendql top {out}", f'  ascendql query {out} "FROM quality"']
    return "\n".join(lines)
