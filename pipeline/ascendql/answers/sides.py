"""What is missing from one side of a comparison."""

from pathlib import Path
from typing import TYPE_CHECKING

from ascendql.engine.session import records
from ascendql.forwarding import forward
from ascendql.result.connection import open_views
from ascendql.result.manifest import read_manifest

if not TYPE_CHECKING:
    __getattr__ = forward(__name__, as_result="ascendql.analysis")  # Release 1.0 had it here.


def read_errors(out: Path) -> list[str]:
    """The captures, devices and databases that could not be read."""
    return [error for entry in read_manifest(out).captures for error in entry.errors]


def cut_off_traces(out: Path, rank: int | None = None) -> list[str]:
    """A message for each trace that was cut off. Its capture has lost an unknown part of its work."""
    with open_views(out, ["quality"]) as connection:
        found = records(connection, "SELECT DISTINCT rank, message FROM quality WHERE code = 'cut_off_trace'")
    return sorted(row["message"] for row in found if rank in (None, row["rank"]))


def is_read_in_part(out: Path, rank: int | None = None) -> bool:
    return bool(cut_off_traces(out, rank) or (rank is None and read_errors(out)))
