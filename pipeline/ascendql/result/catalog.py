"""The tables of a result as views: `catalog.sql` for the stock DuckDB shell, and the same for our own connections."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ascendql.engine.names import OURS, USERS
from ascendql.engine.quoting import file_pattern, identifier, literal
from ascendql.engine.stage import Stage

CATALOG = "catalog.sql"


def describe_table(stage: Stage) -> dict[str, Any]:
    """What the manifest and the Parquet metadata say of a table."""
    return {
        "description": stage.header.description,
        "version": stage.header.version,
        "grain": list(stage.header.grain),
        "columns": {name: {"type": kind, "comment": stage.comments.get(name)} for name, kind in stage.columns.items()},
    }


def table_folder(out: Path, stage: str) -> Path:
    """Where the files of a stage lie. Ours gives way to a user's table of the same name."""
    displaced = out / "parquet" / (OURS + stage)
    return displaced if displaced.is_dir() else out / "parquet" / stage.removeprefix(USERS)


def select_table(out: Path, stage: str, capture_id: str = "[!.]*") -> str:
    return _select_files(table_folder(out, stage), capture_id)


def _select_files(folder: Path, capture_id: str = "[!.]*") -> str:
    files = file_pattern(folder, f"{capture_id}.parquet")
    # Without the option, a folder named like `lr=0.1` anywhere above OUT would add a column.
    return f"SELECT * FROM read_parquet({files}, hive_partitioning = false)"


def write_catalog(out: Path, stages: Iterable[Stage]) -> None:
    lines = ["-- Views over this result. Start the DuckDB shell in this folder: duckdb -init catalog.sql"]
    for stage in stages:
        folder = table_folder(out, stage.name).relative_to(out)
        view = identifier(folder.name)
        lines += ["", f"CREATE OR REPLACE VIEW {view} AS {_select_files(folder)};"]
        lines.append(f"COMMENT ON VIEW {view} IS {literal(stage.header.description)};")
        lines += [
            f"COMMENT ON COLUMN {view}.{identifier(name)} IS {literal(stage.comments[name])};"
            for name in stage.columns
            if name in stage.comments
        ]
    (out / CATALOG).write_text("\n".join(lines) + "\n", encoding="utf-8")
