"""Writes the slices of `host/` from its tables."""

from __future__ import annotations

import heapq
import struct
from collections.abc import Iterator, Mapping
from itertools import chain, groupby, islice, repeat
from operator import itemgetter
from typing import NamedTuple

from ascendql.capture.raw.codes import code_numbers
from ascendql.demo.host import DESTROYED
from ascendql.demo.raw.slices import (
    ACL,
    ADDITIONAL,
    COMMUNICATION,
    COMPACT,
    FIXED_TYPES,
    HOST_MAGIC,
    MODEL,
    NODE,
    RUNTIME,
    U64,
    Folder,
    Names,
    Row,
    collective_body,
    framed,
)
from ascendql.demo.units import NA, U32

API = struct.Struct("<HHIIIQQQ")
TASK_TRACK = struct.Struct("<HHHHQQHHB11x")
NODE_INFO = struct.Struct("<QIQII")
HCCL_INFO = struct.Struct("<3Q6IQ2Id3Q6I")
TENSOR = struct.Struct("<11I")
MARK = struct.Struct("<HH8x4I12x4Q4x156s")
MSTX = 20500
TENSORS_PER_RECORD = 3  # Five fit, but some lists should span records.


def pairs(rows: Iterator[Row]) -> dict[int, int]:
    return {key: value for key, value in rows}


def tensors(row: Row) -> Iterator[bytes]:
    for direction, side in enumerate(("input", "output")):
        if row[f"{side}_shapes"] != NA:
            columns = (row[f"{side}_{name}"].strip('"').split(";") for name in ("formats", "data_types", "shapes"))
            for layout, element, shape in zip(*columns, strict=True):
                dimensions = islice(chain(map(int, filter(None, shape.split(","))), repeat(0)), 8)
                yield TENSOR.pack(
                    direction, code_numbers("tensor_format")[layout], code_numbers("tensor_type")[element], *dimensions
                )


def block_ratio(row: Row) -> int:
    return int(row["mix_block_num"] // row["block_num"]) if row["block_num"] else 0


class Caller(NamedTuple):
    """Where a record comes from. What a graph's load reports is static, and goes to the `unaging` files."""

    thread: int
    ticks: int
    static: bool = False


class Host:
    LAUNCH = f"USING (device_id, stream_id, task_id, batch_id) WHERE context_ids = '{U32}'"

    def __init__(self, folder: Folder, names: Names, moved_calls: Mapping[int, int]) -> None:
        """`moved_calls` gives, by connection id, the thread of each call that the framework makes itself."""
        self.folder, self.names, self.moved_calls = folder, names, moved_calls
        self.threads = pairs(folder.rows("HostTask", columns="DISTINCT device_id, thread_id"))
        self.nodes = pairs(folder.rows("ApiData", "WHERE level = 'node'", "connection_id, start"))
        self.nested: set[int] = set()
        self.stretched: dict[int, int] = {}
        # Only nesting links a collective to its AI CPU kernel. So the collective starts before that kernel's launch,
        # and the ACL call around the launch ends after the collective.
        for row in folder.rows("HCCLOP", "WHERE kfc_connection_id >= 0"):
            inner = row["kfc_connection_id"]
            self.nested.add(inner)
            self.nodes[row["connection_id"]] = self.nodes[inner] - 10
            self.stretched[inner + 1] = int(row["end"]) + 10

    def report(self, shape: str, kind: str, level: int, caller: Caller, body: bytes) -> None:
        size = COMPACT if shape == "compact" else ADDITIONAL
        record = framed(size, level, FIXED_TYPES[level][kind], caller.thread, caller.ticks, body)
        self.folder.add(f"{'unaging' if caller.static else 'aging'}.{shape}.{kind}", record)

    def write_calls(self) -> None:
        requests = pairs(self.folder.rows("HostTask", "WHERE request_id > 0", "timestamp, request_id"))
        launches = iter(sorted(requests))
        for row in self.folder.rows("ApiData"):
            level, thread, end = code_numbers("level")[row["level"]], row["thread_id"], row["end"]
            thread = self.moved_calls.get(row["connection_id"], thread)
            if level == MODEL:
                loading = row["struct_type"] == "ModelLoad"
                request = 0 if loading else requests[next(at for at in launches if at > row["start"])]
                for ticks in (row["start"], end):
                    kind = FIXED_TYPES[MODEL][row["struct_type"]]
                    mark = API.pack(HOST_MAGIC, MODEL, kind, thread, request, ticks, U64, int(row["item_id"]))
                    self.folder.add(f"{'unaging' if loading else 'aging'}.api_event.data", mark)
                continue
            if level == ACL:
                kind = self.names.type(ACL, row["id"], code_numbers("acl_family")[row["struct_type"]] << 16)
            else:
                kind = self.names.type(level, row["struct_type"])
            start = self.nodes.get(row["connection_id"], row["start"])
            end = self.stretched.get(row["connection_id"], end)
            record = API.pack(HOST_MAGIC, level, kind, thread, 0, start, end, self.names.hash(row["item_id"]))
            self.folder.add("aging.api_event.data", record)

    def tracks(self) -> Iterator[tuple[Caller, bytes]]:
        columns = "h.*, block_num, mix_block_num"
        for row in self.folder.rows("HostTask", f"h LEFT JOIN TaskInfo {self.LAUNCH} ORDER BY h.timestamp", columns):
            body = TASK_TRACK.pack(
                row["device_id"], row["stream_id"], row["task_id"], 0, self.names.type(RUNTIME, row["task_type"], 100),
                self.names.hash(row["kernel_name"]), row["block_num"] or 0, 0, block_ratio(row),
            )  # fmt: skip
            yield Caller(row["thread_id"], row["timestamp"], row["request_id"] == 0), body

    def flips(self, per_device: dict[int, int]) -> Iterator[tuple[Caller, bytes]]:
        """HostTaskFlip names no device, but holds one device's rows after the other's."""
        owners = chain(*(repeat(device, number) for device, number in per_device.items()), repeat(max(per_device)))
        for row, device in zip(self.folder.rows("HostTaskFlip"), owners, strict=False):
            thread, stream, types = self.threads[device], row["stream_id"], FIXED_TYPES[RUNTIME]
            body = TASK_TRACK.pack(device, stream, row["task_id"], row["flip_num"], types["FLIP_TASK"], 0, 0, 0, 0)
            yield Caller(thread, row["timestamp"]), body
            if row["flip_num"] == DESTROYED:
                body = TASK_TRACK.pack(device, stream, 9, 0, types["MAINTENANCE"], 0, 0, 0, 0)
                yield Caller(thread, row["timestamp"] + 1), body

    def write_tracks(self, flips_per_device: dict[int, int]) -> None:
        flips = sorted(self.flips(flips_per_device), key=lambda item: item[0].ticks)
        for caller, body in heapq.merge(self.tracks(), flips, key=lambda item: item[0].ticks):
            self.report("compact", "task_track", RUNTIME, caller, body)

    def write_kernels(self) -> None:
        for row in self.folder.rows(
            "TaskInfo", f"i JOIN HostTask {self.LAUNCH} ORDER BY i.rowid", "i.*, connection_id"
        ):
            caller = Caller(row["thread_id"], self.nodes[row["connection_id"]] + 1, row["index_id"] == 0)
            name = self.names.hash(row["op_name"])
            if row["context_id"] != U32:
                self.report("additional", "context_id_info", NODE, caller, struct.pack("<QII", name, 1, 0))
            if row["task_type"] == NA:
                continue
            core = code_numbers("core")["COMMUNICATION" if row["connection_id"] in self.nested else row["task_type"]]
            blocks = row["block_num"] | block_ratio(row) << 16
            body = NODE_INFO.pack(name, core, self.names.hash(row["op_type"]), blocks, row["op_flag"] == "YES")
            self.report("compact", "node_basic_info", NODE, caller, body)
            described = tensors(row)
            while some := list(islice(described, TENSORS_PER_RECORD)):
                self.report(
                    "additional", "tensor_info", NODE, caller, struct.pack("<QI", name, len(some)) + b"".join(some)
                )

    def write_collectives(self) -> None:
        for row in self.folder.rows("HCCLOP", "o JOIN ApiData a USING (connection_id)", "o.*, a.end AS last_tick"):
            caller = Caller(row["thread_id"], row["last_tick"], row["index_id"] == 0)
            if row["op_type"] != NA:
                name, kind = self.names.hash(row["op_name"]), self.names.hash(row["op_type"])
                body = NODE_INFO.pack(name, code_numbers("core")["COMMUNICATION"], kind, 0, 0)
                self.report("compact", "node_basic_info", NODE, caller, body)
            body = collective_body(row, self.names)
            self.report("compact", "hccl_op_info", NODE, caller, body)

    def write_transfers(self) -> None:
        for (thread, launched), group in groupby(self.folder.rows("HCCLTask"), itemgetter("thread_id", "timestamp")):
            rows = list(group)
            caller = Caller(thread, launched + 20, rows[0]["index_id"] == 0)
            if rows[0]["context_id"] != U32:
                body = struct.pack("<Q3I", 0, 2, rows[0]["context_id"], rows[-1]["context_id"])
                self.report("additional", "context_id_info", COMMUNICATION, caller, body)
            for row in (row for row in rows if row["name"] != NA):
                body = HCCL_INFO.pack(
                    self.names.hash(row["name"]), 0, self.names.group(row["group_name"]), row["local_rank"],
                    row["remote_rank"], row["rank_size"], 1, row["plane_id"], row["context_id"],
                    int(row["notify_id"]), 0, 0,
                    row["duration"], 0, 0, int(row["size"]), 0, code_numbers("element")[row["data_type"]],
                    code_numbers("link")[row["link_type"]], code_numbers("transport")[row["transport_type"]],
                    code_numbers("rdma")[row["rdma_type"]], 0,
                )  # fmt: skip
                self.report("additional", "hccl_info", COMMUNICATION, caller, body)

    def write_names(self) -> None:
        for row in self.folder.rows("GeHashInfo"):
            self.names.hashes[row["hash_value"]] = self.names.group(row["hash_key"])
        loads = "JOIN ApiData ON struct_type = 'ModelLoad' AND item_id = CAST(model_id AS TEXT)"
        for row in self.folder.rows("ModelName", loads):
            body = struct.pack("<QII", self.names.hash(row["model_name"]), U32, row["model_id"])
            self.report("additional", "graph_id_map", MODEL, Caller(row["thread_id"], row["start"] + 1, True), body)
        for row in self.folder.rows("Mc2CommInfo"):
            streams = [int(stream) for stream in row["comm_stream_ids"].split(",")]
            body = struct.pack(
                f"<Q5I{len(streams)}I", self.names.group(row["group_name"]), row["rank_size"], row["rank_id"],
                row["usr_rank_id"], row["aicpu_kfc_stream_id"], len(streams), *streams,
            )  # fmt: skip
            caller = Caller(min(self.threads.values()), min(self.nodes.values()), True)
            self.report("additional", "mc2_comm_info", NODE, caller, body)

    def write_range(self, number: int, pid: int, thread: int, ticks: tuple[int, int], name: str) -> None:
        """An mstx range, made with start and end."""
        body = MARK.pack(1, 0, pid, thread, 0, 2, *ticks, number, self.names.hash("default"), name.encode())
        self.folder.add("aging.additional.msproftx", framed(ADDITIONAL, MSTX, 0, thread, ticks[1], body))

    def write(self, flips_per_device: dict[int, int]) -> None:
        self.write_names()
        self.write_calls()
        self.write_tracks(flips_per_device)
        self.write_kernels()
        self.write_collectives()
        self.write_transfers()
        self.names.write(self.folder)
