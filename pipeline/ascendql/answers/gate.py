"""Judges a comparison for CI: what cannot be judged does not pass."""

import re
from dataclasses import dataclass

from ascendql.answers.compare import Comparison, Pair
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


def judge_pair(pair: Pair, metric: str, percent: float) -> Verdict:
    change = pair.figure(metric)["change_percent"]
    if change is None or not pair.figure(metric)["new_ns"]:
        return Verdict(INCONCLUSIVE, f"{pair} has no {metric} time on one side.")
    if not pair.has_like_steps:
        return Verdict(INCONCLUSIVE, f"{pair}: one side marks no steps, so all of it stands against a single step.")
    reason = f"{metric} time per step of {pair} changed by {change:+.2f}%; the limit is +{percent:g}%."
    return Verdict(FAILED if change > percent else PASSED, reason)


def judge(comparison: Comparison, metric: str, percent: float) -> Verdict:
    """The verdict of the worst pair, since one slow rank holds up a whole job."""
    verdicts = [judge_pair(pair, metric, percent) for pair in worst_first(comparison, metric)]
    verdicts += [Verdict(INCONCLUSIVE, gap) for gap in comparison.gaps]
    return min(verdicts, key=lambda verdict: (FAILED, INCONCLUSIVE, PASSED).index(verdict.status))


def worst_first(comparison: Comparison, metric: str) -> list[Pair]:
    return sorted(comparison.pairs, key=lambda pair: -(pair.figure(metric)["change_percent"] or 0))
