"""The layouts of raw records, as `sql/inputs/raw/sources.toml` declares them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

TENSOR_COLUMNS = tuple(f"{side}_{part}" for side in ("input", "output") for part in ("formats", "data_types", "shapes"))

_FIELD = re.compile(r"(?:(-?\d+):(\d+))? ?(?:bits (\d+)-(\d+))? ?(\w+)? ?(.*)")
_TYPES = {
    **dict.fromkeys(("integer", "signed", "amount", "ticks", "instant", "aging"), "BIGINT"),
    **dict.fromkeys(("real", "count"), "DOUBLE"),
    **dict.fromkeys(("key", "hash", "type", "task_type", "code", "text"), "VARCHAR"),
    "bytes": "BLOB",
    "ids": "BIGINT[]",
}


@dataclass(frozen=True)
class Field:
    offset: int
    size: int
    bits: tuple[int, int] | None = None
    kind: str = "integer"
    argument: str = ""

    def columns(self, name: str) -> dict[str, str]:
        if texts := {"tensors": TENSOR_COLUMNS, "stack": (name,)}.get(self.kind):
            return {f"{name}_id": "BIGINT"} | dict.fromkeys(texts, "VARCHAR")
        return {name: _TYPES[self.kind]}


# Fields, and the values that each may have.
Condition = Mapping[Field, list[int]]


@dataclass(frozen=True)
class Variant:
    """`size` is 0 where the stream decides it."""

    fields: Mapping[str, Field]
    size: int
    version: str | None
    fits: Condition


@dataclass(frozen=True)
class Entries:
    offset: int
    size: int
    most: int
    count: Field | None = None


@dataclass(frozen=True)
class Summed:
    """Runs of records whose field `name` is `value` are summed in `fields`."""

    name: str
    value: int
    fields: tuple[str, ...]


@dataclass(frozen=True)
class RecordLayout:
    streams: tuple[str, ...]
    variants: tuple[Variant, ...]
    where: Condition
    entries: Entries | None
    summed: Summed | None

    @property
    def columns(self) -> dict[str, str]:
        columns = {"row_id": "BIGINT"} | ({"device_id": "BIGINT"} if self.streams[0].startswith("device/") else {})
        for variant in self.variants:
            for name, field in variant.fields.items():
                columns |= field.columns(name)
        return columns


def parse_field(text: str) -> Field:
    found = _FIELD.fullmatch(text)
    assert found, text
    offset, size, low, high, kind, argument = found.groups()
    return Field(int(offset or 0), int(size or 0), (int(low), int(high)) if low else None, kind or "integer", argument)


def parse_layout(declared: Mapping[str, Any]) -> RecordLayout:
    def variant(own: Mapping[str, Any]) -> Variant:
        fields = {**declared.get("fields", {}), **own.get("fields", {})}
        return Variant(
            {name: parse_field(text) for name, text in fields.items()},
            own.get("size", declared.get("size", 0)),
            own.get("version"),
            _condition(own.get("fits", {})),
        )

    entries, summed = declared.get("entries"), declared.get("summed")
    return RecordLayout(
        tuple(declared["stream"].split()),
        tuple(map(variant, declared.get("layouts", [{}]))),
        _condition(declared.get("where", {})),
        Entries(entries[0], entries[1], entries[2], *map(parse_field, entries[3:])) if entries else None,
        Summed(summed["where"][0], summed["where"][1], tuple(summed["fields"].split())) if summed else None,
    )


def _condition(declared: Mapping[str, list[int]]) -> Condition:
    return {parse_field(text): values for text, values in declared.items()}
