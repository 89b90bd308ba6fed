"""`ascendql path`."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Annotated, Any

import typer

from ascendql.cli.arguments import Format, FormatOption, Out
from ascendql.cli.printing import print_command, print_rows, print_table, print_text
from ascendql.units import as_percent, as_time, scaled

Stretches = Sequence[Mapping[str, Any]]


def path(
    out: Out,
    step: Annotated[
        int | None, typer.Option(min=-(2**62), max=2**62, help="Any step. Without it, a typical one.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many parts and stretches are listed.")] = 12,
    form: FormatOption = Format.table,
) -> None:
    """Show the critical path: the chain of work, across ranks, that the end of a step waited for.

    As CSV or JSON it prints every stretch, with the columns of the table critical_path.

    \b
    Example:
      ascendql path out --step 3
    """
    from ascendql.answers.path import critical_path

    rows = critical_path(out, step)
    if form is not Format.table:
        print_rows(list(rows[0]) if rows else [], (list(row.values()) for row in rows), form)
        return
    jobs: dict[str, dict[int, list[Mapping[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        jobs[row["job_id"]][row["step_id"]].append(row)
    for job_id, steps in jobs.items():
        if len(steps) > 1:
            print_text(f"Job {job_id}: the critical path of each replayed step, in ms")
            _print_steps(steps)
            print()
        typical = sorted(steps, key=lambda number: _length(steps[number]))[(len(steps) - 1) // 2]
        print_text(f"Job {job_id}, step {typical}: the critical path is {as_time(_length(steps[typical]))} long")
        _print_parts(steps[typical], limit)
        print("\nIts longest stretches")
        _print_longest(steps[typical], limit)
        print()
    if not rows:
        print("No work ends within a step, so there is no path.")
    print_text("Shorter work here gains only until another chain is longest. To predict the gain:")
    print_command(f"ascendql whatif {shlex.quote(str(out))} --kernels TRUE --scale 0.5", "  ")


def _length(stretches: Stretches) -> int:
    return sum(row["duration_ns"] for row in stretches)


def _place(row: Mapping[str, Any]) -> str:
    return f"device {row['device_id']}" if row["rank"] is None else f"rank {row['rank']}"


def _by(stretches: Stretches, *columns: str) -> Counter[tuple[str, ...]]:
    totals: Counter[tuple[str, ...]] = Counter()
    for row in stretches:
        totals[tuple(_place(row) if name == "place" else row[name] or "" for name in columns)] += row["duration_ns"]
    return totals


def _print_steps(steps: Mapping[int, Stretches]) -> None:
    kinds = [kind for kind, _ in _by([row for rows in steps.values() for row in rows], "kind").most_common()]
    lines = (
        [number, *(scaled(ns, 1e6, ",.3f") for ns in (_length(rows), *map(_by(rows, "kind").__getitem__, kinds)))]
        for number, rows in steps.items()
    )
    print_table(["step", "length", *(kind for (kind,) in kinds)], lines)


def _print_parts(stretches: Stretches, limit: int) -> None:
    def figures(ns: int) -> list[str]:
        return [scaled(ns, 1e6, ",.3f"), as_percent(ns / _length(stretches))]

    kinds = _by(stretches, "kind").most_common()
    print_table(["ms", "share", "kind"], ([*figures(ns), kind] for (kind,), ns in kinds))
    print("\nIts largest parts")
    parts = _by(stretches, "kind", "name", "place").most_common()
    lines = [[*figures(ns), *part] for part, ns in parts[:limit]]
    if rest := parts[limit:]:
        lines.append([*figures(sum(ns for _, ns in rest)), f"{len(rest)} more", "", ""])
    print_table(["ms", "share", "kind", "name", "on"], lines)


def _print_longest(stretches: Stretches, limit: int) -> None:
    offsets = accumulate((row["duration_ns"] for row in stretches), initial=0)
    longest = sorted(zip(offsets, stretches, strict=False), key=lambda pair: -pair[1]["duration_ns"])[:limit]
    lines = (
        [
            *(scaled(ns, 1e6, ",.3f") for ns in (row["duration_ns"], offset)),
            *("" if row[uid] is None else row[uid] for uid in ("task_uid", "op_uid")),
            *(row["kind"], row["name"] or "", _place(row)),
        ]
        for offset, row in longest
    )
    print_table(["ms", "at ms", "task_uid", "op_uid", "kind", "name", "on"], lines)
