"""Calls the function of a Python stage."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any

import duckdb

from ascendql.engine.arrow import Piece, arrow_relation
from ascendql.engine.cache import digest
from ascendql.engine.quoting import Columns
from ascendql.engine.session import Connection
from ascendql.engine.stage import Stage
from ascendql.errors import AscendqlError, StageError

_BATCH_ROWS = 100_000


def python_pieces(stage: Stage, columns: Columns, cursor: Connection) -> Iterator[Piece]:
    """What `run` returns or yields. If its first argument has no rows, the file is not even imported."""
    import pyarrow as pa

    try:
        with ExitStack() as streams:

            def stream(query: str) -> pa.RecordBatchReader:
                # The next statement on a cursor ends its stream, so each stream has a cursor of its own.
                return arrow_relation(streams.enter_context(cursor.cursor()), query).to_arrow_reader(_BATCH_ROWS)

            (first_name, first_query), *others = stage.queries.items()
            first = stream(first_query)
            if (head := next(first, None)) is None:
                return
            run = _function(stage.path, stage.code)
            streamed = {name for name, kind in run.__annotations__.items() if "RecordBatchReader" in str(kind)}
            first = pa.RecordBatchReader.from_batches(first.schema, chain([head], first))
            result = run(
                **{first_name: first if first_name in streamed else first.read_all()},
                **{n: stream(q) if n in streamed else arrow_relation(cursor, q).to_arrow_table() for n, q in others},
            )
            for piece in result if isinstance(result, Iterator) else [result]:
                yield _checked(stage, columns, piece)
    except (AscendqlError, duckdb.Error):
        raise
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(stage.path)
        ]
        place = f"{stage.path}, line {lines[-1]}" if lines else stage.path
        raise StageError(f"{place}: {type(error).__name__}: {error}") from error


@cache
def _function(path: Path, code: str) -> Callable[..., Any]:
    """Runs the text that was fingerprinted, and leaves no __pycache__ in the folder of stages."""
    module = ModuleType(f"ascendql_stage_{digest(path, code)}")
    module.__file__ = str(path)
    # Dataclasses look their module up here.
    sys.modules[module.__name__] = module
    exec(compile(code, path, "exec"), vars(module))
    function: Callable[..., Any] = module.run
    return function


def _checked(stage: Stage, columns: Columns, piece: Any) -> Piece:
    import pyarrow as pa

    if not isinstance(piece, pa.Table | pa.RecordBatch):
        raise StageError(f"{stage.path}: run() must return or yield Arrow tables, not {type(piece).__name__}.")
    if piece.num_rows and sorted(piece.schema.names) != sorted(columns):
        given, declared = ", ".join(piece.schema.names), ", ".join(columns)
        raise StageError(f"{stage.path}: run() gave the columns {given}, but COLUMNS has {declared}.")
    return piece
