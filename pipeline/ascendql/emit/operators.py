"""`op_summary.csv` and the framework's `kernel_details.csv`: the same rows, in columns that vary with the capture."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ascendql.emit.target import Target
from ascendql.emit.text_files import write_lines
from ascendql.engine.quoting import identifier, literal
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection, records


def operator_sinks(target: Target) -> list[Sink]:
    def write(kind: str, cursor: Connection) -> None:
        if columns := records(cursor, f"FROM operator_columns WHERE kind = {literal(kind)} ORDER BY place"):
            path = target.file("csv", target.capture_id, f"{kind}.csv")
            # DuckDB's CSV writer takes twice as long over this many columns.
            line = ", ',', ".join(map(_cell, columns))
            header = ",".join(column["title"] for column in columns)
            write_lines(cursor, "operator_rows", path, header, f"concat({line})")

    return [
        Sink(
            f"csv/{kind}.csv",
            ("operator_rows", "operator_columns"),
            partial(write, kind),
            macros=("csv_counter", "csv_cycles"),
        )
        for kind in ("op_summary", "kernel_details")
    ]


def _cell(column: Mapping[str, Any]) -> str:
    value = identifier(column["field"])
    if column["element"] is None:
        return value
    return f"{'csv_cycles' if column['is_whole'] else 'csv_counter'}({value}[{column['element']}])"
