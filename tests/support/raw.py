"""Small raw captures, packed by hand from the offsets of each record; and reading a few stages of a capture."""

import json
import struct
import tempfile
from collections import defaultdict
from pathlib import Path

from ascendql.capture.attach import READER_MACROS, attach
from ascendql.capture.find import find_captures
from ascendql.capture.model import Workspace
from ascendql.capture.sources import read_sources
from ascendql.engine.run import Settings, Sink, run_stages
from ascendql.engine.session import open_database
from ascendql.fanout.formats import stages_of_other_formats
from ascendql.library import load_graph
from ascendql.loaders import option_loaders
from ascendql.options import Options
from ascendql.paths import SQL

U32 = 2**32 - 1
# Both counters tick once a nanosecond and read 0 at this instant.
EPOCH = 1_700_000_000_000_000_000
LEVELS = {"acl": 20000, "model": 15000, "node": 10000, "communication": 5500, "runtime": 5000}


def read(path, *queries, prefer_raw=False):
    """The rows of each query. Only the stages that they name are run, and every grain on the way is audited."""
    graph, found = load_graph(), []
    (capture,) = find_captures([path], prefer_raw)
    named = tuple({word for query in queries for word in query.replace(",", " ").split()} & graph.stages.keys())
    sink = Sink("test/result", named, lambda cursor: found.extend(cursor.execute(q).fetchall() for q in queries))
    with tempfile.TemporaryDirectory() as scratch, open_database(threads=1) as connection:
        attached = attach(connection, capture, "test", Workspace(read_sources(SQL), Path(scratch)))
        loaders = attached.loaders | option_loaders(Options())
        skipped = stages_of_other_formats(graph, capture.kind, loaders)
        settings = Settings(attached.stamp, 1, audit_private=True, loader_macros=READER_MACROS, skipped=skipped)
        run_stages(connection, graph, loaders, [sink], settings)
    return found[0] if len(queries) == 1 else found


def pack(size, *fields):
    """Each field is an offset, a struct format and its values."""
    record = bytearray(size)
    for offset, kind, *values in fields:
        struct.pack_into(f"<{kind}", record, offset, *values)
    return bytes(record)


def tensor(side, *sizes, layout=2, element=1):
    return struct.pack("<11I", side, layout, element, *sizes, *[0] * (8 - len(sizes)))


class Prof:
    """A PROF_* folder of one device. Add records, then `write` it."""

    def __init__(self, folder, chip=5, level=1, version="1.0", **sample):
        self.path, self.chip, self.version = folder / "PROF_000001_1_A", chip, version
        self.sample = {"profLevel": f"l{level}", **sample}
        self.files, self.hashes, self.types = defaultdict(list), {}, {}

    def hash(self, text):
        return self.hashes.setdefault(text, 2**63 + len(self.hashes)) if text else 0

    def type(self, level, name):
        return self.types.setdefault((LEVELS[level], name), (5 << 16) + 100 + len(self.types))

    def host(self, name, tick, *fields, level="node", thread=1, length=0, age="aging"):
        size = 64 if name.startswith("compact") else 256 if name.startswith("additional") else 24 + length
        header = (0, "HHIIIQ", 0x5A5A, LEVELS[level], 0, thread, length, tick)
        self.files[f"host/data/{age}.{name}"].append(pack(size, header, *fields))

    def call(self, level, name, begin, end, item="", thread=1, request=0):
        item = item if isinstance(item, int) else self.hash(item)
        fields = 0x5A5A, LEVELS[level], self.type(level, name), thread, request, begin, end, item
        self.files["host/data/aging.api_event.data"].append(struct.pack("<HHIIIQQQ", *fields))

    def track(self, tick, task, kind="KERNEL_AICORE", stream=2, flip=0, kernel="", thread=1, device=0):
        fields = (24, "4HQQ", device, stream, task, flip, self.type("runtime", kind), self.hash(kernel))
        self.host("compact.task_track", tick, fields, level="runtime", thread=thread, length=24)

    def describe(self, tick, name, core=0, blocks=1, ratio=0, thread=1):
        fields = (24, "QIQHH", self.hash(name), core, self.hash(f"{name}Type"), blocks, ratio)
        self.host("compact.node_basic_info", tick, fields, thread=thread)

    def tensors(self, tick, *listed, thread=1):
        self.host("additional.tensor_info", tick, (24, "QI220s", 7, len(listed), b"".join(listed)), thread=thread)

    def operator(self, begin, name, task, kind="KERNEL_AICORE", thread=1, **described):
        """A node of 10 ticks that launches one task on stream 2."""
        self.call("node", "launch", begin, begin + 10, name, thread)
        self.describe(begin + 1, name, thread=thread, **described)
        self.track(begin + 5, task, kind, thread=thread)

    def device(self, name, record):
        self.files[f"device_0/data/{name}.0"].append(record)

    def stars(self, name, size, function, s, t, *fields):
        number = len(self.files[f"device_0/data/{name}.0"]) % 16
        self.device(name, pack(size, (0, "4H", function | number << 6, 0x6BD3, s, t), *fields))

    def run(self, task, begin, end, stream=2, context=None):
        for side, tick in enumerate((begin, end)):
            details = () if context is None else ((16, "BxH", 6, context),)
            self.stars("stars_soc.data", 64, side + (34 if details else 0), stream, task, (8, "Q", tick), *details)

    def count(self, task, end, cycles, counters, mode=0, function=40, flags=0, core=0):
        fields = (16, "HHBB", flags, 0, core, mode << 5), (32, "Q", cycles), (48, "8Q", *counters), (120, "Q", end)
        self.stars("ffts_profile.data", 128, function, 2, task, *fields)

    def mark(self, tick, tag, model=1, index=0, stream=2):
        self.device("ts_track.data", pack(40, (0, "BBH", 1, 10, 40), (8, "3Q3H", tick, index, model, stream, 0, tag)))

    def write(self):
        hardware = {"hwts_frequency": "1000", "aic_frequency": "1000", "ai_core_num": 2, "aiv_num": 4}
        start = {"collectionTimeBegin": str(EPOCH // 1000), "clockMonotonicRaw": "0"}
        info = {"platform_version": str(self.chip), "drvVersion": 467731, "pid": "1", "version": self.version}
        for part, suffix in (("host", ""), ("device_0", ".0")):
            (self.path / part / "data").mkdir(parents=True)
            for name, text in {
                f"info.json{suffix}": json.dumps(info | {"CPU": [{"Frequency": ""}], "DeviceInfo": [hardware]}),
                f"start_info{suffix}": json.dumps(start),
                f"end_info{suffix}": json.dumps({"collectionTimeEnd": str(EPOCH // 1000 + 10**6)}),
                f"host_start.log{suffix}": "clock_monotonic_raw: 0\ncntvct: 0\n",
                f"dev_start.log{suffix}": "cntvct: 0\n",
                "sample.json": json.dumps(self.sample),
            }.items():
                (self.path / part / name).write_text(text)
        lines = {
            "hash_dic": [f"{key}:{text}\n" for text, key in self.hashes.items()],
            "type_info_dic": [f"{level}_{number}:{name}\n" for (level, name), number in self.types.items()],
        }
        self.files |= {
            f"host/data/unaging.additional.{name}": list(map(str.encode, own)) for name, own in lines.items()
        }
        for name, records in self.files.items():
            (self.path / f"{name}.slice_0").write_bytes(b"".join(records))
        return self.path


def tagged(tag, body):
    return struct.pack("<HI", tag, len(body)) + body


class Framework:
    """A *_ascend_pt folder in today's layout, with stamps in ns from EPOCH."""

    def __init__(self, folder):
        self.path, self.files = folder / "node_1_2_ascend_pt", defaultdict(list)

    def operator(self, name, start, end, thread=1):
        fixed = struct.pack("<3q4QBB", start, end, -1, 1, thread, thread, 0, 0, 0)
        self.files["op_range"].append(tagged(1, fixed + tagged(2, name.encode())))

    def queue(self, category, start, end, number, thread):
        """Category 0 puts a task in, and 2 takes it out."""
        for side, time in enumerate((start, end)):
            fixed = struct.pack("<q4Q", time, category + side, number if category + side else 0, thread, 1)
            self.files["op_mark"].append(tagged(2, fixed + tagged(1, b"task")))

    def memory(self, time, address, size, kind, thread=1, device_type=20):
        fields = address, time, size, 100, 200, 100, 0, device_type, 0, 0, kind, 0, thread, 1
        self.files["memory_usage"].append(tagged(3, struct.pack("<7qbbBBBQQ", *fields)))

    def frame(self, time, text=None, thread=1):
        """A call, or without a text a return."""
        key = len(self.files["python_tracer_func"])
        self.files["python_tracer_func"].append(struct.pack("<4QB", time, thread, 1, key, text is None))
        self.files["python_tracer_hash"].append(tagged(4, struct.pack("<Q", key) + tagged(1, (text or "-").encode())))

    def write(self):
        (self.path / "FRAMEWORK").mkdir(parents=True)
        start = {"syscnt_enable": False, "start_monotonic": 0}
        end = {"collectionTimeEnd": EPOCH + 10**9, "MonotonicTimeEnd": 10**9}
        (self.path / "profiler_info_0.json").write_text(json.dumps({"start_info": start, "end_info": end}))
        for name, records in self.files.items():
            (self.path / "FRAMEWORK" / f"torch.{name}").write_bytes(b"".join(records))
        return self.path
