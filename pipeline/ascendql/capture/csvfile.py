"""Fills sources from CSV files. A cell that should be a number and is not becomes NULL, and is counted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ascendql.capture.csvlayout import CsvLayout, find_layout
from ascendql.capture.model import Workspace
from ascendql.capture.sources import Source
from ascendql.capture.textfile import utf8_copy
from ascendql.engine.quoting import file_pattern, literal
from ascendql.engine.session import Connection, create_empty, scalar
from ascendql.engine.stage import Stage

# Counters are told from a user's own columns by the vendor's style: aic_mac_time(us), total_cycles.
_COUNTER = re.compile(r"[a-z][a-z0-9]*_\w+(\(.*\))?")
_RETYPED_COUNTER = re.compile(r"(ai[cv]|aicore|cube|vec|mac|scalar|mte\d|fixpipe|icache) .*|total cycles|memory bound")
# No cell is NULL but those that a short row lacks, so that a blank row can be told from one that was cut off.
_OPTIONS = """auto_detect = false, header = true, quote = '"', escape = '"', nullstr = chr(1), null_padding = true,
    parallel = false, hive_partitioning = false"""
_SHORT_ROW = literal("a row has fewer cells than the header, so the file was cut off (truncated) or edited")
_AS_WRITTEN = "Use the file as the profiler wrote it"


@dataclass
class CsvTable:
    """One source, from the slices of one table. After `load`, `counters` names the positions of its `rest`."""

    source: Source
    paths: Sequence[Path]
    workspace: Workspace
    counters: list[str] = field(default_factory=list)

    def load(self, cursor: Connection, stage: Stage) -> bool:
        create_empty(cursor, stage.name, {**stage.columns, "fault": "VARCHAR"})
        for path in self.paths:
            with utf8_copy(path, self.workspace) as copy:
                self._insert(cursor, path, copy, find_layout(path, copy, self.source))
        faults = f"SELECT count(fault), arg_min(fault, rowid) FROM {stage.name}"
        ((count, example),) = cursor.execute(faults).fetchall()
        message = f"{self.paths[0]} has rows with a cell that is not a number, which was read as NULL: {example}."
        self.workspace.notes.add("values_not_numeric", message, count)
        cursor.execute(f"ALTER TABLE {stage.name} DROP COLUMN fault")
        return bool(scalar(cursor, f"UPDATE {stage.name} SET row_id = rowid + 1"))

    def _insert(self, cursor: Connection, path: Path, copy: Path, layout: CsvLayout) -> None:
        """The cell at position N is cN, and its number is vN."""
        source, counters = self.source, self._counter_places(layout)
        values = {name: f"nullif(trim(c{at}, ' '), '')" for name, at in layout.columns.items()}
        # A spreadsheet takes times with a tab for text, so they may keep their point where other numbers get a comma.
        has_commas = layout.has_decimal_commas(*(name for name, kind in source.kinds.items() if kind == "real"))
        numbers = {at: _number(at, layout, has_commas) for at in counters if at is not None}
        checked = set(numbers)
        for name, at in layout.columns.items():
            if (kind := source.kinds[name]) == "clock":
                numbers[at] = self._time(name, path, layout)
                checked |= set() if numbers[at] == "NULL" else {at}
            elif kind != "text":
                numbers[at] = _number(at, layout, has_commas, "BIGINT" if kind == "integer" else "DOUBLE")
                checked.add(at)
            values[name] = f"v{at}" if at in numbers else values[name]
        if source.rest:
            values[source.rest] = f"[{', '.join('NULL' if at is None else f'v{at}' for at in counters)}]"
        faults = " ".join(
            f"WHEN v{at} IS NULL AND NOT is_blank_cell(c{at}) "
            f"THEN {literal(f'{layout.titles[at]} holds ')} || left(trim(c{at}), 40)"
            for at in sorted(checked)
        )
        cells = ", ".join(f"c{at}: 'VARCHAR'" for at in range(len(layout.titles)))
        cursor.execute(
            f"""INSERT INTO {source.stage.name}
            SELECT {", ".join(values.get(name, "NULL") for name in source.stage.columns)}, CASE {faults} END FROM (
                SELECT *, {", ".join(f"{number} AS v{at}" for at, number in numbers.items())}
                FROM read_csv({file_pattern(copy)}, {_OPTIONS}, skip = {layout.header_line},
                    delim = {literal(layout.separator)}, columns = {{{cells}}})
                WHERE {_is_record(layout, source)})"""
        )

    def _counter_places(self, layout: CsvLayout) -> list[int | None]:
        """Where each counter is in this slice of the table. The first slice decides which there are."""
        places = {}
        for at, title in enumerate(layout.titles if self.source.rest else []):
            key = title.lower().replace(" ", "_") if _RETYPED_COUNTER.fullmatch(title.lower()) else title.lower()
            if _COUNTER.fullmatch(key) and key not in self.source.ignored and at not in layout.columns.values():
                # Only the counters of MemoryAccess have capitals: aic_GM_to_L1_datas(KB).
                places[title if re.fullmatch(r"\w+_datas\(KB\)", title) else key] = at
        self.counters = self.counters or list(places)
        return [places.get(title) for title in self.counters]

    def _time(self, name: str, path: Path, layout: CsvLayout) -> str:
        """The SQL of a column of instants, in ns."""
        at, has_commas = layout.columns[name], layout.has_decimal_commas(name)
        title, times = layout.titles[at], [time for time in layout.cells(name) if time.strip("0.,")]

        def all_are(pattern: str) -> bool:
            return bool(times) and all(re.fullmatch(pattern, time) for time in times)

        def note(code: str, outcome: str, severity: str) -> None:
            if name in self.source.required:
                message = f"{path}: the times in the column {title}, such as {times[0]}, {outcome}."
                self.workspace.notes.add(code if self.source.rest else f"memory_{code}", message, severity=severity)

        # A spreadsheet keeps 15 digits, which is 10 us: longer than many kernels.
        if all_are(r"\d([.,]\d{0,14})?[eE]\+?15|\d{15}0"):
            note("times_lost", f"have lost their last digits and were not used. {_AS_WRITTEN}", "warning")
            return "NULL"
        if "(" not in title and all_are(r"\d+") and _are_nanoseconds(times, layout.cells("duration_us")):
            note("times_without_unit", "have no unit. They are too far apart for us, and were read as ns", "info")
            return f"try_cast(c{at} AS BIGINT)"
        if all_are(r"\d{16}([.,](\d0*|[27]50*))?") and not all_are(r"\d+[.,]\d{3}") and self.source.rest:
            note("times_rounded", f"were rounded, and are good to {1 if all_are(r'[0-9]+') else 0.25} µs", "info")
        cell = _with_decimal_point(at, has_commas)
        return f"coalesce(micros_as_ns({cell}), typed_time({cell}))"


def _with_decimal_point(at: int, has_commas: bool) -> str:
    return f"translate(c{at}, ',.', '.,')" if has_commas else f"c{at}"


def _number(at: int, layout: CsvLayout, has_commas: bool, kind: str = "DOUBLE") -> str:
    cell = _with_decimal_point(at, has_commas)
    # 65.8% is 65.8 in a column of percent, and 0.658 in any other.
    typed = f"typed_number({cell}, {1 if '%' in layout.titles[at] else 100})"
    is_unknown = f"c{at} = 'N/A'"
    if at == layout.columns.get("duration_us"):
        # Among durations with a decimal point, 55,161 may be 55 us or 55 ms.
        is_unknown += f" OR regexp_full_match({cell}, ' *[0-9]+,[0-9]+ *')"
    return f"coalesce(try_cast({cell} AS {kind}), if({is_unknown}, NULL, try_cast({typed} AS {kind})))"


def _are_nanoseconds(starts: list[str], durations: list[str]) -> bool:
    """A title without a unit may stand above ns. Read as us, the kernels then fill a thousandth of the time."""
    first, last = min(map(int, starts)), max(map(int, starts))
    busy_us = sum(float(duration) for duration in durations if re.fullmatch(r"\d+\.?\d*", duration))
    return last > 10**17 or last - first > 300 * busy_us


def _is_record(layout: CsvLayout, source: Source) -> str:
    """Totals are not records, nor are rows without a digit, such as units or blanks. A short row is an error."""
    names = [layout.columns[name] for name in source.required if source.kinds[name] == "text"]
    is_total = " OR ".join(f"is_total_word(c{at})" for at in sorted({0, *names}))
    is_filled = " OR ".join(f"regexp_matches(c{at}, '[0-9]')" for at in layout.columns.values())
    last = max(at for at, title in enumerate(layout.titles) if title)
    return f"CASE WHEN {is_total} THEN FALSE WHEN {is_filled} THEN if(c{last} IS NULL, error({_SHORT_ROW}), TRUE) END"
