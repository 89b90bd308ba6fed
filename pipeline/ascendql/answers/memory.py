"""Where device memory goes."""

from dataclasses import dataclass
from pathlib import Path

from ascendql.engine.session import records
from ascendql.errors import AscendqlError
from ascendql.result.connection import open_views
from ascendql.result.stages import Row

_OPTION = "profile_memory=True in torch_npu.profiler"


@dataclass(frozen=True)
class Memory:
    """Rows of `memory_peaks` and `memory_holders`: device by device, the largest first."""

    peaks: list[Row]
    holders: list[Row]
    notes: list[str]


def peak_memory(out: Path, rank: int | None = None) -> Memory:
    """Raises `AscendqlError`, naming the profiler option to set, if memory was not collected."""
    devices = f"WHERE {'TRUE' if rank is None else f'rank = {rank:d}'} ORDER BY rank, capture_id, device_id"
    with open_views(out, ["devices", "memory_peaks", "memory_holders"]) as connection:
        if rank is not None and not records(connection, f"FROM devices {devices}"):
            raise AscendqlError(f'{out} has no rank {rank}. `ascendql query OUT "FROM devices"` lists the ranks.')
        peaks = records(
            connection, f"FROM memory_peaks {devices}, allocated_bytes DESC, reserved_bytes DESC, component"
        )
        holders = records(connection, f"FROM memory_holders {devices}, size_bytes DESC, operator")
    if not peaks:
        raise AscendqlError(f"{out}: device memory was not collected. Profile with {_OPTION}.")
    unnamed = f"no operator is known to hold memory at the peak. Allocations are collected with {_OPTION}."
    return Memory(peaks, holders, [] if any(row["operator"] for row in holders) else [unnamed])
