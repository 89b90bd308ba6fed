"""Reads the small JSON and log files of a capture."""

import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ascendql.errors import CaptureError

MAX_METADATA_BYTES = 16 << 20
MAX_METADATA_DEPTH = 64


def read_json(path: Path) -> dict[str, Any]:
    content = _read_small(path)
    return parse_json(content.decode(json.detect_encoding(content), "replace"), path)


def parse_json(content: str, path: Path | str) -> dict[str, Any]:
    too_deep = CaptureError(f"{path} is nested more than {MAX_METADATA_DEPTH} levels deep, which no metadata is.")
    try:
        value = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise CaptureError(
            f"{path} is cut off or not JSON ({error}). Copy it again from the profiled machine."
        ) from None
    if not isinstance(value, dict):
        raise CaptureError(f"{path} holds no JSON object. Copy it again from the profiled machine.")
    level: list[Any] = [value]
    for _ in range(MAX_METADATA_DEPTH):
        containers = (item.values() if isinstance(item, dict) else item for item in level)
        level = [inner for values in containers for inner in values if isinstance(inner, dict | list)]
    if level:
        raise too_deep
    return value


def read_log(path: Path) -> dict[str, str]:
    """The `key: value` lines of a file."""
    lines = (line.partition(":") for line in _read_small(path).decode("utf-8-sig", "replace").splitlines())
    return {key.strip(): value.strip() for key, colon, value in lines if colon}


def dig(value: Any, *keys: str | int) -> Any:
    """A nested value; None if any step is absent or of another shape."""
    for key in keys:
        try:
            value = value[key]
        except (KeyError, IndexError, TypeError):
            return None
    return value


def members(value: Any, *keys: str) -> dict[str, Any]:
    """A nested object; an empty one if it is absent or of another shape."""
    found = dig(value, *keys)
    return found if isinstance(found, dict) else {}


def as_integer(value: object) -> int | None:
    """Most numbers in metadata are strings, and a tool may have saved 0 as 0.0. None for what is no 64-bit integer."""
    try:
        number = int(re.sub(r"\.0*$", "", str(value)))
    except ValueError:
        return None
    return number if abs(number) < 2**63 else None


def as_rank(value: object) -> int | None:
    rank = as_integer(value)
    return rank if rank is not None and 0 <= rank < 2**31 else None


def known(facts: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in facts.items() if value is not None}


def as_rate(value: object) -> float | None:
    """A frequency; None unless it is a positive number."""
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) and number > 0 else None


def required_integer(path: Path, fields: dict[str, Any], key: str) -> int:
    number = as_integer(fields.get(key))
    if number is None:
        raise CaptureError(f"{path} has no usable {key}, so times cannot be placed. Copy it again from its machine.")
    return number


def _read_small(path: Path) -> bytes:
    if not path.is_file():
        raise CaptureError(f"{path} is missing. Copy the whole capture folder from the profiled machine.")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_METADATA_BYTES + 1)
    except OSError as error:
        raise CaptureError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_METADATA_BYTES:
        raise CaptureError(f"{path} is larger than {MAX_METADATA_BYTES >> 20} MiB, which no metadata is.")
    return content
