"""Loaders for small source tables whose rows Python holds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict

from ascendql.engine.quoting import select_rows
from ascendql.engine.run import Loader, query_loader
from ascendql.engine.session import Connection
from ascendql.engine.stage import Stage
from ascendql.options import Options
from ascendql.thresholds import THRESHOLD_VALUES, threshold_rows

Rows = Iterable[Mapping[str, object]]

NO_ROWS = Loader(lambda cursor, stage: False)


def rows_loader(rows: Rows) -> Loader:
    held = list(rows)
    return late_rows_loader(lambda: held) if held else NO_ROWS


def late_rows_loader(rows: Callable[[], Rows], after: tuple[str, ...] = ()) -> Loader:
    """For rows that are known only once the tables in `after` are loaded."""

    def load(cursor: Connection, stage: Stage) -> bool:
        return query_loader(select_rows(stage.columns, rows())).load(cursor, stage)

    return Loader(load, after)


def params_loader(options: Options) -> Loader:
    return rows_loader([asdict(options) | {"stages": None}])


def threshold_loaders(overrides: Iterable[tuple[str, float]]) -> dict[str, Loader]:
    """For `Options.overrides`, or those that a manifest records. Without this loader, stages get the defaults."""
    return {THRESHOLD_VALUES: rows_loader(threshold_rows(dict(overrides)))}


def option_loaders(options: Options) -> dict[str, Loader]:
    return {"params": params_loader(options), **threshold_loaders(options.overrides)}
