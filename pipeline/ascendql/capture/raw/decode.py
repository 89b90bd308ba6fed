"""Fills a source from its streams, by the layout that the source declares."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ascendql.capture.model import Notes, Workspace
from ascendql.capture.raw.columns import NUMERIC, from_texts, read_columns, read_numbers
from ascendql.capture.raw.damage import Damage, note, note_damage
from ascendql.capture.raw.layouts import Condition, Entries, Field, RecordLayout, Summed, Variant
from ascendql.capture.raw.names import Names
from ascendql.capture.raw.records import Fixed, Integers, Mask, Records, Sized, fixed_records, sized_records
from ascendql.capture.raw.streams import Stream
from ascendql.capture.screen import MAX_AMOUNT, MAX_REAL
from ascendql.engine.columns import from_numpy
from ascendql.engine.run import Loader, arrow_loader

_HOST_MAGIC: Condition = {Field(0, 2): [0x5A5A]}
_STARS_MAGIC: Condition = {Field(2, 2): [0x6BD3]}
_STARS_SEQUENCE = Field(0, 2, (6, 9))
# How a stream is cut into records, by the start of its name. The first that matches counts.
_FRAMES: Mapping[str, Fixed | Sized] = {
    "host/api_event": Fixed(40, _HOST_MAGIC),
    "host/compact": Fixed(64, _HOST_MAGIC),
    "host/additional": Fixed(256, _HOST_MAGIC),
    "host/variable": Sized(header=24, length_at=12, origin=0, magic=_HOST_MAGIC),
    "device/stars_soc": Fixed(64, _STARS_MAGIC, _STARS_SEQUENCE),
    "device/ffts_profile": Fixed(128, _STARS_MAGIC, _STARS_SEQUENCE),
    "device/ts_track": Fixed(40, {Field(2, 2): [40], Field(0, 1): [1]}),
    "device/aicpu": Fixed(256, _HOST_MAGIC),
    "device/lpmFreqConv": Fixed(888, {}),
    "device/hbm": Fixed(0, {}),
    "device/npu_mem": Fixed(32, {}),
    "device/npu_module_mem": Fixed(24, {}),
    "FRAMEWORK/torch.python_tracer_func": Fixed(33, {}),
    "FRAMEWORK/torch.gc_record": Fixed(24, {}),
    "FRAMEWORK/": Sized(header=6, length_at=2, origin=6, magic={}),
}
_LIMITS = {"amount": MAX_AMOUNT, "real": MAX_REAL, "count": MAX_REAL}
_BATCH_ROWS = 122_880
_YEAR_US = 366 * 86_400 * 10**6


@dataclass(frozen=True)
class Clock:
    """A counter that read `anchor_tick` at the instant `anchor_ns`."""

    mhz: float
    anchor_tick: int
    anchor_ns: int

    def is_plausible(self, ticks: Integers) -> Mask:
        """0 and -1 are the recorders' ways of saying "none"."""
        is_near = np.abs(ticks.astype(np.float64) - self.anchor_tick) < min(_YEAR_US * self.mhz, 2**61)
        plausible: Mask = (is_near & (ticks > 0)) | (ticks == 0) | (ticks == -1)
        return plausible

    def instants(self, ticks: Integers) -> pa.Array:
        spans = np.where(ticks > 0, ticks - self.anchor_tick, 0) * 1000.0 / self.mhz
        return from_numpy(self.anchor_ns + np.rint(spans).astype(np.int64), ticks > 0)


@dataclass(frozen=True)
class Recorder:
    """What is known of whoever wrote some streams. `clock` is that of their ticks, `host_clock` that of instants."""

    streams: list[Stream]
    clock: Clock
    host_clock: Clock
    way_out: str
    names: Names
    version: str | None = None


def raw_loaders(recorders: list[Recorder], workspace: Workspace) -> dict[str, Loader]:
    """A loader for each source that has a stream. Of the sources that share a stream, the first tells its damage."""
    loaders, told = {}, set[str]()
    for name, source in workspace.sources.items():
        if layout := source.layout:
            found = [(one, stream) for one in recorders for stream in one.streams if stream.name in layout.streams]
            if found:
                tells = told.isdisjoint(layout.streams)
                loaders[name] = arrow_loader(partial(_batches, layout, found, workspace.notes, tells))
            told.update(layout.streams)
    return loaders


def hashes_loader(names: Names) -> Loader:
    """Fills `src_hashes`. The names of groups stay hashes until the end, as in the vendor's tables."""
    columns = {
        "row_id": from_numpy(np.arange(len(names.hashes))),
        "hash_key": from_texts(names.hashes),
        "hash_value": from_texts(names.hashes.values()),
    }
    return arrow_loader(lambda: [pa.Table.from_arrays(list(columns.values()), list(columns))])


def _batches(
    layout: RecordLayout, found: list[tuple[Recorder, Stream]], notes: Notes, tells_damage: bool
) -> Iterator[pa.Table]:
    """Each insert has a fixed cost, so the rows of small slices go together."""
    held: list[pa.Table] = []
    rows = 0
    for table in _decode_all(layout, found, notes, tells_damage):
        if held and (rows >= _BATCH_ROWS or table.schema != held[0].schema):
            yield pa.concat_tables(held)
            held, rows = [], 0
        held.append(table)
        rows += table.num_rows
    if held:
        yield pa.concat_tables(held)


def _decode_all(
    layout: RecordLayout, found: list[tuple[Recorder, Stream]], notes: Notes, tells_damage: bool
) -> Iterator[pa.Table]:
    last_row: dict[int | None, int] = {}
    for recorder, stream in found:
        damage, before = Damage(), last_row.get(stream.device_id, 0)
        for variant, records in _fitting(layout, recorder, stream, damage, notes):
            records = records[records.fit(layout.where)]
            records = _entries(records, layout.entries) if layout.entries else records
            records = _in_time(records, variant, recorder, stream, notes)
            if len(records):
                last_row[stream.device_id] = before + int(records.numbers[-1]) + 1
                records = replace(records, numbers=before + records.numbers)
                yield _table(layout, variant, records, recorder, stream, notes)
        if tells_damage:
            note_damage(notes, stream, damage)


def _fitting(
    layout: RecordLayout, recorder: Recorder, stream: Stream, damage: Damage, notes: Notes
) -> Iterator[tuple[Variant, Records]]:
    """The records of a stream, with the variant of the layout that most of the first piece fits."""
    variants = [variant for variant in layout.variants if variant.version == recorder.version]
    variants = variants or [variant for variant in layout.variants if variant.version is None]
    frame = next(frame for start, frame in _FRAMES.items() if stream.name.startswith(start))
    if isinstance(frame, Fixed):
        pieces = fixed_records(stream, replace(frame, size=frame.size or variants[0].size), damage)
    else:
        pieces = sized_records(stream, frame, damage)
    chosen = None
    for records in filter(len, pieces):
        chosen = chosen or max(variants, key=lambda variant: int(records.fit(variant.fits).sum()))
        kept = records[records.fit(chosen.fits) & (records.ends - records.starts >= chosen.size)]
        message = f"has records in a layout that is not decoded; they were left out. {recorder.way_out}"
        note(notes, stream, "layout_unknown", message, len(records) - len(kept))
        yield chosen, kept


def _entries(records: Records, entries: Entries) -> Records:
    counts = records.integers(entries.count) if entries.count else np.full(len(records), entries.most)
    rows, places = np.nonzero(np.arange(entries.most) < counts[:, None])
    starts = records.starts[rows] + entries.offset + places * entries.size
    return Records(records.data, starts, starts + entries.size, records.numbers[rows] * entries.most + places)


def _in_time(records: Records, variant: Variant, recorder: Recorder, stream: Stream, notes: Notes) -> Records:
    plausible = np.ones(len(records), bool)
    for field in variant.fields.values():
        if clock := {"ticks": recorder.clock, "instant": recorder.host_clock}.get(field.kind):
            plausible &= clock.is_plausible(records.integers(field))
    message = "has records whose time lies over a year from the capture's; they were left out."
    note(notes, stream, "records_bad_time", message, int((~plausible).sum()))
    return records[plausible]


def _table(
    layout: RecordLayout, variant: Variant, records: Records, recorder: Recorder, stream: Stream, notes: Notes
) -> pa.Table:
    numbers = {name: read_numbers(records, field) for name, field in variant.fields.items() if field.kind in NUMERIC}
    is_real = {
        name: (values >= -limit) & (values <= limit)
        for name, values in numbers.items()
        if (limit := _LIMITS.get(variant.fields[name].kind))
    }
    for name, mask in is_real.items():
        message = f"holds a {name} too large to be real; it was read as NULL."
        note(notes, stream, "values_out_of_range", message, int((~mask).sum()))
    if layout.summed:
        # As NaN, an unknown counter makes its sums and the figures that use it unknown, and no others.
        numbers |= {name: np.where(is_real.pop(name), numbers[name], np.nan) for name in layout.summed.fields}
        firsts = _firsts_of_runs(records, numbers, variant, layout.summed)
        starts = np.flatnonzero(firsts)
        numbers = {
            name: np.add.reduceat(values, starts) if name in layout.summed.fields else values[starts]
            for name, values in numbers.items()
        }
        records = records[firsts]
    columns = {"row_id": from_numpy(records.numbers + 1)}
    if stream.device_id is not None:
        columns["device_id"] = from_numpy(np.full(len(records), stream.device_id))
    for name, field in variant.fields.items():
        if field.kind == "aging":
            columns[name] = from_numpy(np.full(len(records), int(stream.is_aging)))
        elif field.kind == "instant":
            columns[name] = recorder.host_clock.instants(numbers[name])
        elif name in numbers:
            columns[name] = from_numpy(numbers[name], is_real.get(name))
        else:
            columns |= read_columns(records, name, field, variant.size, recorder.names)
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def _firsts_of_runs(records: Records, numbers: Mapping[str, NDArray[Any]], variant: Variant, summed: Summed) -> Mask:
    continues = (np.diff(records.numbers) == 1) & (numbers[summed.name][1:] == summed.value)
    for name, values in numbers.items():
        if name not in summed.fields and variant.fields[name].kind != "ticks":
            continues &= values[1:] == values[:-1]
    return np.concatenate([[True], ~continues])
