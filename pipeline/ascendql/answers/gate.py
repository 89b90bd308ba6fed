"""Judges a comparison for CI. What cannot be judged does not pass."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ascendql.answers.compare import METRICS, Comparison, Pair
from ascendql.errors import AscendqlError

PASSED, FAILED, INCONCLUSIVE = "passed", "failed", "inconclusive"


@dataclass(frozen=True)
class Verdict:
    status: str
    reason: str


def parse_percent(text: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) *%?", text.strip())
    if not match:
        raise AscendqlError(f"--fail-over takes a percentage such as 5%, not {text!r}.")
    return float(match[1])


def parse_metrics(given: str | Iterable[str]) -> list[str]:
    """Each text is a metric, a list of metrics with commas, or `both`."""
    names = [name.strip() for text in ([given] if isinstance(given, str) else given) for name in text.split(",")]
    if unknown := [name for name in names if name not in (*METRICS, "both")]:
        raise AscendqlError(f"--metric takes {', '.join(METRICS)} or both; {unknown[0]!r} is none of them.")
    return [metric for metric in METRICS if metric in names or "both" in names]


def judge(comparison: Comparison, metric: str | Iterable[str], percent: float) -> Verdict:
    """For each metric the worst pair decides, since one slow rank holds up a whole job."""
    metrics = parse_metrics(metric)
    verdicts = [
        min((_judge_figure(pair, name, percent) for pair in worst_first(comparison, name)), key=_severity)
        for name in (metrics if comparison.pairs else [])
    ]
    verdicts += [Verdict(INCONCLUSIVE, gap) for gap in comparison.gaps[:1]]
    verdicts.sort(key=_severity)
    verdict = replace(verdicts[0], reason=" ".join(dict.fromkeys(verdict.reason for verdict in verdicts)))
    return verdict if "step" in metrics else _with_unjudged_step(verdict, worst_first(comparison, "step"), percent)


def judge_pair(pair: Pair, metric: str | Iterable[str], percent: float) -> Verdict:
    return judge(Comparison([pair], [], []), metric, percent)


def worst_first(comparison: Comparison, metric: str) -> list[Pair]:
    return sorted(comparison.pairs, key=lambda pair: -(pair.figure(metric)["change_percent"] or 0))


def _judge_figure(pair: Pair, metric: str, percent: float) -> Verdict:
    figure = pair.figure(metric)
    change = figure["change_percent"]
    if change is None or not figure["new_ns"]:
        return Verdict(INCONCLUSIVE, f"{pair} has no {metric} time on one side.")
    if not pair.has_like_steps:
        return Verdict(INCONCLUSIVE, f"{pair}: one side marks no steps, so the times per step cannot be compared.")
    reason = f"{metric} time per step of {pair} changed by {change:+.2f}%; the limit is +{percent:g}%."
    if change <= percent:
        return Verdict(PASSED, reason)
    if figure["status"] == "noise":
        return Verdict(INCONCLUSIVE, f"{reason} The steps vary so much that this may be noise: profile more steps.")
    return Verdict(FAILED, reason)


def _with_unjudged_step(verdict: Verdict, worst_steps: Sequence[Pair], percent: float) -> Verdict:
    """Add a sentence if a step grew by more than the limit."""
    pair = next((pair for pair in worst_steps if pair.has_like_steps), None)
    if pair is None or (change := pair.figure("step")["change_percent"] or 0) <= percent:
        return verdict
    noise = ", which may be noise," if pair.figure("step")["status"] == "noise" else ""
    note = f"The step of {pair} grew by {change:.2f}%{noise} and was not judged: --metric both judges it too."
    return replace(verdict, reason=f"{verdict.reason} {note}")


def _severity(verdict: Verdict) -> int:
    return (FAILED, INCONCLUSIVE, PASSED).index(verdict.status)
