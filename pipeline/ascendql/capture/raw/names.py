"""The texts behind the numbers in records: the capture's two dictionaries, and the fixed codes."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from ascendql.capture.model import Notes
from ascendql.capture.raw.codes import code_name
from ascendql.capture.raw.damage import Damage, note, note_damage
from ascendql.capture.raw.records import opened, runs
from ascendql.capture.raw.streams import HASHES, TYPES, Stream

_OPERATORS = "host/compact.node_basic_info"
_TENSOR = struct.Struct("<11I")
TENSOR_BYTES = _TENSOR.size


@dataclass(frozen=True)
class Names:
    """Both by the key as it is written: a hash, or `<level>_<type>`."""

    hashes: dict[str, str] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)

    def hashed(self, key: int) -> str:
        return self.hashes.get(str(key), str(key))

    def type_name(self, level: int, number: int) -> str:
        return self.types.get(f"{level}_{number}") or code_name(f"types_{level}", number)


def read_names(streams: list[Stream], notes: Notes) -> Names:
    names = Names()
    for stream in streams:
        if stream.name in (HASHES, TYPES):
            (names.hashes if stream.name == HASHES else names.types).update(_entries(stream, notes))
    # A capture that describes no operator may rightly have neither.
    if any(stream.name == _OPERATORS and stream.slices for stream in streams):
        for name, entries in ((HASHES, names.hashes), (TYPES, names.types)):
            file = name.replace("/", "/data/unaging.")
            message = f"{file} is missing or empty, so numbers stand for the names in it. Copy the capture again."
            notes.add("dictionary_missing", message, int(not entries))
    return names


def _entries(stream: Stream, notes: Notes) -> Iterator[tuple[str, str]]:
    damage, bad = Damage(), 0
    for number in (number for run in runs(stream, damage) for number in run):
        with opened(stream, stream.slices[number]) as file:
            for line in file:
                key, colon, text = line.decode(errors="replace").partition(":")
                if not line.endswith(b"\n"):
                    damage.cut_bytes += len(line)
                elif colon and key.replace("_", "").isdecimal():
                    yield key, text.rstrip("\r\n")
                elif line.strip():
                    bad += 1
    note_damage(notes, stream, damage)
    note(notes, stream, "records_malformed", "has lines that are no key and text; they were left out.", bad)


def describe_tensors(tensors: bytes) -> list[str | None]:
    """The texts of TENSOR_COLUMNS, without the quotes around shapes. Those of a side without tensors are None."""
    sides: dict[int, list[tuple[str, str, str]]] = {0: [], 1: []}
    for side, layout, element, *sizes in _TENSOR.iter_unpack(tensors):
        shape = ",".join(map(str, sizes[: sizes.index(0) if 0 in sizes else None]))
        sides.get(side, []).append((_format_name(layout), code_name("tensor_type", element), shape))
    return [
        ";".join(tensor[part] for tensor in listed) if listed else None
        for listed in sides.values()
        for part in range(3)
    ]


def _format_name(layout: int) -> str:
    if layout == 2**32 - 1:
        return code_name("tensor_format", layout)
    name, sub_format = code_name("tensor_format", layout & 0xFF), layout >> 8 & 0xFFFF
    return f"{name}:{sub_format}" if sub_format else name
