"""The declarations of source tables: `sources.toml` in each folder of `sql/inputs`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ascendql.capture.raw.layouts import RecordLayout, parse_layout
from ascendql.engine.stage import Stage, source
from ascendql.keeping import read_toml

# A clock is a time that may have a fraction, or be too large for a DOUBLE. It arrives as `name` and `name_frac`.
KINDS = {"integer": "BIGINT", "real": "DOUBLE", "text": "VARCHAR", "boolean": "BOOLEAN", "clock": "BIGINT"}


@dataclass(frozen=True)
class Source:
    """How one source is read from a capture. One without `files` or `layout` is filled by Python from metadata."""

    stage: Stage
    group: str
    kinds: Mapping[str, str]
    files: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    spellings: Mapping[str, list[str]] = field(default_factory=dict)
    # The name of a DOUBLE[] column that takes all columns which are neither declared nor in `ignored`.
    rest: str | None = None
    ignored: tuple[str, ...] = ()
    only_if: str | None = None
    instead_of: str | None = None
    layout: RecordLayout | None = None
    identity: tuple[str, ...] = ()
    runs_by: str | None = None
    amounts: tuple[str, ...] = ()
    opaque: tuple[str, ...] = ()

    def stored_name(self, column: str, stored: Mapping[str, object]) -> str | None:
        """The first spelling of a column that is among `stored`, whose keys are in lower case."""
        return next((name.lower() for name in self.spellings.get(column, [column]) if name.lower() in stored), None)


@cache
def read_sources(sql: Path) -> dict[str, Source]:
    return {
        name: _source(name, path, declared)
        for path in sorted(sql.glob("inputs/*/sources.toml"))
        for name, declared in read_toml(path).items()
    }


def _source(name: str, path: Path, declared: dict[str, Any]) -> Source:
    def words(key: str) -> tuple[str, ...]:
        return tuple(declared.get(key, "").split())

    kinds = {column: kind for kind in KINDS for column in words(kind)}
    columns = {"row_id": "BIGINT"} if words("files") else {}
    if any(file.startswith("device/") for file in words("files")):
        columns["device_id"] = "BIGINT"
    for column, kind in kinds.items():
        columns[column] = KINDS[kind]
        if kind == "clock":
            columns[f"{column}_frac"] = "DOUBLE"
    layout = parse_layout(declared) if "stream" in declared else None
    columns |= layout.columns if layout else declared.get("columns", {})
    if rest := declared.get("rest"):
        columns[rest] = "DOUBLE[]"
    return Source(
        stage=source(name, "inputs", path, declared["about"], columns),
        group=path.parent.name,
        kinds=kinds,
        files=words("files"),
        tables=words("tables"),
        required=words("required"),
        spellings=declared.get("spellings", {}),
        rest=rest,
        ignored=words("ignored"),
        only_if=declared.get("only_if"),
        instead_of=declared.get("instead_of"),
        layout=layout,
        identity=words("identity"),
        runs_by=declared.get("runs_by"),
        amounts=words("amounts"),
        opaque=words("opaque"),
    )
