"""`parquet/<table>/<capture>.parquet`, with the table's documentation in the file's metadata."""

import json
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


def parquet_sinks(target: Target, phase: int) -> list[Sink]:
    return [parquet_sink(target, stage) for stage in target.graph.public(phase)]


def parquet_sink(target: Target, stage: Stage) -> Sink:
    def write(cursor: Connection) -> None:
        table = target.graph.stored_name(stage.name)
        path = target.file("parquet", table, f"{target.capture_id}.parquet")
        # Parquet stores an ENUM as text too, and DuckDB writes it faster than a VARCHAR.
        name = literal(target.capture_id)
        stamped = f"REPLACE ({name}::ENUM({name}) AS capture_id)" if "capture_id" in stage.stamps else ""
        query = f"SELECT * {stamped} FROM {identifier(stage.name)}"
        target.row_counts[table] = write_parquet(cursor, stage, query, path)

    return Sink(f"parquet/{stage.name}", (stage.name,), write, can_wait=True)


def write_parquet(cursor: Connection, stage: Stage, query: str, path: Path) -> int:
    metadata = literal(json.dumps(describe_table(stage)))
    options = f"FORMAT parquet, {_ENCODING}, KV_METADATA {{ascendql: {metadata}}}"
    if "call_stack" in stage.columns:
        options += f", ROW_GROUP_SIZE {_ROWS_WITH_STACKS}"
    return int(scalar(cursor, f"COPY ({query}) TO {literal(path)} ({options})"))
