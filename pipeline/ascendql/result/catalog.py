"""The tables of a result as views: `catalog.sql` for the stock DuckDB shell, and the same for our own connections."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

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


def select_table(out: Path, table: str, capture_id: str = "[!.]*") -> str:
    files = file_pattern(out / "parquet" / table, f"{capture_id}.parquet")
    # Without the option, a folder named like `lr=0.1` anywhere above OUT would add a column.
    return f"SELECT * FROM read_parquet({files}, hive_partitioning = false)"


def write_catalog(out: Path, stages: Iterable[Stage]) -> None:
    lines = ["-- Views over this result. Start the DuckDB shell in this folder: duckdb -init catalog.sql"]
    for stage in stages:
        view = identifier(stage.name)
        lines += ["", f"CREATE OR REPLACE VIEW {view} AS {select_table(Path(), stage.name)};"]
        lines.append(f"COMMENT ON VIEW {view} IS {literal(stage.header.description)};")
        lines += [
            f"COMMENT ON COLUMN {view}.{identifier(name)} IS {literal(stage.comments[name])};"
            for name in stage.columns
            if name in stage.comments
        ]
    (out / CATALOG).write_text("\n".join(lines) + "\n", encoding="utf-8")
