"""This run beside the benchmark, with the figures of `ascendql compare`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ascendql.answers.compare import Pair, compare_results
from ascendql.answers.summary import Device
from ascendql.emit.report.scope import MAX_DETAILED, Scope
from ascendql.emit.report.words import clip, in_each_language
from ascendql.result.stages import Row
from ascendql.wording import in_language

MAX_TYPES, MAX_SHAPES, MAX_WARNINGS = 60, 120, 8
# A change below this share of the step is not coloured, however sure it is.
NOTABLE_SHARE = 0.01
_FIGURES = ("base_ns", "new_ns", "change_ns", "status")


def compare_with(benchmark: Path, name: str, out: Path, devices: Sequence[Device], scope: Scope) -> dict[str, Any]:
    """`pairs` begins with the device whose step changed for the worst."""
    comparison = compare_results(benchmark, out, _most_changed_rank(devices) if len(devices) > MAX_DETAILED else None)
    pairs = [
        _pair(pair, scope.numbers[key])
        for pair in comparison.pairs
        if (key := (pair.new.capture_id, pair.new.device_id)) in scope.numbers
    ]
    pairs.sort(key=lambda pair: (-(pair["step"]["change_share"] or 0), pair["device"]))
    warnings = [*comparison.warnings, *comparison.gaps][:MAX_WARNINGS]
    return {
        "name": clip(name),
        "pairs": pairs[:MAX_DETAILED],
        "warnings": [in_each_language(partial(_sentence, warning)) for warning in warnings],
    }


def _most_changed_rank(devices: Sequence[Device]) -> int | None:
    """Comparing reads all kernels of both sides, so of a large job only one rank is compared."""
    changes = [
        (abs(device.figures["computing_ns"] - device.benchmark["computing_ns"]), device.figures["rank"])
        for device in devices
        if device.benchmark and None not in (device.figures["computing_ns"], device.benchmark["computing_ns"])
    ]
    return max(changes, key=lambda change: change[0])[1] if changes else None


def _pair(pair: Pair, device: int) -> dict[str, Any]:
    change = partial(_change, step_ns=pair.figure("step")["base_ns"] or 0)
    kinds = [row for row in pair.changes["type"] or pair.changes["name"] if row["change_ns"]]
    return {
        "device": device,
        "base_steps": pair.base_steps,
        "new_steps": pair.new_steps,
        "has_like_steps": pair.has_like_steps,
        "step": change(pair.figure("step")),
        "figures": [change(row) for row in pair.changes["figure"] if row["status"] != "unknown"],
        "types": [change(row) for row in kinds[:MAX_TYPES]],
        "all_types": len(kinds),
        "shapes": [change(row) for row in pair.changes["shape"][:MAX_SHAPES]],
    }


def _change(row: Row, step_ns: int) -> dict[str, Any]:
    is_real = row["status"] not in ("noise", "unknown") and abs(row["change_ns"]) > NOTABLE_SHARE * step_ns
    return {column: row[column] for column in _FIGURES} | {
        "name": clip(row["op_type"] or row["name"] or ""),
        "core_type": row["core_type"] and clip(row["core_type"]),
        "input_shapes": row["input_shapes"] and clip(row["input_shapes"]),
        "change_share": None if row["change_percent"] is None else row["change_percent"] / 100,
        "tone": "slight" if not is_real else "worse" if row["change_ns"] > 0 else "better",
    }


def _sentence(warning: str, lang: str) -> str:
    text = in_language(lang, warning)
    return text[:1].upper() + text[1:]
