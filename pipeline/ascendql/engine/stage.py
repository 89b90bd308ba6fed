"""What a stage is, and its header."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import TypeAlias

from ascendql.errors import StageError

# When a query can have rows: always, never, if a table has some, or if "all" or "any" of the terms that follow hold.
RowsNeed: TypeAlias = bool | str | list["RowsNeed"]

_FIELD = re.compile(r"(version|grain|into|scope|inline|replaces|files):\s*(.*)")
_CHOICES = {"scope": ("public", "private"), "inline": ("true", "false"), "files": ("one", "per capture")}
_NAME = re.compile(r"[a-z_][a-z0-9_]*")


@dataclass(frozen=True)
class Folder:
    """A tree of stage files. Phase 0 runs once per unit of work; each later one runs once over the results so far."""

    layer: str
    path: Path
    public: bool = True
    phase: int = 0
    # For `into`: the table that a stage of this folder names, and the one that takes its rows instead.
    redirects: Mapping[str, str] = field(default_factory=dict)
    # If given, a stage of this folder may have the name of a stage of an earlier folder, except for these names.
    reserved: Container[str] | None = None


@dataclass(frozen=True)
class Header:
    description: str
    version: int
    grain: tuple[str, ...]
    into: str | None
    private: bool
    inline: bool
    # The table of an earlier phase whose rows give way to this stage's, and the columns on which they match.
    replaces: str | None = None
    replaces_by: tuple[str, ...] = ()
    per_capture_files: bool = False


@dataclass(frozen=True)
class Stage:
    """A table of the graph, made by `sql` or by the Python in `code`, whose arguments come from `queries`.

    One with neither is a source. Its rows come from a loader, or else are its `default_rows`.
    """

    name: str
    layer: str
    path: Path
    header: Header
    sql: str = ""
    public: bool = False
    phase: int = 0
    # It is written for one unit but reads a later phase's table, so it runs after that phase, once for each unit.
    is_late: bool = False
    reads: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()
    rows_need: RowsNeed = False
    fingerprint: str = ""
    parts: tuple[str, ...] = ()
    stamps: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    code: str = ""
    queries: dict[str, str] = field(default_factory=dict)
    default_rows: tuple[Mapping[str, object], ...] = ()

    @property
    def is_source(self) -> bool:
        return not (self.sql or self.code)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The tables that this stage reads, and the stages that add their rows to it with `into`."""
        return self.reads + self.parts


def source(
    name: str,
    layer: str,
    path: Path,
    description: str,
    columns: dict[str, str],
    rows: Iterable[Mapping[str, object]] = (),
) -> Stage:
    header = Header(description, version=1, grain=(), into=None, private=True, inline=False)
    held = tuple(rows)
    return Stage(name, layer, path, header, fingerprint=repr((columns, held)), columns=columns, default_rows=held)


def stage_name(path: Path) -> str:
    if not _NAME.fullmatch(path.stem):
        raise StageError(f"{path}: a stage is named after its table: use lower-case letters, digits and underscores.")
    return path.stem


def read_header(path: Path, text: str) -> Header:
    """Read the comment lines at the top of a SQL stage."""
    comments = takewhile(lambda line: line.startswith("--"), text.lstrip().splitlines())
    return header_from_lines(path, (line.removeprefix("--") for line in comments), "-- ")


def header_from_lines(path: Path, lines: Iterable[str], prefix: str = "") -> Header:
    fields: dict[str, str] = {}
    description: list[str] = []
    for content in map(str.strip, lines):
        if match := _FIELD.fullmatch(content):
            fields[match[1]] = match[2].strip()
        elif content and not fields:
            description.append(content)
    if not fields.get("version", "").isdecimal() or not fields.get("grain"):
        raise StageError(
            f"{path}: the header is incomplete. Start the file with what a row is, "
            f"then '{prefix}version: 1' and '{prefix}grain: <the columns that make a row unique, or none>'."
        )
    for name, allowed in _CHOICES.items():
        if fields.get(name, allowed[0]) not in allowed:
            raise StageError(f"{path}: '{name}' is {' or '.join(allowed)}, not {fields[name]!r}.")
    replaces, _, key = fields.get("replaces", "").partition(" by ")
    return Header(
        description=" ".join(description),
        version=int(fields["version"]),
        grain=() if fields["grain"] == "none" else _names(fields["grain"]),
        into=fields.get("into"),
        private=fields.get("scope") == "private" or "into" in fields or "replaces" in fields,
        inline=fields.get("inline") == "true",
        replaces=replaces or None,
        replaces_by=_names(key),
        per_capture_files=fields.get("files") == "per capture",
    )


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.replace(",", " ").split())


def can_have_rows(need: RowsNeed, filled: Container[str]) -> bool:
    if isinstance(need, bool):
        return need
    if isinstance(need, str):
        return need in filled
    combine = all if need[0] == "all" else any
    return combine(can_have_rows(term, filled) for term in need[1:])
