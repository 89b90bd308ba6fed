"""Fills sources from CSV files. Every cell is read as text, and one that is not what its column holds is an error."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ascendql.capture.model import Workspace
from ascendql.capture.sources import KINDS, Source
from ascendql.capture.textfile import utf8_copy
from ascendql.engine.quoting import file_pattern, identifier, literal
from ascendql.engine.session import Connection, create_empty, scalar
from ascendql.engine.stage import Stage
from ascendql.errors import CaptureError

# Counters are told from a user's own columns by the vendor's style: aic_mac_time(us), total_cycles.
_COUNTER = re.compile(r"[a-z][a-z0-9]*_\w+(\(.*\))?")
_RETYPED_COUNTER = re.compile(r"(ai[cv]|aicore|cube|vec|mac|scalar|mte\d|fixpipe|icache) .*|total cycles|memory bound")
# No cell is NULL but those that a short row lacks, so that a blank row can be told from one that was cut off.
_OPTIONS = """all_varchar = true, header = true, quote = '"', escape = '"', comment = '', nullstr = chr(1),
    null_padding = true, parallel = false, hive_partitioning = false, sample_size = 2048"""
_SHORT_ROW = literal("a row has fewer cells than the header, so the file was cut off (truncated) or edited")
_RESAVED = "Use the file as the profiler wrote it, not one that a spreadsheet saved"


@dataclass
class CsvTable:
    """One source, from the slices of one table. After `load`, `counters` names the positions of its `rest`."""

    source: Source
    paths: Sequence[Path]
    workspace: Workspace
    counters: list[str] = field(default_factory=list)

    def load(self, cursor: Connection, stage: Stage) -> bool:
        create_empty(cursor, stage.name, stage.columns)
        for path in self.paths:
            with utf8_copy(path, self.workspace) as copy:
                self._insert(cursor, path, copy)
        return bool(scalar(cursor, f"UPDATE {stage.name} SET row_id = rowid + 1"))

    def _key(self, title: str) -> str:
        key = title.strip().lower()
        return key.replace(" ", "_") if self.source.rest and _RETYPED_COUNTER.fullmatch(key) else key

    def _insert(self, cursor: Connection, path: Path, copy: Path) -> None:
        source = self.source
        reader = f"read_csv({file_pattern(copy)}, {_OPTIONS})"
        titles = [row[0] for row in cursor.execute(f"DESCRIBE FROM {reader}").fetchall()]
        stored = {self._key(title): identifier(title) for title in titles}
        found = {name: title for name in source.kinds if (title := source.stored_name(name, stored))}
        if missing := [source.spellings.get(name, [name])[0] for name in source.required if name not in found]:
            raise CaptureError(
                f"{path} has no column {', '.join(missing)}. It is empty, not a "
                f"{source.files[0]}, or has lines above its header. Its first line is: {', '.join(titles)[:120]}"
            )
        values = {name: _value(stored[title], source.kinds[name], title) for name, title in found.items()}
        if source.rest:
            self.counters = self.counters or [
                title
                for title in stored
                if _COUNTER.fullmatch(title) and title not in (*found.values(), *source.ignored)
            ]
            cells = (f"try_cast({stored.get(title, 'NULL')} AS DOUBLE)" for title in self.counters)
            values[source.rest] = f"[{', '.join(cells)}]"
        for name in source.required:
            if source.kinds[name] == "clock":
                _require_decimals(cursor, reader, stored[found[name]], path)
        columns = ", ".join(values.get(name, "NULL") for name in source.stage.columns)
        is_filled = " OR ".join(f"trim({stored[title]}) <> ''" for title in found.values())
        last = identifier([title for title in titles if not re.fullmatch(r"column\d+", title)][-1])
        is_whole = f"CASE WHEN {last} IS NULL THEN error({_SHORT_ROW}) ELSE TRUE END"
        rows = f"SELECT {columns} FROM {reader} WHERE CASE WHEN {is_filled} THEN {is_whole} END"
        cursor.execute(f"INSERT INTO {source.stage.name} {rows}")


def _value(cell: str, kind: str, title: str) -> str:
    if kind == "text":
        return f"nullif(trim({cell}, ' '), '')"
    number = f"micros_as_ns({cell})" if kind == "clock" else f"try_cast({cell} AS {KINDS[kind]})"
    wanted = "a time in microseconds with all its digits" if kind == "clock" else "a number with a decimal point"
    before, after = literal(f"the column {title} holds "), literal(f", which is not {wanted}. {_RESAVED}")
    complaint = f"error({before} || left(trim({cell}), 40) || {after})"
    return f"coalesce({number}, CASE WHEN NOT is_blank_cell({cell}) THEN {complaint} END)"


def _require_decimals(cursor: Connection, reader: str, cell: str, path: Path) -> None:
    """A double keeps one decimal of today's microseconds at most. The vendor's own times end in a tab."""
    times = cursor.execute(f"SELECT {cell} FROM {reader} WHERE NOT is_blank_cell({cell}) LIMIT 100").fetchall()
    if times and all(re.fullmatch(r" *\d{15,}(\.\d?)? *", time) for (time,) in times):
        raise CaptureError(
            f"{path}: the timestamps in the column {cell}, such as {times[0][0]}, have lost their decimals, "
            f"and with them their precision. {_RESAVED}."
        )
