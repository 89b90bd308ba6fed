"""Prints findings: the short list at the end of a run, and the long one of `ascendql findings`."""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from ascendql.answers.diagnosis import Diagnosis, Finding, reword
from ascendql.answers.losses import Loss, caveat
from ascendql.answers.roster import Roster
from ascendql.answers.selection import Selection
from ascendql.cli.arguments import EVERYTHING, Language
from ascendql.cli.lines import CUT, first_lines, fold, harmless, prose_width, width_of
from ascendql.cli.printing import print_command, print_paragraph, print_text, print_warning
from ascendql.engine.session import Connection
from ascendql.options import LANGUAGES
from ascendql.result.manifest import read_manifest
from ascendql.wording import phrase_group, say, term

SHOWN_AFTER_RUN = 5
SHOWN_BY_COMMAND = 10
_INDENT = " " * 8
_LINES = 3
_SENTENCE = re.compile(r".+?(?:(?<!\.\.)\. +|。|$)")


def choose_language(connection: Connection, out: Path, wanted: Language | None) -> str:
    """The language to show the findings in. The connection's views are worded in it."""
    manifest = read_manifest(out)
    written: str = manifest.options["lang"] if manifest.options.get("lang") in LANGUAGES else LANGUAGES[0]
    if wanted is None or wanted.value == written:
        return written
    reword(connection, wanted.value)
    if "facts" not in manifest.tables["findings"]["columns"]:
        print_warning(f"This result is too old to translate. Analyse again with --lang {wanted.value}.")
    return wanted.value


def print_caveat(losses: list[Loss], lang: str) -> None:
    if text := caveat(losses, lang):
        print_text(f"{text}\n")


def print_diagnosis(
    diagnosis: Diagnosis, out: Path, lang: str, everything: bool, full: bool = False, selection: Selection = EVERYTHING
) -> None:
    print_caveat(diagnosis.losses, lang)
    # The saving of several findings together is about findings of any device.
    diagnosis = replace(diagnosis, together=None) if selection.given() else diagnosis
    _print_findings(diagnosis, out, lang, len(diagnosis.findings) if everything else SHOWN_BY_COMMAND, full, selection)
    print_text(f"\n{diagnosis.tally(lang)}")
    if diagnosis.clean:
        _print_entry(say(lang, "terminal.clean"), ", ".join(diagnosis.clean))
    for skip in diagnosis.skips:
        words = {"checks": ", ".join(skip.checks), "needs": skip.needs, "where": skip.where(lang)}
        _print_entry(say(lang, "terminal.skip"), say(lang, f"terminal.needs{'_on' * bool(words['where'])}", **words))


def print_other_verdicts(whole: Diagnosis, out: Path, selection: Selection, lang: str) -> None:
    """A verdict takes the waits that it explains from every rank, so one rank's findings alone would mislead."""
    verdicts = (finding for finding in whole.findings if finding.is_verdict and finding.evidence_sql)
    others = [one for one in verdicts if not whole.roster.selects(selection, one.key)]
    for finding in others[:SHOWN_AFTER_RUN]:
        label = say(lang, "terminal.verdict", title=_title(finding, lang))
        print_command(finding.evidence_command(out) or "", label)
    if others:
        print()


def print_first_findings(diagnosis: Diagnosis, out: Path, lang: str) -> None:
    _print_findings(diagnosis, out, lang, SHOWN_AFTER_RUN)
    print_text(diagnosis.tally(lang))


def print_finding(finding: Finding, roster: Roster, lang: str, full: bool) -> bool:
    """Print its heading and its text, and tell whether that was shortened."""
    width = prose_width() - len(_INDENT)
    time, share = finding.figure(lang)
    heading = harmless("  ".join(filter(None, (f"{time} ({share})" if share else time, _title(finding, lang)))))
    message, remedy = harmless(finding.message or ""), harmless(finding.remedy or "")
    if where := harmless(_where(finding, roster, lang)) if len(roster.devices) > 1 else "":
        if width_of(f"{heading}  {where}") <= width:
            heading = f"{heading}  {where}".lstrip()
        else:
            message = f"{where} {message}"
    remedy = remedy and say(lang, "terminal.fix", remedy=remedy)
    lines = [message, remedy] if full else _briefly(message, remedy, width)
    _print_entry(term(lang, "severity", finding.severity or ""), heading, *lines)
    return "".join(lines).count(CUT) > (message + remedy).count(CUT)


def _print_findings(
    diagnosis: Diagnosis, out: Path, lang: str, limit: int, full: bool = False, selection: Selection = EVERYTHING
) -> None:
    shown, hidden = diagnosis.split(limit)
    is_shortened = False
    for finding in shown:
        is_shortened |= print_finding(finding, diagnosis.roster, lang, full)
        if command := finding.evidence_command(out):
            print_command(command, _INDENT)
        print()
    if hidden:
        flags = (f"--{column.removesuffix('_id')}={value}" for column, value in selection.given().items())
        more = say(lang, "terminal.more", count=len(hidden))
        print_command(shlex.join(["ascendql", "findings", str(out), *flags, "--all"]), more)
    if is_shortened:
        print_text(say(lang, "terminal.shortened"))
    for note in diagnosis.notes(lang):
        print_text(note)
    if not diagnosis.findings and not diagnosis.has_one_kernel:
        print_text(say(lang, "terminal.none" if diagnosis.has_kernels else "terminal.no_kernels"))


def _briefly(message: str, remedy: str, width: int) -> list[str]:
    """At most _LINES lines. The longer of the two texts loses its last sentence, until they fit."""
    sentences = [_SENTENCE.findall(text) for text in (message, remedy)]
    texts = [message, remedy]
    while True:
        for lines in ([line for text in texts if text for line in fold(text, width)], fold(" ".join(texts), width)):
            if len(lines) <= _LINES:
                return lines
        at = max((0, 1), key=lambda part: (len(sentences[part]) > 1, width_of(texts[part])))
        if len(sentences[at]) < 2:
            break
        sentences[at].pop()
        texts[at] = f"{''.join(sentences[at]).rstrip()} {CUT}"
    last = first_lines(texts[1], width, _LINES - 1) if remedy else []
    return [*first_lines(texts[0], width, _LINES - len(last)), *last]


def _print_entry(label: str, *paragraphs: str) -> None:
    label = first_lines(harmless(label), len(_INDENT) - 1, 1)[0]
    print_paragraph("\n".join(map(harmless, filter(None, paragraphs))), label + _INDENT[width_of(label) :])


def _title(finding: Finding, lang: str) -> str:
    """A result of format 1 stores no titles."""
    words: Any = phrase_group("check").get(finding.check_id)
    return finding.title or (words["title"][LANGUAGES.index(lang)] if words else finding.check_id)


def _where(finding: Finding, roster: Roster, lang: str) -> str:
    """A verdict's message names its ranks itself."""
    if finding.is_verdict:
        return say(lang, "findings.alike" if finding.others else "terminal.whole_job", count=finding.others)
    if finding.rank is None and finding.device_id is None:
        return ""
    first = roster.names([finding.key], lang)
    return f"[{first} {say(lang, 'terminal.others', count=finding.others)}]" if finding.others else f"[{first}]"
