"""Tells a result folder from any other. Both the search for captures and the code that opens results need this."""

import json
import os
from pathlib import Path
from typing import Any

MANIFEST = "manifest.json"
TOOL = "ascendql"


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
