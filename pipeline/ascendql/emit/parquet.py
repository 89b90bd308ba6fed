"""`parquet/<table>/<capture>.parquet`, with the table's documentation in the file's metadata."""

import json
from functools import partial
from pathlib import Path

from ascendql.emit.target import Target
from ascendql.engine.quoting import identifier, literal
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection, scalar
from ascendql.engine.stage import Stage
from ascendql.result.catalog import describe_table

# Most columns are times or ids that never repeat. A small dictionary limit saves a third of the writing time.
_ENCODING = "COMPRESSION zstd, COMPRESSION_LEVEL 1, DICTIONARY_SIZE_LIMIT 2000, WRITE_BLOOM_FILTER false"
# DuckDB holds a whole row group in memory, and a Python stack can take 10 kB in every row.
_ROWS_WITH_STACKS = 8192
# A quarter of the tables of a capture are empty, and such a file is the same for every capture.
_empty_files: dict[str, bytes] = {}


def parquet_sinks(target: Target, phase: int) -> list[Sink]:
    return [parquet_sink(target, stage) for stage in target.graph.public(phase)]


def parquet_sink(target: Target, stage: Stage) -> Sink:
    table = target.graph.stored_name(stage.name)
    file, layout = partial(target.file, "parquet", table, f"{target.capture_id}.parquet"), repr(describe_table(stage))

    def write(cursor: Connection) -> None:
        # Parquet stores an ENUM as text too, and DuckDB writes it faster than a VARCHAR.
        name = literal(target.capture_id)
        stamped = f"REPLACE ({name}::ENUM({name}) AS capture_id)" if "capture_id" in stage.stamps else ""
        query, path = f"SELECT * {stamped} FROM {identifier(stage.name)}", file()
        target.row_counts[table] = write_parquet(cursor, stage, query, path)
        if not target.row_counts[table]:
            _empty_files[layout] = path.read_bytes()

    def repeat_empty_file() -> bool:
        if content := _empty_files.get(layout):
            file().write_bytes(content)
            target.row_counts[table] = 0
        return bool(content)

    return Sink(f"parquet/{stage.name}", (stage.name,), write, can_wait=True, shortcut=repeat_empty_file)


def write_parquet(cursor: Connection, stage: Stage, query: str, path: Path) -> int:
    metadata = literal(json.dumps(describe_table(stage)))
    options = f"FORMAT parquet, {_ENCODING}, KV_METADATA {{ascendql: {metadata}}}"
    if "call_stack" in stage.columns:
        options += f", ROW_GROUP_SIZE {_ROWS_WITH_STACKS}"
    return int(scalar(cursor, f"COPY ({query}) TO {literal(path)} ({options})"))
