"""The thresholds that `sql/thresholds.toml` declares, and the user's overrides of them."""

import math
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeAlias

from ascendql.engine.stage import Stage, source
from ascendql.errors import AscendqlError
from ascendql.keeping import read_toml
from ascendql.paths import SQL

Overrides: TypeAlias = Mapping[str, float | str] | Iterable[str] | str

THRESHOLD_VALUES = "threshold_values"
_FILE = SQL / "thresholds.toml"
_COLUMNS = {"name": "VARCHAR", "value": "DOUBLE", "default_value": "DOUBLE", "unit": "VARCHAR", "meaning": "VARCHAR"}


def threshold_source() -> Stage:
    about = "The thresholds of this run. Stages read them through threshold('name')."
    return source(THRESHOLD_VALUES, "inputs", _FILE, about, _COLUMNS, threshold_rows())


def threshold_rows(overrides: Mapping[str, float] | None = None) -> list[dict[str, Any]]:
    return [
        {**row, "name": name, "default_value": row.get("value"), "value": (overrides or {}).get(name, row.get("value"))}
        for name, row in sorted(_declared().items())
    ]


def parse_overrides(overrides: Overrides) -> tuple[tuple[str, float], ...]:
    """Checked names and values, sorted by name. Of two values for one name, the later holds."""
    if isinstance(overrides, Mapping):
        overrides = [f"{name}={value}" for name, value in overrides.items()]
    return tuple(sorted(dict(map(_parse, [overrides] if isinstance(overrides, str) else overrides)).items()))


def _parse(override: str) -> tuple[str, float]:
    name, equals, text = map(str.strip, override.partition("="))
    if not equals:
        raise AscendqlError(f"--set takes NAME=VALUE, not {override!r}.")
    if name not in _declared():
        guess = "".join(f" Did you mean {other}?" for other in get_close_matches(name.lower(), _declared(), n=1))
        raise AscendqlError(f"--set: there is no threshold {name!r}.{guess} `ascendql thresholds` lists them.")
    unit = _declared()[name]["unit"]
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if unit == "share" and not 0 <= value <= 1:
        raise AscendqlError(f"--set {name} takes a number from 0 to 1, such as 0.15 for 15%, not {text!r}.")
    if not 0 <= value < math.inf:
        raise AscendqlError(f"--set {name} takes a number of 0 or more (unit: {unit}), not {text!r}.")
    return name, value


@cache
def _declared() -> dict[str, dict[str, Any]]:
    return read_toml(_FILE)
