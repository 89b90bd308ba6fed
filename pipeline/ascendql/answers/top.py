"""Where device time goes, and what limits each group of kernels."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ascendql.answers.selection import Selection as Selection
from ascendql.engine.session import scalar
from ascendql.errors import AscendqlError
from ascendql.loaders import rows_loader
from ascendql.options import require_choice
from ascendql.result.connection import open_views
from ascendql.result.stages import Row, fetch_rows, recorded_loaders

KEYS = {
    "type": ("op_type", "core_type"),
    "shape": ("op_type", "core_type", "input_shapes"),
    "name": ("name",),
    "operator": ("operator",),
    "module": ("module",),
}
FIGURES = (
    "count",
    "total_ns",
    "share",
    "min_ns",
    "median_ns",
    "p95_ns",
    "max_ns",
    "bound_pipe",
    "bound_ratio",
    "tflops",
    "peak_share",
    "gbps",
    "per_step_ns",
)

_TABLES = ("kernels", "launches")
LEVEL_1 = "profiler_level=ProfilerLevel.Level1 in torch_npu.profiler, or msprof --task-time=l1"
PIPES = (
    "aic_metrics=AiCMetrics.PipeUtilization at Level1 in torch_npu.profiler, or msprof --aic-metrics=PipeUtilization"
)
_NOT_COLLECTED = {
    "type": f"operator types and shapes were not collected. They need profiling level 1: {LEVEL_1}.",
    "shape": f"input shapes were not collected. They need profiling level 1: {LEVEL_1}.",
    "name": f"kernel names were not collected. Profile with {LEVEL_1}.",
    "operator": "the framework's operators were not collected. "
    "Profile with torch_npu.profiler, and ProfilerActivity.CPU among its activities.",
    "module": "modules and call stacks were not collected. "
    "Profile with torch_npu.profiler, with_stack=True and with_modules=True.",
}


@dataclass(frozen=True)
class Top:
    """`rows` has every group, the longest first, with the columns `KEYS[by]` and `FIGURES`."""

    by: str
    rows: list[Row]
    notes: list[str]


def top_kernels(out: Path, by: str | None = None, selection: Selection | None = None) -> Top:
    """The kernels of the result in `out`, all selected devices together.

    Without `by` they are grouped by type, or by name where types were not collected.
    Raises `AscendqlError`, naming the profiler option to set, if there is nothing to group by.
    """
    require_choice("--by", by or "type", tuple(KEYS))
    open_views(out, _TABLES).close()
    selection = selection or Selection()
    grouping, notes = by or "type", []
    rows = _groups(out, grouping, selection)
    if not rows:
        raise AscendqlError(why_no_kernels(out, selection))
    if by is None and not _is_collected(grouping, rows):
        notes.append(f"{_NOT_COLLECTED[grouping]} Kernels are grouped by name instead.")
        grouping, rows = "name", _groups(out, "name", selection)
    if not _is_collected(grouping, rows):
        raise AscendqlError(f"{out}: {_NOT_COLLECTED[grouping]}")
    if not any(row["bound_pipe"] for row in rows):
        notes.append(_why_no_pipes(out))
    return Top(grouping, rows, notes)


def _groups(out: Path, by: str, selection: Selection) -> list[Row]:
    keys = ", ".join(KEYS[by])
    loaders = recorded_loaders(out, _TABLES)
    loaders["top_choices"] = rows_loader([asdict(selection) | {"group_by": by}])
    query = f"SELECT {keys}, {', '.join(FIGURES)} FROM top_kernels ORDER BY total_ns DESC, {keys}"
    return fetch_rows(loaders, {"top_kernels": query})["top_kernels"]


def _is_collected(by: str, rows: list[Row]) -> bool:
    key = "input_shapes" if by == "shape" else KEYS[by][0]
    return any(row[key] is not None for row in rows)


def why_no_kernels(out: Path, selection: Selection) -> str:
    chosen = selection.given()
    with open_views(out, ["kernels"]) as connection:
        if not chosen or not scalar(connection, "SELECT count(*) FROM kernels WHERE NOT is_warmup"):
            return (
                f"{out} holds no kernels; its table quality says why. To collect them, profile with "
                "ProfilerActivity.NPU among the activities of torch_npu.profiler, or msprof --task-time=l1."
            )
        known = {c: scalar(connection, f"SELECT list(DISTINCT {c} ORDER BY {c}) FROM kernels") for c in chosen}
    return f"{out} has no kernel with {selection}." + "".join(
        f" Its kernels have {column} {_some(values)}." for column, values in known.items()
    )


def _some(values: list[object]) -> str:
    known = [str(value) for value in values if value is not None] or ["unknown"]
    return ", ".join(known if len(known) <= 10 else [*known[:5], "...", known[-1]])


def _why_no_pipes(out: Path) -> str:
    with open_views(out, ["quality"]) as connection:
        if scalar(connection, "SELECT count(*) FROM quality WHERE code = 'impossible_counters'"):
            return "no limiting pipe is given, because the hardware counters are impossible. See the table quality."
    return f"the limiting pipe needs hardware counters that were not collected. Profile with {PIPES}."
