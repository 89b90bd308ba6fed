"""Tells a result folder from any other. Both the search for captures and the code that opens results need this."""

import json
import os
from pathlib import Path
from typing import Any

MANIFEST = "manifest.json"
TOOL = "ascendql"
# The public tables of the first release. Any other name may be that of a user's stage which is older than ours.
_FIRST_TABLES = """aicpu aicpu_scheduled allocations api_calls captures check_status comm_groups comm_lanes comm_links
comm_matrix comm_ops comm_tasks comm_traffic comm_waits data_queue devices findings frequencies group_members
host_tasks idle_gaps iterations jobs kernel_counters kernel_stats kernels launches memory_holders memory_peaks
memory_samples overall overlap quality ranges rank_steps settings step_overall steps stragglers tasks"""
FIRST_TABLES = frozenset(_FIRST_TABLES.split())


def is_result(folder: Path) -> bool:
    """A result with a damaged manifest is still a result, so that its csv/ is not taken for captures."""
    has_parts = os.path.isfile(folder / "catalog.sql") and os.path.isdir(folder / "parquet" / "captures")
    return has_parts or manifest_content(folder) is not None


def manifest_content(folder: Path) -> dict[str, Any] | None:
    """None if the folder has no readable manifest that ascendql wrote."""
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    return content if isinstance(content, dict) and content.get("tool") == TOOL else None
