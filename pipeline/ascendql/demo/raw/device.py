"""Writes the slices of a `device_N/` from its tables."""

from __future__ import annotations

import heapq
import json
import struct
from collections.abc import Iterator
from itertools import count, islice
from operator import itemgetter
from pathlib import Path

from ascendql.capture.raw.codes import code_numbers
from ascendql.demo.raw.slices import ADDITIONAL, AICPU, U64, Folder, Names, Row, collective_body, framed
from ascendql.demo.units import MS, U32

STARS_MAGIC = 0x6BD3
QUEUE_TYPES = {
    "AI_CORE": 0, "AI_CPU": 1, "PLACE_HOLDER_SQE": 3, "EVENT_RECORD_SQE": 4, "EVENT_WAIT_SQE": 5,
    "NOTIFY_RECORD_SQE": 6, "NOTIFY_WAIT_SQE": 7, "WRITE_VALUE_SQE": 8, "SDMA_SQE": 11, "C_CORE_SQE": 20,
}  # fmt: skip
SUBTASK_TYPES = {"Notify Wait": 3, "Notify Record": 4, "Write Value": 5, "MIX_AIC": 6, "MIX_AIV": 7, "SDMA": 8}
TASK_BEGIN, TASK_END, TASK_COUNTERS, BLOCK_COUNTERS = 0, 1, 40, 41
CUBE_ONLY, VECTOR_ONLY, FFTS_PLUS = 0, 1, 4
STARS_LOG = struct.Struct("<4HQ4H40x")
COUNTERS = struct.Struct("<4H8x2HBB6x2HQQ8Q2Q")
STEP_MARK = struct.Struct("<BBH4xQQQHHH2x")
DEVICE_FLIP = struct.Struct("<BBH4xQ4H16x")
AICPU_NODE = struct.Struct("<HH4x7Q2I4Q3I")
KFC_TASK = struct.Struct("<3Q4I2Qd3Q2I2H7B9x")
FREQUENCY_SLOTS = 55


def id_words(stream: int, task: int, kind: str) -> tuple[int, int]:
    """The device has several ways to pack the two ids. Which kind of task takes which is invented."""
    if kind == "EVENT_RECORD_SQE":
        return 0x8000 | stream, task
    if kind == "EVENT_WAIT_SQE":
        return task & 0xE000 | 0x1000 | stream, task & 0x1FFF
    if kind == "SDMA_SQE":
        return 0x2000 | task & 0x0FFF, task & 0xF000 | stream
    return stream, task


def sync_point(path: Path) -> dict[str, int]:
    pairs = (line.partition(":") for line in path.read_text().splitlines())
    return {key: int(value) for key, _, value in pairs if value}


def share(total: int, parts: int, index: int) -> int:
    return total // parts + (index < total % parts)


class Device:
    def __init__(self, source: Path, folder: Folder, names: Names) -> None:
        self.folder, self.names = folder, names
        self.id = int(source.name.removeprefix("device_"))
        info = json.loads((source / f"info.json.{self.id}").read_text())
        host = sync_point(source / f"host_start.log.{self.id}")
        host_mhz = float(info["CPU"][0]["Frequency"] or 1000)
        self.anchor = host["clock_monotonic_raw"] + round(host["cntvct_diff"] * 1000 / host_mhz)
        self.sync = sync_point(source / f"dev_start.log.{self.id}")["cntvct"]
        self.mhz = float(info["DeviceInfo"][0]["hwts_frequency"])
        self.core_mhz = int(info["DeviceInfo"][0]["aic_frequency"])
        self.last_tick = self.sync

    def ticks(self, mono: float) -> int:
        return self.sync + round((mono - self.anchor) * self.mhz / 1000)

    def add(self, name: str, record: bytes, ragged: bool = False) -> None:
        self.folder.add(f"{name}.data.{self.id}", record, ragged)

    def write_log(self) -> None:
        def edges(column: str, function: int) -> Iterator[tuple[int, ...]]:
            for row in self.folder.rows("AcsqTask", f"ORDER BY {column}"):
                kind = row["task_type"]
                words = id_words(row["stream_id"], row["task_id"], kind)
                yield self.ticks(row[column]), function, QUEUE_TYPES[kind], *words, 0, 0, 0

        def subtask_edges() -> Iterator[tuple[int, ...]]:
            for row in self.folder.rows("FftsLog", "ORDER BY task_time, task_type"):
                details = SUBTASK_TYPES[row["subtask_type"]], row["subtask_id"], FFTS_PLUS << 13
                yield (
                    self.ticks(row["task_time"]),
                    int(row["task_type"], 2),
                    0,
                    row["stream_id"],
                    row["task_id"],
                    *details,
                )

        log = heapq.merge(
            edges("start_time", TASK_BEGIN), edges("end_time", TASK_END), subtask_edges(), key=itemgetter(0)
        )
        for number, (ticks, function, kind, stream, task, *details) in enumerate(log):
            head = function | number % 16 << 6 | kind << 10
            self.add("stars_soc", STARS_LOG.pack(head, STARS_MAGIC, stream, task, ticks, *details, 0), ragged=True)
            self.last_tick = ticks

    @staticmethod
    def counters(row: Row, core: str) -> list[int]:
        """Cycles, then the eight events in the order of sample.json."""
        cycles = row[f"{core}_total_cycles"]
        if core == "aic":
            mac = row["aic_mac_ratio_extra"]
            names = ("scalar_ratio", "mte1_ratio_extra", "mte2_ratio", "fixpipe_ratio")
            ratios = [0.75 * mac, 0.25 * mac, *(row[f"aic_{name}"] for name in names)]
        else:
            ratios = [row[f"aiv_{pipe}_ratio"] for pipe in ("vec", "mac", "scalar", "mte1", "mte2", "mte3")]
        fetches = cycles // 4
        misses = round(fetches * row[f"{core}_icache_miss_rate"])
        return [cycles, *(round(cycles * ratio) for ratio in ratios), fetches, misses]

    def write_counters(self) -> None:
        numbers = count()

        def add(row: Row, function: int, mode: int, values: list[int], block: int | None = None) -> None:
            mixed = mode == FFTS_PLUS
            subtask_type = SUBTASK_TYPES["MIX_AIV" if row["core_type"] else "MIX_AIC"] if mixed else 0
            core, position = (0, (0, 0)) if block is None else (block << 1 | 1, (block % 2, block // 2))
            record = COUNTERS.pack(
                function | next(numbers) % 16 << 6, STARS_MAGIC, row["stream_id"], row["task_id"], subtask_type,
                row["subtask_id"] if mixed else 0, core, mode << 5, *position, values[0], U64, *values[1:],
                self.ticks(row["start_time"]), self.ticks(row["end_time"]) - 2,
            )  # fmt: skip
            self.add("ffts_profile", record)

        for row in self.folder.rows("MetricSummary", "ORDER BY end_time"):
            vector = bool(row["core_type"])
            mode = FFTS_PLUS if row["subtask_id"] != U32 else VECTOR_ONLY if vector else CUBE_ONLY
            if not vector and row["aiv_total_cycles"]:
                totals = self.counters(row, "aiv")
                blocks = round(totals[0] / row["aiv_total_time"] / self.core_mhz)
                for block in range(blocks):
                    add(row, BLOCK_COUNTERS, mode, [share(total, blocks, block) for total in totals], block)
            add(row, TASK_COUNTERS, mode, self.counters(row, "aiv" if vector else "aic"))

    def write_scheduler(self) -> int:
        """Return the number of flips."""
        marks, flips = [], []
        for row in self.folder.rows("StepTrace"):
            fields = (row[name] for name in ("timestamp", "index_id", "model_id", "stream_id", "task_id", "tag_id"))
            marks.append((row["timestamp"], STEP_MARK.pack(1, 10, STEP_MARK.size, *fields)))
        for row in self.folder.rows("DeviceTaskFlip"):
            ticks, ids = self.ticks(row["timestamp"]), (row["stream_id"], row["flip_num"], 98, row["task_id"])
            flips.append((ticks, DEVICE_FLIP.pack(1, 14, DEVICE_FLIP.size, ticks, *ids)))
        for _, record in sorted(marks + flips, key=itemgetter(0)):
            self.add("ts_track", record, ragged=True)
        return len(flips)

    def kfc_task(self, row: Row) -> bytes:
        """Enumerations have one byte here, so "invalid" becomes 255."""
        kinds = (
            code_numbers("element")[row["data_type"]],
            code_numbers("link")[row["link_type"]],
            code_numbers("transport")[row["transport_type"]],
        )
        return KFC_TASK.pack(
            self.names.hash(row["op_name"]), self.names.hash(row["ccl_tag"]), self.names.group(row["group_name"]),
            row["local_rank"], row["remote_rank"], row["rank_size"], 0, int(row["notify_id"]),
            self.ticks(row["timestamp"]),
            row["duration_estimated"], 0, 0, row["size"], row["task_id"], 0, row["stream_id"], row["plane_id"], 0,
            *(kind & 255 for kind in (*kinds, code_numbers("rdma")[row["rdma_type"]])), 0, row["work_flow_mode"],
        )  # fmt: skip

    def aicpu_reports(self) -> Iterator[tuple[int, int, bytes]]:
        """Device ticks, record type and body."""
        finished = []
        for row in self.folder.rows("AiCpuData"):
            start, end = self.ticks(row["sys_start"] * MS), self.ticks(row["sys_end"] * MS)
            compute, copy, dispatch, total = (
                round(row[f"{name}_time"] * 1000) for name in ("compute", "memcpy", "dispatch", "total")
            )
            began, submitted = round(row["sys_start"] * 1000), start - round(dispatch * self.mhz)
            body = AICPU_NODE.pack(
                row["stream_id"], row["task_id"], began, start, began + 1, began + 1 + compute,
                began + 1 + compute + copy, round(row["sys_end"] * 1000), end, 0, self.id, submitted, submitted + 50,
                start, submitted + round(total * self.mhz), 0, dispatch, total,
            )  # fmt: skip
            finished.append(end)
            yield end, 0, body
        for row, ticks in zip(self.folder.rows("DataQueue"), finished, strict=False):
            yield ticks, 3, struct.pack("<I4x3Q", 1, row["queue_size"], int(row["start_time"]), int(row["end_time"]))
        for row in self.folder.rows("DeviceHcclOpInfo"):
            body = collective_body(row, self.names) + struct.pack(
                "<IHI", row["rank_size"], row["stream_id"], row["task_id"]
            )
            yield self.ticks(row["timestamp"]), 10, body
        for row in self.folder.rows("AicpuMasterStreamHcclTask"):
            yield self.ticks(row["timestamp"]), 12, struct.pack("<5H", *tuple(row)[1:])
        tasks = self.folder.rows("KfcInfo")
        while pair := list(islice(tasks, 2)):
            yield self.ticks(pair[-1]["timestamp"]), 13, b"".join(map(self.kfc_task, pair))

    def write_aicpu(self) -> None:
        for ticks, kind, body in sorted(self.aicpu_reports(), key=itemgetter(0)):
            self.add("aicpu", framed(ADDITIONAL, AICPU, kind, 0, ticks, body), ragged=True)

    def write_frequencies(self) -> None:
        """The clock dips long before the first task and after the last, so no kernel's time changes."""
        changes = [(self.sync - 10**9, 800), (self.sync - 10**8, self.core_mhz), (self.last_tick + 1000, 800)]
        entries = b"".join(struct.pack("<QI4x", *change) for change in changes)
        self.add("lpmFreqConv", struct.pack("<I4x", len(changes)) + entries.ljust(16 * FREQUENCY_SLOTS, b"\0"))

    def write(self) -> int:
        """Return the number of flips."""
        self.write_log()
        self.write_counters()
        self.write_aicpu()
        self.write_frequencies()
        return self.write_scheduler()
