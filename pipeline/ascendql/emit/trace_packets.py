"""The packets of Perfetto's binary format. Packets written one after the other are a trace.

The numbers of the fields are those of `protos/perfetto/trace/` in Perfetto's source.
"""

import json
import zlib
from collections.abc import Mapping
from enum import IntEnum

import numpy as np
import pyarrow as pa

from ascendql.emit.protobuf import as_bytes, as_column, fixed, message, messages, number, numbers, repeated_fixed, text
from ascendql.engine.columns import from_numpy

_PACKET = 1
_BEGIN, _END = 1, 2
_TRACE_CLOCK, _OWN_CLOCK = 6, 64
_FORGET_INTERNED = 1
_EXPLICIT_ORDER = 1


class _Packet(IntEnum):
    CLOCK_SNAPSHOT = 6
    TIMESTAMP = 8
    SEQUENCE = 10
    EVENT = 11
    INTERNED = 12
    FLAGS = 13
    COMPRESSED = 50
    CLOCK = 58
    DEFAULTS = 59
    TRACK = 60


class _Track(IntEnum):
    ID = 1
    NAME = 2
    PROCESS = 3
    THREAD = 4
    PARENT = 5
    COUNTER = 8
    SORT_INDEX = 12
    PROCESS_ORDER = 19
    THREAD_ORDER = 20


class _Owner(IntEnum):
    """ProcessDescriptor and ThreadDescriptor."""

    PID = 1
    TID = 2
    THREAD_NAME = 5
    PROCESS_NAME = 6


class _Event(IntEnum):
    CATEGORY_ID = 3
    ARGUMENT = 4
    KIND = 9
    NAME_ID = 10
    TRACK = 11
    CATEGORY = 22
    NAME = 23
    READING = 44
    LEAVING = 47
    ARRIVING = 48


class _Argument(IntEnum):
    NAME_ID = 1
    NUMBER = 4
    NAME = 10
    TEXT_ID = 17


class _Interned(IntEnum):
    """The tables of texts, whose entries have the fields 1, the id, and 2, the text."""

    CATEGORIES = 1
    NAMES = 2
    ARGUMENT_NAMES = 3
    ARGUMENT_TEXTS = 29


def compressed(packets: bytes) -> bytes:
    return message(_PACKET, message(_Packet.COMPRESSED, zlib.compress(packets, 1)))


def order_packet() -> bytes:
    """Asks that processes and threads be listed by their `sort_index`. Perfetto up to v56 ignores it."""
    return _track(0, number(_Track.PROCESS_ORDER, _EXPLICIT_ORDER), number(_Track.THREAD_ORDER, _EXPLICIT_ORDER))


def process_packet(pid: int, name: str, sort_index: int = 0) -> bytes:
    about = message(_Track.PROCESS, number(_Owner.PID, pid), text(_Owner.PROCESS_NAME, name))
    return _track(pid, about, number(_Track.SORT_INDEX, sort_index))


def thread_packet(pid: int, tid: int, name: str, sort_index: int = 0) -> bytes:
    about = message(_Track.THREAD, number(_Owner.PID, pid), number(_Owner.TID, tid), text(_Owner.THREAD_NAME, name))
    return _track(tid, about, number(_Track.SORT_INDEX, sort_index))


def counter_packet(pid: int, track_id: int, name: str) -> bytes:
    return _track(track_id, number(_Track.PARENT, pid), text(_Track.NAME, name), message(_Track.COUNTER))


def slice_packets(tid: int, span: tuple[int, int], name: str, category: str, arguments: Mapping[str, int]) -> bytes:
    """One slice that depends on no other packet but its thread's."""
    shown = [
        message(_Event.ARGUMENT, text(_Argument.NAME, k), number(_Argument.NUMBER, v)) for k, v in arguments.items()
    ]
    begin = b"".join([number(_Event.KIND, _BEGIN), text(_Event.NAME, name), text(_Event.CATEGORY, category), *shown])
    return b"".join(
        message(
            _PACKET,
            number(_Packet.SEQUENCE, tid),
            number(_Packet.TIMESTAMP, time_ns),
            message(_Packet.EVENT, number(_Event.TRACK, tid), event),
        )
        for time_ns, event in zip(span, (begin, number(_Event.KIND, _END)), strict=True)
    )


def mark_packets(marks: pa.RecordBatch, sequence: int) -> bytes:
    """Rows of `trace_marks`, in the order of time. Each text is stored once, and each time as the step from the last.

    The trace processor holds all packets until it has read the file, so their size decides its memory.
    """
    times = np.from_dlpack(marks["time_ns"])
    (names, name_ids), (categories, category_ids) = _intern(marks["name"]), _intern(marks["category"])
    number_names, number_name_ids = _intern(marks["number_name"])
    details = marks["details"].dictionary_encode()
    keys = {key: key_id for key_id, key in enumerate(number_names.to_pylist(), 1)}
    texts: dict[str, int] = {}

    def argument(key: str, value: str | int) -> bytes:
        name = number(_Argument.NAME_ID, keys.setdefault(key, len(keys) + 1))
        if isinstance(value, str):
            return message(_Event.ARGUMENT, name, number(_Argument.TEXT_ID, texts.setdefault(value, len(texts) + 1)))
        return message(_Event.ARGUMENT, name, number(_Argument.NUMBER, value))

    members = (json.loads(f"{{{each[1:]}}}").items() for each in details.dictionary.to_pylist())
    arguments = as_column([b"".join(argument(*member) for member in each) for each in members])
    events = messages(
        _Packet.EVENT,
        numbers(_Event.KIND, marks["kind"]),
        numbers(_Event.TRACK, marks["track_id"]),
        numbers(_Event.NAME_ID, name_ids),
        numbers(_Event.CATEGORY_ID, category_ids),
        messages(
            _Event.ARGUMENT, numbers(_Argument.NAME_ID, number_name_ids), numbers(_Argument.NUMBER, marks["number"])
        ),
        arguments.take(details.indices),
        repeated_fixed(_Event.LEAVING, marks["leaving"]),
        repeated_fixed(_Event.ARRIVING, marks["arriving"]),
        fixed(_Event.READING, marks["reading"]),
    )
    tables = {
        _Interned.NAMES: names,
        _Interned.CATEGORIES: categories,
        _Interned.ARGUMENT_NAMES: as_column([key.encode() for key in keys]),
        _Interned.ARGUMENT_TEXTS: as_column([value.encode() for value in texts]),
    }
    steps = numbers(_Packet.TIMESTAMP, from_numpy(np.diff(times, prepend=times[0])))
    packets = messages(_PACKET, number(_Packet.SEQUENCE, sequence), steps, events)
    return _fresh_start(sequence, int(times[0]), tables) + as_bytes(packets)


def _track(track_id: int, *fields: bytes) -> bytes:
    return message(_PACKET, message(_Packet.TRACK, number(_Track.ID, track_id), *fields))


def _from_one(length: int) -> pa.Array:
    return from_numpy(np.arange(1, length + 1))


def _intern(column: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The distinct texts, and each row's place among them."""
    encoded = column.dictionary_encode()
    return encoded.dictionary, _from_one(len(encoded.dictionary)).take(encoded.indices)


def _fresh_start(sequence: int, time_ns: int, tables: Mapping[_Interned, pa.Array]) -> bytes:
    """Replaces the sequence's texts, and sets its own clock, which counts in steps, to `time_ns`."""
    entries = (messages(table, numbers(1, _from_one(len(rows))), messages(2, rows)) for table, rows in tables.items())
    # A clock's fields are its id, its time, and whether it counts in steps.
    trace_clock = message(1, number(1, _TRACE_CLOCK), number(2, time_ns))
    own_clock = message(1, number(1, _OWN_CLOCK), number(2, time_ns), number(3, True))
    return message(
        _PACKET,
        number(_Packet.SEQUENCE, sequence),
        number(_Packet.FLAGS, _FORGET_INTERNED),
        message(_Packet.DEFAULTS, number(_Packet.CLOCK, _OWN_CLOCK)),
        message(_Packet.CLOCK_SNAPSHOT, trace_clock, own_clock),
        message(_Packet.INTERNED, *map(as_bytes, entries)),
    )
