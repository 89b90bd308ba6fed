"""`ascendql findings`, and the short list at the end of a run."""

import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ascendql.cli.arguments import Format, FormatOption, Out
from ascendql.cli.printing import harmless, print_rows

if TYPE_CHECKING:
    from ascendql.result.diagnosis import Diagnosis, Finding

SHOWN_AFTER_RUN = 5
SHOWN_BY_COMMAND = 10
_INDENT = " " * 8
_WORDS = {
    "en": {
        "share": "{cost} ({share:.1%} of E2E)",
        "unknown": "cost unknown",
        "rank": "rank {rank}",
        "device": "device {device_id} of {capture_id}",
        "others": "and {count} more",
        "none": "No findings.",
        "no_kernels": "No verdict: there are no kernels to check.",
        "needs": "{checks}: needs {needs}",
        "more": "{count} more: {command} --all",
        "tally": "Checks: {fired} fired, {clean} clean, {skipped} not checked. {command} lists them.",
    },
    "zh": {
        "share": "{cost} (占 E2E 的 {share:.1%})",
        "unknown": "代价未知",
        "rank": "rank {rank}",
        "device": "{capture_id} 的设备 {device_id}",
        "others": "及另外 {count} 个",
        "none": "未发现问题。",
        "no_kernels": "无法判断。没有可检查的 kernel。",
        "needs": "{checks}: 需要 {needs}",
        "more": "另有 {count} 条: {command} --all",
        "tally": "检查项: {fired} 项有问题、{clean} 项正常、{skipped} 项未检查。详见 {command}",
    },
}


def findings(
    out: Out,
    everything: Annotated[bool, typer.Option("--all", help="Every finding of every device.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Say what to fix first, what was clean, and what could not be checked.

    Where several devices have the same finding, the costliest stands for them. CSV and JSON have a row for every device
    and check.

    \b
    Example:
      ascendql findings out --all
    """
    from ascendql.result.connection import connect
    from ascendql.result.diagnosis import read_diagnosis, read_verdicts
    from ascendql.result.manifest import read_manifest

    with connect(out) as connection:
        if form is not Format.table:
            print_rows(*read_verdicts(connection), form)
            return
        diagnosis = read_diagnosis(connection, every_device=everything)
    words = _WORDS.get(str(read_manifest(out).options.get("lang")), _WORDS["en"])
    _print_findings(diagnosis, out, words, None if everything else SHOWN_BY_COMMAND)
    if diagnosis.clean:
        _print_entry("clean", ", ".join(diagnosis.clean))
    for needs, checks in diagnosis.skipped.items():
        _print_entry("skip", words["needs"].format(checks=", ".join(checks), needs=needs))


def print_first_findings(diagnosis: "Diagnosis", out: Path, lang: str) -> None:
    words = _WORDS[lang]
    _print_findings(diagnosis, out, words, SHOWN_AFTER_RUN)
    fired = {finding.check_id for finding in diagnosis.findings}
    skipped = {check for checks in diagnosis.skipped.values() for check in checks} - fired
    counts = {"fired": len(fired), "clean": len(diagnosis.clean), "skipped": len(skipped)}
    print(harmless(words["tally"].format(command=_command(out), **counts)))


def _print_findings(diagnosis: "Diagnosis", out: Path, words: dict[str, str], limit: int | None) -> None:
    # A grave finding of unknown cost sorts last, and must not be cut off for that.
    shown = [
        finding
        for position, finding in enumerate(diagnosis.findings)
        if limit is None or position < limit or (finding.cost_ns is None and finding.severity == "high")
    ]
    for finding in shown:
        where = _where(finding, words) if diagnosis.devices > 1 else ""
        evidence = f"ascendql query {shlex.quote(str(out))} {_argument(finding.evidence_sql or '')}"
        _print_entry(finding.severity or "", f"{_cost(finding, words)}{where}  {finding.message}", finding.remedy)
        print(f"{_INDENT}{harmless(evidence)}\n" if finding.evidence_sql else "")
    if hidden := len(diagnosis.findings) - len(shown):
        print(harmless(words["more"].format(count=hidden, command=_command(out))))
    if not diagnosis.findings:
        print(words["none" if diagnosis.has_kernels else "no_kernels"])


def _print_entry(label: str, *paragraphs: str | None) -> None:
    """Prose is folded to the terminal. A pipe gets whole lines, for grep."""
    from rich.console import Console
    from rich.text import Text

    console = Console()
    lines = [harmless(paragraph) for paragraph in paragraphs if paragraph]
    if console.is_terminal:
        width = max(console.width - len(_INDENT), 20)
        lines = [part.plain.rstrip() for line in lines for part in Text(line).wrap(console, width)]
    print(f"{harmless(label):<{len(_INDENT) - 1}} " + f"\n{_INDENT}".join(lines))


def _cost(finding: "Finding", words: dict[str, str]) -> str:
    if (ns := finding.cost_ns) is None:
        return words["unknown"]
    cost = f"{ns / 1e9:.2f} s" if ns >= 1e9 else f"{ns / 1e6:.1f} ms" if ns >= 1e6 else f"{ns / 1e3:.1f} us"
    return cost if finding.share is None else words["share"].format(cost=cost, share=finding.share)


def _where(finding: "Finding", words: dict[str, str]) -> str:
    if finding.rank is None and finding.device_id is None:
        return ""
    first = words["device" if finding.rank is None else "rank"].format(**finding._asdict())
    return f"  [{first} {words['others'].format(count=finding.others)}]" if finding.others else f"  [{first}]"


def _command(out: Path) -> str:
    return f"ascendql findings {shlex.quote(str(out))}"


def _argument(sql: str) -> str:
    """SQL is full of single quotes, so it reads best in double ones, unless a shell would expand something there."""
    return shlex.quote(sql) if re.search(r'["$`\\!]', sql) else f'"{sql}"'
