"""Prints findings: the short list at the end of a run, and the long one of `ascendql findings`."""

import re
import shlex
import sys
from pathlib import Path

from ascendql.answers.diagnosis import Diagnosis, Finding
from ascendql.answers.losses import Loss, caveat
from ascendql.cli.printing import harmless
from ascendql.wording import say

SHOWN_AFTER_RUN = 5
SHOWN_BY_COMMAND = 10
_INDENT = " " * 8


def print_caveat(losses: list[Loss], lang: str) -> None:
    if text := caveat(losses, lang):
        print(f"{text}\n")


def print_diagnosis(diagnosis: Diagnosis, out: Path, lang: str, everything: bool) -> None:
    print_caveat(diagnosis.losses, lang)
    _print_findings(diagnosis, out, lang, len(diagnosis.findings) if everything else SHOWN_BY_COMMAND)
    if diagnosis.clean:
        _print_entry("clean", ", ".join(diagnosis.clean))
    for needs, checks in diagnosis.skipped.items():
        _print_entry("skip", say(lang, "terminal.needs", checks=", ".join(checks), needs=needs))


def print_first_findings(diagnosis: Diagnosis, out: Path, lang: str) -> None:
    _print_findings(diagnosis, out, lang, SHOWN_AFTER_RUN)
    fired = {finding.check_id for finding in diagnosis.findings}
    skipped = {check for checks in diagnosis.skipped.values() for check in checks} - fired
    counts = {"fired": len(fired), "clean": len(diagnosis.clean), "skipped": len(skipped)}
    print(harmless(say(lang, "terminal.tally", command=_command(out), **counts)))


def _print_findings(diagnosis: Diagnosis, out: Path, lang: str, limit: int) -> None:
    shown, hidden = diagnosis.split(limit)
    for finding in shown:
        heading = _heading(finding, lang, names_device=diagnosis.devices > 1)
        evidence = f"ascendql query {shlex.quote(str(out))} {_argument(finding.evidence_sql or '')}"
        _print_entry(finding.severity or "", heading, finding.message, finding.remedy)
        print(f"{_INDENT}{harmless(evidence)}\n" if finding.evidence_sql else "")
    if hidden:
        print(harmless(say(lang, "terminal.more", count=len(hidden), command=_command(out))))
    for note in diagnosis.notes(lang):
        print(harmless(note))
    if not diagnosis.findings and not diagnosis.has_one_kernel:
        print(say(lang, "terminal.none" if diagnosis.has_kernels else "terminal.no_kernels"))


def _print_entry(label: str, *paragraphs: str | None) -> None:
    """Prose is folded to the terminal. A pipe gets whole lines, for grep."""
    lines = [harmless(paragraph) for paragraph in paragraphs if paragraph]
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        console = Console()
        width = max(console.width - len(_INDENT), 20)
        lines = [part.plain.rstrip() for line in lines for part in Text(line).wrap(console, width)]
    print(f"{harmless(label):<{len(_INDENT) - 1}} " + f"\n{_INDENT}".join(lines))


def _heading(finding: Finding, lang: str, names_device: bool) -> str:
    time, share = finding.figure(lang)
    figure = f"{time} ({share})" if share else time
    return "  ".join(filter(None, (figure, finding.title, _where(finding, lang) if names_device else "")))


def _where(finding: Finding, lang: str) -> str:
    """A verdict's message names its ranks itself."""
    if finding.is_verdict:
        return say(lang, "findings.alike" if finding.others else "terminal.whole_job", count=finding.others)
    if finding.rank is None and finding.device_id is None:
        return ""
    first = say(lang, "terminal.device" if finding.rank is None else "page.rank", **finding._asdict())
    return f"[{first} {say(lang, 'terminal.others', count=finding.others)}]" if finding.others else f"[{first}]"


def _command(out: Path) -> str:
    return f"ascendql findings {shlex.quote(str(out))}"


def _argument(sql: str) -> str:
    """SQL is full of single quotes, so it reads best in double ones, unless a shell would expand something there."""
    return shlex.quote(sql) if re.search(r'["$`\\!]', sql) else f'"{sql}"'
