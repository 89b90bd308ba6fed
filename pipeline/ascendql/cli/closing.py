"""The last lines of a run: what was found, and what to type next."""

import shlex
from collections import Counter

from ascendql.analysis import Result
from ascendql.cli.findings import print_first_findings
from ascendql.cli.printing import print_text, print_warning
from ascendql.cli.summary import print_overview
from ascendql.engine.session import Connection
from ascendql.result.connection import connect
from ascendql.result.diagnosis import read_diagnosis

_MAX_WARNINGS = 5
_MAX_JOBS = 5


def print_closing(result: Result, lang: str) -> None:
    print_text(_contents(result))
    print_overview(result.out, lang)
    with connect(result.out) as connection:
        _print_verdicts(connection)
        print()
        print_first_findings(read_diagnosis(connection), result.out, lang)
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


def _print_verdicts(connection: Connection) -> None:
    jobs = connection.execute(
        "SELECT job_id, message FROM jobs WHERE ranks_loaded > 1 ORDER BY cost_ns DESC NULLS LAST, job_id"
    ).fetchall()
    for job_id, message in jobs[:_MAX_JOBS]:
        print_text(f"\n{job_id}: {message}")
    if len(jobs) > _MAX_JOBS:
        print_text(f"and {len(jobs) - _MAX_JOBS} more in the table jobs.")


def _print_quality(connection: Connection) -> None:
    rows = connection.execute(
        "SELECT min(message), sum(count) FROM quality WHERE severity = 'warning' GROUP BY code ORDER BY code"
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
