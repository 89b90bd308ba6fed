"""Finds the raw files of a capture. A stream is the files of one kind of record, in order."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ascendql.capture.prof_metadata import Part

FRAMEWORK = "FRAMEWORK"
HASHES, TYPES = "host/additional.hash_dic", "host/additional.type_info_dic"

_SLICE = re.compile(r"(?:(aging|unaging)\.)?(.+?)(?:\.\d+)?\.slice_(\d{1,9})(\.done)?")


@dataclass(frozen=True)
class Stream:
    """`name` is as in a source's `stream`; `label` is the files' name inside the capture, up to the slice number.

    `announced` has the `.done` files, which the collector writes when a slice is whole.
    """

    name: str
    label: str
    slices: dict[int, Path]
    announced: dict[int, Path]
    device_id: int | None = None
    is_aging: bool = True


def part_streams(part: Part) -> list[Stream]:
    """Of one kind, the stream that is never aged comes first: it holds what was set up before the run."""
    found: dict[tuple[str, bool, str], tuple[dict[int, Path], dict[int, Path]]] = defaultdict(lambda: ({}, {}))
    for path in (part.path / "data").glob("[!.]*.slice_*"):
        if (match := _SLICE.fullmatch(path.name)) and path.is_file():
            age, kind, number, done = match.groups()
            found[kind, age != "unaging", path.name.rpartition(".slice_")[0]][bool(done)][int(number)] = path
    side = "host" if part.device_id is None else "device"
    return [
        Stream(f"{side}/{kind}", f"{part.path.name}/data/{stem}", slices, announced, part.device_id, is_aging)
        for (kind, is_aging, stem), (slices, announced) in sorted(found.items())
    ]


def has_slices(part: Part) -> bool:
    return any(stream.slices for stream in part_streams(part))


def framework_streams(folder: Path) -> list[Stream]:
    """Each is one file."""
    return [
        Stream(f"{FRAMEWORK}/{path.name}", f"{FRAMEWORK}/{path.name}", {0: path}, {})
        for path in sorted(folder.glob("torch.*"))
        if path.is_file()
    ]
