"""`ascendql compare`: analyse the sides that are captures, then compare the two results."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from ascendql.analysis import as_result
from ascendql.answers.compare import Comparison, compare_results
from ascendql.answers.sides import is_read_in_part
from ascendql.progress import Watcher


def compare(
    base: Path,
    new: Path,
    rank: int | None = None,
    step_marker: str | None = None,
    watcher: Watcher | None = None,
    base_rank: int | None = None,
) -> Comparison:
    """Each side is a result or a capture. Raises `AscendqlError` if one cannot be read."""
    with ExitStack() as stack:
        outs = {path: stack.enter_context(as_result(path, watcher, step_marker)) for path in dict.fromkeys((base, new))}
        comparison = compare_results(outs[base], outs[new], rank, base_rank)
        sides = (base, rank if base_rank is None else base_rank), (new, rank)
        damaged = dict.fromkeys(path for path, its_rank in sides if is_read_in_part(outs[path], its_rank))
    partial = [f"{path} was read only in part." for path in damaged]
    return replace(comparison, gaps=[*partial, *comparison.gaps])
