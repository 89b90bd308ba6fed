"""What is missing from one side of a comparison."""

from pathlib import Path
from typing import TYPE_CHECKING

from ascendql.answers.losses import severe_losses
from ascendql.forwarding import forward
from ascendql.result.connection import open_views
from ascendql.result.manifest import read_manifest

if not TYPE_CHECKING:
    __getattr__ = forward(__name__, as_result="ascendql.analysis")  # Release 1.0 had it here.


def read_errors(out: Path) -> list[str]:
    """The captures, devices and databases that could not be read."""
    return [error for entry in read_manifest(out).captures for error in entry.errors]


def read_losses(out: Path, rank: int | None = None) -> list[str]:
    """A message for each severe loss. One that names no rank may concern any."""
    with open_views(out, ["quality"]) as connection:
        return [loss.message for loss in severe_losses(connection) if rank is None or loss.rank in (None, rank)]


def cut_off_traces(out: Path, rank: int | None = None) -> list[str]:
    """A message for each trace that was cut off. Its capture has lost an unknown part of its work."""
    with open_views(out, ["quality"]) as connection:
        found = severe_losses(connection)
    return sorted({loss.message for loss in found if loss.code == "cut_off_trace" and rank in (None, loss.rank)})


def is_read_in_part(out: Path, rank: int | None = None) -> bool:
    return bool(read_losses(out, rank) or (rank is None and read_errors(out)))
