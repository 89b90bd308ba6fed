"""The first screen. Python writes it, so that it reads without JavaScript."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any
from urllib.parse import urlencode

from ascendql.answers.diagnosis import Diagnosis
from ascendql.answers.losses import caveat
from ascendql.answers.summary import PARENTS
from ascendql.emit.report.tables import Table
from ascendql.emit.report.words import catalogue, clip, say
from ascendql.options import LANGUAGES
from ascendql.result.manifest import Manifest
from ascendql.units import as_number, as_percent, as_time, share_of

SHOWN_VERDICTS, SHOWN_FINDINGS, MAX_REMEDY = 2, 4, 260
_SENTENCE_END = re.compile(r"(?<=\.) |(?<=。)")
_OPTION = re.compile(r"(--[a-z][\w=-]*)", re.ASCII)


@dataclass(frozen=True)
class Statement:
    """The first statement is the headline. `link` is the address that tells more."""

    text: str
    detail: str = ""
    link: str = ""
    tone: str = ""


def first_screen(data: Mapping[str, Any], manifest: Manifest, diagnosis: Diagnosis, lang: str) -> dict[str, Any]:
    at, tables = LANGUAGES.index(lang), data["tables"]
    findings = [finding for finding in data["findings"]["listed"] if finding["is_leading"]]
    devices = tables["devices"].records()
    failed = [clip(PurePath(entry.path).name) for entry in manifest.captures if entry.status != "ok"]
    flaws = [_flaw(row, lang) for row in tables["quality"].records() if row["severity"] == "warning"]
    changes = [_change(data["benchmark"], devices, lang)] if data["benchmark"] else []
    verdicts = _verdicts(findings, tables["jobs"], at)
    statements = [*changes, *verdicts] if any(one.tone == "worse" for one in changes) else [*verdicts, *changes]
    headline, *others = statements or [_time(data["mean"], tables["cards"], diagnosis.has_one_kernel, lang)]
    return {
        "lang": lang,
        "at": at,
        "subject": _subject(manifest, data["counts"]["devices"], lang),
        "loss": caveat(diagnosis.losses, lang),
        "failed": failed,
        "flaws": flaws,
        "headline": headline,
        "others": [*others, *_jobs(tables["jobs"], bool(verdicts), lang)],
        "warnings": [warning[at] for warning in data["benchmark"]["warnings"]] if data["benchmark"] else [],
        "findings": [finding | {"brief": _brief(finding, at)} for finding in findings[:SHOWN_FINDINGS]],
        "more": data["findings"]["all"] - len(findings[:SHOWN_FINDINGS]),
        "has_one_kernel": diagnosis.has_one_kernel,
    }


def _flaw(row: Mapping[str, Any], lang: str) -> str:
    at = LANGUAGES.index(lang)
    text = catalogue()["quality"].get(row["code"], [clip(row["code"])] * 2)[at]
    return say(lang, "page.only", text=text, where=row["where"][at]) if row["where"][at] else text


def _brief(finding: Mapping[str, Any], at: int) -> list[str]:
    """The whole sentences of the remedy that fit. Every second part is an option, in which no line may break."""
    text = finding["remedy"][at] or finding["message"][at]
    ends = [end.end() for end in _SENTENCE_END.finditer(text, 0, MAX_REMEDY)]
    return _OPTION.split(text[: ends[-1]] if ends and len(text) > MAX_REMEDY else clip(text, MAX_REMEDY))


def _subject(manifest: Manifest, devices: int, lang: str) -> str:
    """The folder that holds all the captures."""
    first, *others = (PurePath(entry.path) for entry in manifest.captures)
    shared = (place for place in (first, *first.parents) if all(path.is_relative_to(place) for path in others))
    folder = next(shared, first).name or first.name
    return clip(folder, 80) + (say(lang, "page.of_devices", count=as_number(devices)) if devices > 1 else "")


def _time(mean: Mapping[str, float] | None, cards: Table, has_one_kernel: bool, lang: str) -> Statement:
    if not mean:
        return Statement(say(lang, "overview.no_kernels"), link="#data")
    if has_one_kernel:
        opened = [{"operators.open": card["type"] or "?", "operators.shapes.open": 0} for card in cards.records()[:1]]
        link = "&".join(["#operators", *map(urlencode, opened)])
        return Statement(say(lang, "overview.one_kernel", time=as_time(mean["computing_ns"])), link=link)
    largest = max(PARENTS, key=lambda parent: mean[f"{parent}_ns"] or 0)
    share = as_percent(share_of(mean[f"{largest}_ns"], mean["e2e_ns"]))
    return Statement(say(lang, f"overview.{largest}", share=share, e2e=as_time(mean["e2e_ns"])))


def _verdicts(findings: Sequence[Mapping[str, Any]], jobs: Table, at: int) -> list[Statement]:
    """The job's own verdict comes first. A late start is not the steady state, and is none."""
    foremost = [job["check_id"] for job in jobs.records()[:1]]
    causes = [finding for finding in findings if finding["is_verdict"] and finding["check"] != "late_start"]
    statements: list[Statement] = []
    for finding in sorted(causes, key=lambda finding: finding["check"] not in foremost)[:SHOWN_VERDICTS]:
        text, *rest = _SENTENCE_END.split(finding["message"][at], maxsplit=1)
        statements.append(Statement(text.rstrip(".。"), "".join(rest), "" if statements else "#ranks"))
    return statements


def _change(benchmark: Mapping[str, Any], devices: Sequence[Mapping[str, Any]], lang: str) -> Statement:
    pairs = [pair for pair in benchmark["pairs"] if pair["has_like_steps"] and pair["step"]["change_share"] is not None]
    if not pairs:
        return Statement(say(lang, "benchmark.not_comparable"), link="#benchmark")
    step = pairs[0]["step"]
    key = "noise" if step["status"] == "noise" else step["tone"]
    text = say(lang, f"benchmark.{key}", share=as_percent(abs(step["change_share"])))
    detail = say(lang, "benchmark.step", new=as_time(step["new_ns"]), base=as_time(step["base_ns"]))
    if len(devices) > 1:
        detail += say(lang, "benchmark.on", device=devices[pairs[0]["device"]]["label"][LANGUAGES.index(lang)])
    return Statement(text, detail, "#benchmark", step["tone"])


def _jobs(jobs: Table, has_verdict: bool, lang: str) -> list[Statement]:
    said = []
    for job in jobs.records()[:1]:
        if not has_verdict and job["verdict"] in catalogue()["job"]:
            said.append(say(lang, f"job.{job['verdict']}"))
        if (job["ranks_expected"] or 0) > job["ranks_loaded"]:
            said.append(say(lang, "job.incomplete", loaded=job["ranks_loaded"], expected=job["ranks_expected"]))
    return [Statement("", " ".join(said))] if said else []
