"""The public tables of a small job, written by hand in microseconds, for the stages of the replay."""

from collections import defaultdict
from itertools import count

US = 1000
MAIN, QUEUE, AUTOGRAD = 1, 2, 3


class Job:
    """Each method adds rows for the rank that `on` chose last."""

    def __init__(self):
        self.tables = defaultdict(list)
        for table in ("tasks", "kernels", "comm_ops", "comm_tasks", "comm_waits", "api_calls", "launches", "changes"):
            self.tables[table] = []
        self.tables["ledger"] = []
        self.ids = count(1)
        self.on(0)

    def on(self, rank, stage=None):
        self.place = {"capture_id": f"r{rank}", "rank": rank}
        if not any(row["rank"] == rank for row in self.tables["stragglers"]):
            self.tables["stragglers"].append(self.place | {"job_id": "job", "stage": stage, "clock_offset_ns": 0})
        return self

    def add(self, table, start, end, **columns):
        self.tables[table].append(self.place | {"start_ns": round(start * US), "end_ns": round(end * US)} | columns)

    def step(self, start, end, step_id=1, on_host=False):
        self.add("steps", start, end, step_id=step_id, is_host_range=on_host)
        self.step_id = step_id
        return self

    def host(self, name, start, end, level="acl", thread=MAIN, **columns):
        self.add("api_calls", start, end, call_uid=next(self.ids), name=name, level=level, thread_id=thread, **columns)

    def task(self, task_type, start, end, stream=1, launch=None, thread=MAIN, **columns):
        uid = next(self.ids)
        self.add("tasks", start, end, task_uid=uid, task_type=task_type, stream_id=stream, is_wrapper=False, **columns)
        if launch is not None:
            self.tables["tasks"][-1]["connection_id"] = uid
            self.host("launch", launch, launch, "node", thread, connection_id=uid)
        return uid

    def kernel(self, start, end, **options):
        uid = self.task("AI_CORE", start, end, **options)
        self.add("kernels", start, end, task_uid=uid, step_id=self.step_id, op_type="MatMul", is_communication=False)
        return uid

    def call(self, start, end, meeting, wait=0, group="world", is_complete=True):
        uid = next(self.ids)
        self.add("comm_ops", start, end, op_uid=uid, step_id=self.step_id, kind="allReduce", group_name=group)
        split = {"wait_ns": wait * US, "uncovered_transmit_ns": 0, "is_matched": True, "is_complete": is_complete}
        self.tables["comm_waits"].append(self.place | split | {"op_uid": uid, "meeting_id": meeting})
        return uid

    def change(self, target, scale, uid=None, check_id="fix", **columns):
        row = {
            "check_id": check_id,
            "capture_id": self.place["capture_id"],
            "target": target,
            "scale": scale,
            "uid": uid,
        }
        self.tables["changes"].append(row | columns)
        return self
