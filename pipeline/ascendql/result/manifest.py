"""`manifest.json`: what a result holds and how it was made."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from ascendql.engine.names import USERS, stored_name
from ascendql.errors import ResultError
from ascendql.result_marks import FIRST_TABLES, TOOL, manifest_content
from ascendql.result_marks import MANIFEST as MANIFEST
from ascendql.result_marks import is_result as is_result

FORMAT_VERSION = 1


@dataclass
class CaptureEntry:
    """`status` is ok, partial (a device or database failed) or failed. `fingerprint` covers all its inputs."""

    capture_id: str
    path: str
    input_kind: str
    fingerprint: str
    status: str = "ok"
    errors: list[str] = field(default_factory=list)
    row_counts: dict[str, int] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    reused: bool = False


@dataclass
class Manifest:
    """`files` lists what belongs to no single capture.

    `tables` gives each table's description and columns, by the name of its stage. In the file they stand under the
    names that the result gives them.
    """

    tool_version: str
    fingerprint: str
    options: dict[str, Any]
    stage_versions: dict[str, int]
    tables: dict[str, Any]
    captures: list[CaptureEntry]
    files: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)

    def all_files(self) -> list[str]:
        return [*self.files, *(file for entry in self.captures for file in entry.files)]


def write_manifest(out: Path, manifest: Manifest) -> None:
    captures = [vars(entry) for entry in manifest.captures]
    tables = {stored_name(name, manifest.tables): table | {"stage": name} for name, table in manifest.tables.items()}
    content = {"tool": TOOL, "format_version": FORMAT_VERSION, **vars(manifest), "captures": captures, "tables": tables}
    (out / MANIFEST).write_text(json.dumps(content, indent=1, default=str) + "\n", encoding="utf-8")


def read_manifest(out: Path) -> Manifest:
    content = manifest_content(out)
    if content is None and is_result(out):
        raise ResultError(f"{out / MANIFEST} is missing or damaged. Remove {out} and analyse again.")
    if content is None:
        raise ResultError(
            f"{out} is not an ascendql result: it has no {MANIFEST} of ours. `ascendql analyze` makes one."
        )
    try:
        if content["format_version"] > FORMAT_VERSION:
            raise ResultError(
                f"{out} has format_version {content['format_version']}; this ascendql reads up to {FORMAT_VERSION}. "
                "It was written by a newer release: upgrade ascendql."
            )
        captures = [CaptureEntry(**_known(CaptureEntry, entry)) for entry in content["captures"]]
        return Manifest(**_known(Manifest, content | {"captures": captures, "tables": _tables_by_stage(content)}))
    except (KeyError, TypeError, AttributeError) as error:
        raise ResultError(f"{out / MANIFEST} is damaged ({error}). Remove {out} and analyse again.") from None


def _tables_by_stage(content: dict[str, Any]) -> dict[str, Any]:
    """The first release did not record the stage. A table that it did not make itself was a user's."""
    is_first = content["stage_versions"].get("overall") == 1
    return {
        table.get("stage", USERS + name if is_first and name not in FIRST_TABLES else name): table
        for name, table in content["tables"].items()
    }


def _known(kind: type, values: dict[str, Any]) -> dict[str, Any]:
    """The values that `kind` has fields for. Later releases may add other keys without a new format."""
    types = {name: get_origin(hint) or hint for name, hint in get_type_hints(kind).items() if name in values}
    if wrong := [name for name, expected in types.items() if not isinstance(values[name], expected)]:
        raise TypeError(f"{wrong[0]} has the wrong type")
    return {name: values[name] for name in types}
