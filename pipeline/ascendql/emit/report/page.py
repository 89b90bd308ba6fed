"""What every section of the report is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ascendql.answers.diagnosis import Diagnosis
from ascendql.answers.summary import Device, Figures
from ascendql.result.manifest import Manifest
from ascendql.wording import say

Row = Mapping[str, Any]
Content = dict[str, Any]


@dataclass(frozen=True)
class Page:
    """`rows` has each section's stages. Tables with a row per task are read from the captures in `sample` only."""

    out: Path
    manifest: Manifest
    lang: str
    devices: Sequence[Device]
    benchmark: Path | None
    diagnosis: Diagnosis
    sample: Sequence[str]
    rows: Mapping[str, Sequence[Row]]

    @cached_property
    def timed(self) -> list[Figures]:
        """The devices whose time can be divided."""
        return [device.figures for device in self.devices if device.figures["computing_ns"] is not None]

    @cached_property
    def ranks_are_names(self) -> bool:
        ranks = [device.figures["rank"] for device in self.devices if device.figures["device_id"] is not None]
        return None not in ranks and len(set(ranks)) == len(ranks)

    def say(self, key: str, /, **values: object) -> str:
        return say(self.lang, key, **values)

    def label(self, row: Row) -> str:
        """The shortest name that tells the device of a row from the others."""
        if self.ranks_are_names and row["rank"] is not None:
            return self.say("page.rank", rank=row["rank"])
        device = "" if row["device_id"] is None else self.say("page.device", device=row["device_id"])
        return device if device and len(self.manifest.captures) == 1 else f"{row['capture_id'] or ''} {device}".strip()


@dataclass(frozen=True)
class Section:
    """`build` gives what the template shows, or None to leave the section out."""

    name: str
    build: Callable[[Page], Content | None]
    stages: tuple[str, ...] = ()
