"""`ascendql compare`: analyse the sides that are captures, then compare the two results."""

from dataclasses import replace
from pathlib import Path

from ascendql.analysis import as_result
from ascendql.answers.compare import Comparison, compare_results
from ascendql.answers.sides import is_read_in_part
from ascendql.progress import Watcher


def compare(
    base: Path, new: Path, rank: int | None = None, step_marker: str | None = None, watcher: Watcher | None = None
) -> Comparison:
    """Each side is a result or a capture. Raises `AscendqlError` if one cannot be read."""
    with as_result(base, watcher, step_marker) as base_out, as_result(new, watcher, step_marker) as new_out:
        comparison = compare_results(base_out, new_out, rank)
        sides = (base, base_out), (new, new_out)
        partial = [f"{path} was read only in part." for path, out in sides if is_read_in_part(out, rank)]
    return replace(comparison, gaps=[*partial, *comparison.gaps])
