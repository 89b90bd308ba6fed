"""The rules of communication, a few rows at a time."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

PAYLOAD = "RDMA_SEND_PAYLOAD"
DERIVED = [{"comm_source": "derived"}]
NO_ID = 4294967295


def call(op_uid=1, **fields):
    return {"op_uid": op_uid, "name": "hcom_allReduce__271_0_1", "start_ns": 1, "duration": 99} | fields


def in_order(*tasks, **shared):
    """Tasks of call 1 on plane 0, 10 ns apart and 5 ns long."""
    defaults = {"op_uid": 1, "plane_id": 0, "is_master": True, "duration": 5, "src_rank": 0, "dst_rank": 1} | shared
    return [defaults | {"position": n, "start_ns": 10 * n} | task for n, task in enumerate(tasks, 1)]


def copy(link, size=100, name="Memcpy"):
    return {"name": name, "transport": "SDMA", "link_type": link, "size_bytes": size}


def payload(size=100):
    return {"name": "RDMASend", "transport": "RDMA", "rdma_type": PAYLOAD, "size_bytes": size}


WAIT = {"name": "Notify_Wait"}


def launched(calls, tasks):
    """Host tables from (begin, end) and (launch, start, ...), each task with a key of its own."""
    key = {"stream_id": 1, "batch_id": 0, "context_id": NO_ID}
    about = {"op_name": "hcom_allReduce_", "group_name": "9271", "thread_id": 7}
    starts = [(task_id, start) for task_id, (_, *runs) in enumerate(tasks) for start in runs]
    return {
        "src_devices": DERIVED,
        "src_hccl_op": [about | {"begin_tick": b, "end_tick": e, "connection_id": b} for b, e in calls],
        "src_hccl_task": [
            key | {"task_id": n, "timestamp": launch, "thread_id": 7, "is_master": 1, "group_name": "N/A"}
            for n, (launch, *_) in enumerate(tasks)
        ],
        "rec_tasks": [
            key | {"task_uid": uid, "task_id": n, "start_ns": start, "duration": 5}
            for uid, (n, start) in enumerate(starts)
        ],
    }


def threads_by_loop(tasks):
    planes = {}
    for group, is_aicpu, plane in sorted(tasks, key=lambda task: task[1]):
        planes.setdefault(group, {False: set(), True: set()})[is_aicpu].add(max(plane, 0))
    threads, base = [], 0
    for group, sections in planes.items():
        for is_aicpu, used in sections.items():
            if used:
                title = "Aicpu Communication" if is_aicpu else "Communication"
                threads.append((base, title if group == "N/A" else f"Group {group} {title}"))
                threads += [(base + plane + 1, f"Plane {plane}") for plane in sorted(used)]
                base += max(used) + 2
    return threads


SECTION_TASKS = st.lists(st.tuples(st.sampled_from(["X", "Y", "N/A"]), st.booleans(), st.integers(-1, 9)), max_size=10)


@settings(max_examples=4)
@given(st.lists(SECTION_TASKS, min_size=25, max_size=25))
def test_threads_equal_a_plain_loop(run_stage, devices):
    devices = [*devices, [("X", False, 8), ("X", False, 0), ("X", False, 1), ("Y", False, -1)]]
    tasks = in_order(
        *(
            {"device_id": device, "group_name": group, "is_aicpu": is_aicpu, "plane_id": plane}
            for device, listed in enumerate(devices)
            for group, is_aicpu, plane in listed
        )
    )
    assert run_stage("comm_lanes", columns="device_id, tid, name", rec_comm_tasks=tasks) == [
        (device, *thread) for device, listed in enumerate(devices) for thread in threads_by_loop(listed)
    ]


def bursts_by_loop(tasks, reach):
    """Each task's bandwidth, the closed bursts, and how many had no closer. A task is (is_payload, start, size)."""
    speeds = [-1 if is_payload else size / 5 for is_payload, _, size in tasks]
    closed, unclosed, at = [], 0, 0
    while at < len(tasks):
        after = at
        while after < len(tasks) and tasks[after][0]:
            after += 1
        closer = after - 1 + reach
        if after == at:
            at += 1
        elif closer >= len(tasks):
            speeds[at:after] = [size / 5 for _, _, size in tasks[at:after]]
            unclosed, at = unclosed + 1, after
        else:
            size, time = sum(size for _, _, size in tasks[at:after]), tasks[closer][1] + 5 - tasks[at][1]
            speeds[at:after] = [size / time] * (after - at)
            closed.append((size, time))
            at = closer + 1
    return speeds, closed, unclosed


@settings(max_examples=4)
@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=16), min_size=30, max_size=30))
def test_bursts_equal_a_plain_loop(run_stage, patterns):
    planes = [(n + 1, n % 2, flags) for n, flags in enumerate([*patterns, [True, False] * 9, [True, False] * 9])]
    # Sends and collectives alternate, and two planes of each call are interleaved.
    cells = [
        (op, plane, at, flag)
        for op, _, flags in planes
        for at, flag in enumerate(flags)
        for plane in range(2 - at // 9)
    ]
    tables = launched(
        [(100 * op, 100 * op + 99) for op, _, _ in planes], [(100 * op + at, 10 * at + 1) for op, _, at, _ in cells]
    )
    for row, (_, is_send, _) in zip(tables["src_hccl_op"], planes, strict=True):
        row["op_name"] = "hcom_send_" if is_send else "hcom_allReduce_"
    for row, (_, plane, at, flag) in zip(tables["src_hccl_task"], cells, strict=True):
        row |= {"plane_id": plane, "size": at + 1, "transport_type": "RDMA", "rdma_type": PAYLOAD if flag else "N/A"}
    loops = {
        (op, plane): bursts_by_loop(
            [(flag, 10 * at + 1, at + 1) for o, p, at, flag in cells if (o, p) == (op, plane)], 2 if is_send else 4
        )
        for op, is_send, _ in planes
        for plane in (0, 1)
    }
    speeds = dict(run_stage("rec_comm_tasks", columns="task_id, bandwidth", **tables))
    assert [speeds[n] for n in range(len(cells))] == approx([loops[op, plane][0][at] for op, plane, at, _ in cells])
    assert run_stage("comm_transfers", columns="size_bytes, duration", **tables) == sorted(
        burst for _, closed, _ in loops.values() for burst in closed
    )
    assert run_stage("comm_quality", columns="code, count", where="code LIKE 'bursts%'", **tables) == [
        ("bursts_without_closer", sum(unclosed for _, _, unclosed in loops.values()))
    ]


def test_calls_are_numbered_from_the_start_of_collection_and_by_replay(run_stage):
    tables = launched([(10, 19), (20, 29), (30, 39)], [(11, 100), (21, 600, 800), (31, 700, 900)])
    tables["src_devices"] = [DERIVED[0] | {"begin_ns": 500}]
    suffixes = ["-1_1", "0_1", "1_1", "0_2", "1_2"]
    assert run_stage("comm_ops", columns="name", order="start_ns", **tables) == [
        (f"hcom_allReduce__271_{suffix}",) for suffix in suffixes
    ]


def test_tasks_outside_every_call_are_kept_and_counted(run_stage):
    tables = launched([(10, 19), (30, 39)], [(11, 100), (25, 200), (31, 300), (45, 400)])
    assert run_stage("comm_tasks", columns="start_ns, op_uid", **tables) == [
        (100, 1),
        (200, None),
        (300, 2),
        (400, None),
    ]
    assert run_stage("comm_ops", columns="start_ns, duration_ns", **tables) == [(100, 5), (300, 5)]
    assert run_stage("comm_quality", columns="code, count", **tables) == [("comm_tasks_without_operator", 2)]
    assert run_stage("export_comm_ops", columns="start_ns, duration", **tables) == [(100, 5), (200, 105)]
    assert run_stage("export_comm_tasks", columns="start_ns", **tables) == [(100,), (200,), (300,)]


def test_old_tables_without_threads_still_find_their_calls(run_stage):
    tables = launched([(10, 19)], [(11, 100)])
    tables["src_hccl_task"][0]["thread_id"] = None
    assert run_stage("comm_tasks", columns="op_uid", **tables) == [(1,)]


def stored(launch, **fields):
    about = {"op_name": f"hcom_send__271_{launch}_1", "group_name": "9271", "connection_id": -1, "is_master": 1}
    return about | {"first_timestamp": launch, "timestamp": 100 * launch, "duration": 50} | fields


def test_calls_that_share_a_connection_keep_their_own_details(run_stage):
    details = [{"timestamp": n, "connection_id": -1, "count": n, "data_type": "FP32"} for n in (1, 2)]
    tables = {"src_comm_task": [stored(1), stored(2)], "src_comm_op": details}
    assert run_stage("comm_ops", columns="element_count, size_bytes", **tables) == [(1, 4), (2, 8)]
    events = run_stage("timeline_comm_calls", columns="event", where="start_ns > 0", **tables)
    assert [json.loads(event)["args"]["count"] for (event,) in events] == [2, 2]


def test_a_call_without_details_has_the_defaults_in_the_timeline(run_stage):
    [(event,)] = run_stage("timeline_comm_calls", columns="event", where="start_ns > 0", src_comm_task=[stored(1)])
    expected = {"connection_id": -1, "model id": NO_ID, "data_type": "N/A", "alg_type": "N/A", "count": -1}
    assert json.loads(event)["args"] == expected


def test_a_call_without_a_master_is_left_out_of_the_reports(run_stage):
    tables = {"src_comm_task": [stored(1, hccl_name="Memcpy"), stored(2, hccl_name="Memcpy", is_master=0)]}
    assert run_stage("export_entries", columns="entry", **tables) == [("hcom_send__271_1_1@9271",)]
    assert run_stage("comm_quality", columns="code, count", **tables) == [("comm_tasks_without_operator", 1)]


def test_an_expansion_belongs_to_the_call_during_which_it_ran_whatever_its_number(run_stage):
    expanded = stored(1, timestamp=210, duration=20, source=0, plane_id=1, hccl_name="Memcpy")
    tables = {"src_comm_task": [stored(1), stored(2)], "src_kfc_task": [expanded]}
    assert run_stage("comm_tasks", columns="op_uid", where="plane_id = 1", **tables) == [(2,)]
    assert run_stage("export_entries", columns="entry", **tables) == [
        (f"hcom_send__271_{n}_1@9271",) for n in (1, 1, 2)
    ]


def test_tasks_from_the_ai_cpu_are_matched_by_the_number_of_the_last_flip(run_stage):
    key = {"stream_id": 5, "task_id": 1, "context_id": NO_ID}
    tables = {
        "src_mc2_comm_info": [{"group_name": "9271", "aicpu_kfc_stream_id": 4, "comm_stream_ids": "5,x"}],
        "rec_tasks": [key | {"task_uid": n, "start_ns": n, "duration": 1} for n in (100, 200, 300)],
        "src_device_flip": [{"stream_id": 5, "timestamp": t, "flip_num": n} for t, n in ((150, 7), (250, 65535))],
        "src_kfc_flip": [{"stream_id": 5, "timestamp": t, "flip_num": n} for t, n in ((10, 7), (30, 8), (50, 9))],
        "src_kfc_info": [key | {"timestamp": t, "size": t} for t in (20, 40, 60)],
    }
    assert run_stage("sqlite_kfc_runs", columns="size_bytes, start_ns", **tables) == [(20, 200), (40, 300), (60, None)]
    assert run_stage("sqlite_quality", columns="count", where="code LIKE 'aicpu_comm%'", **tables) == [(1,)]


def test_times_are_those_of_the_main_plane_and_the_peer_wait_of_any(run_stage):
    side = WAIT | {"plane_id": 2, "is_master": False, "duration": 70}
    tasks = in_order(side, WAIT, copy("ON_CHIP"), WAIT, copy("HCCS"), WAIT)
    times = "elapse_ns, transit_ns, wait_ns, synchronization_ns, peer_wait_ns"
    assert run_stage("comm_ops", columns=times, rec_comm_ops=[call()], rec_comm_tasks=tasks) == [(45, 5, 15, 10, 70)]


def test_level_0_knows_no_waits_sizes_or_planes(run_stage):
    tasks = in_order({"name": "N/A", "plane_id": -1, "size_bytes": -1, "bandwidth": -0.2})
    tables = {"rec_comm_ops": [call()], "rec_comm_tasks": tasks}
    assert run_stage("comm_ops", columns="transit_ns, wait_ns, peer_wait_ns", **tables) == [(None, None, None)]
    columns = "name, plane_id, size_bytes, bandwidth_gbps, tid"
    assert run_stage("comm_tasks", columns=columns, **tables) == [(None, None, None, None, 1)]


def test_copies_are_booked_under_their_link_and_unfamiliar_ones_by_their_record(run_stage):
    links = [copy("HCCS_SW"), copy("HCCS", name="Teleport"), copy("ON_CHIP"), copy("UB"), copy("HCCS", 0, "Ping")]
    tables = {"rec_comm_ops": [call()], "rec_comm_tasks": in_order(*links)}
    assert run_stage("comm_traffic", columns="transport, transfers, size_bytes", **tables) == [
        ("HCCS", 2, 200),
        ("SDMA", 1, 100),
    ]
    assert run_stage("comm_matrix", columns="transport", **tables) == [("HCCS",), ("LOCAL",), ("SDMA",)]
    assert run_stage("comm_quality", columns="code, count", **tables) == [("unknown_comm_task", 1)] * 2


def test_a_burst_takes_up_the_waits_before_its_closer(run_stage):
    tasks = in_order(payload(4000), payload(6000), WAIT, WAIT, WAIT, WAIT, WAIT)
    tables = {"rec_comm_ops": [call()], "rec_comm_tasks": tasks}
    assert run_stage("comm_ops", columns="transit_ns, wait_ns, synchronization_ns", **tables) == [(55, 5, 0)]
    assert run_stage("comm_traffic", columns="transport, transfers, size_bytes", **tables) == [("RDMA", 1, 10000)]


def test_the_kind_is_parsed_from_the_name(run_stage):
    kinds = {
        "hcom_reduceScatter__097_0_1": ("reduceScatter", False),
        "hcom_reduce__097_0_1": ("reduce", False),
        "hcom_alltoallv__097_-1_1": ("alltoallv", False),
        "hcom_batchSendRecv__128_3_1": ("batchSendRecv", True),
        "hcom_receive__N/A_3_1": ("receive", True),
        "MatmulAllReduceMc2AicpuKernel_612_0_1": ("allReduce", False),
        "hcom_shuffle__097_0_1": ("shuffle", False),
    }
    calls = [call(n, name=name) for n, name in enumerate(kinds)]
    assert run_stage("comm_ops", columns="kind, is_p2p", order="op_uid", rec_comm_ops=calls) == list(kinds.values())


def test_the_frameworks_matrix_gets_the_kind_of_the_groups_calls(run_stage):
    calls = [call(1, name="hcom_reduceScatter__097_0_1", group_hash="97")]
    matrix = [{"group_hash": "97", "kind": kind} for kind in ("reduce", "allgather")]
    assert run_stage("comm_matrix", columns="kind", rec_comm_ops=calls, rec_comm_matrix=matrix) == [
        ("allGather",),
        ("reduceScatter",),
    ]


def overlap_tables(kernels, calls, others=()):
    return {
        "rec_kernels": [{"task_uid": s, "start_ns": s, "duration": e - s, "name": name} for s, e, name in kernels],
        "rec_comm_ops": [call(s, start_ns=s, duration=e - s) for s, e in calls],
        "rec_tasks": [{"task_uid": s, "start_ns": s, "duration": e - s, "host_type": kind} for s, e, kind in others],
    }


def test_overlap_joins_what_touches_and_counts_events_as_free(run_stage):
    kernels = [(1, 10, "Add"), (10, 20, "Add"), (50, 60, "Add")]
    tables = overlap_tables(kernels, [(15, 30), (55, 58)], [(70, 71, "EVENT_RECORD")])
    assert run_stage("overlap", columns="kind, start_ns, end_ns", where="kind <> 'communication'", **tables) == [
        ("computing", 1, 20),
        ("computing", 50, 60),
        ("free", 30, 50),
        ("free", 60, 71),
        ("uncovered", 20, 30),
    ]


def test_neither_an_event_wait_nor_a_driving_kernel_covers_a_collective(run_stage):
    tables = overlap_tables([(10, 30, "allreduceAicpuKernel")], [(10, 30)], [(10, 30, "EVENT_WAIT")])
    assert run_stage("overlap", columns="kind, duration_ns", **tables) == [("communication", 20), ("uncovered", 20)]
    assert run_stage("export_overlap", columns="tid", **tables) == [(1,), (2,)]


def test_only_the_vendors_timeline_has_empty_uncovered_events(run_stage):
    tables = overlap_tables([(10, 15, "Add"), (25, 30, "Add")], [(10, 30)])
    assert run_stage("overlap", columns="start_ns, end_ns", where="kind = 'uncovered'", **tables) == [(15, 25)]
    assert run_stage("export_overlap", columns="start_ns, end_ns", where="tid = 2", **tables) == [
        (10, 10),
        (15, 25),
        (30, 30),
    ]
