"""The host load, batch ids and association, rule by rule and against plain loops."""

from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

U32 = 4294967295
DESTROYED = 65535


def logged(task_id, start, stream_id=1, **more):
    return {
        "stream_id": stream_id,
        "task_id": task_id,
        "start_time": start,
        "task_time": 5,
        "task_type": "AI_CORE",
    } | more


def launch(task_id, connection_id, **more):
    row = {"stream_id": 1, "task_id": task_id, "batch_id": 0, "context_ids": str(U32), "task_type": "KERNEL_AICORE"}
    return row | {"connection_id": connection_id, "timestamp": connection_id, "request_id": -1} | more


def operator(task_id, name, **more):
    return {"stream_id": 1, "task_id": task_id, "batch_id": 0, "context_id": U32, "op_name": name} | more


def flip(task_id, time, stream_id=1, flip_num=1):
    return {"stream_id": stream_id, "task_id": task_id, "timestamp": time, "flip_num": flip_num}


def batches(run_stage, tasks, flips):
    found = run_stage("sqlite_device_log", "batch_id", "row_id", src_acsq_task=tasks, src_device_flip=flips)
    return [batch for (batch,) in found]


def test_tasks_just_before_a_late_flip_belong_to_the_new_batch(run_stage):
    tasks = [logged(65534, 10), logged(65535, 20), logged(0, 30), logged(1, 40), logged(3, 60)]
    assert batches(run_stage, tasks, [flip(2, 50)]) == [0, 0, 1, 1, 1]


def test_a_flip_that_no_task_follows_moves_nothing(run_stage):
    assert batches(run_stage, [logged(65535, 20), logged(0, 30)], [flip(2, 50)]) == [0, 0]


def test_a_destroyed_stream_starts_a_batch_without_moving_earlier_tasks(run_stage):
    tasks = [logged(0, 10), logged(1, 20), logged(0, 40)]
    assert batches(run_stage, tasks, [flip(DESTROYED, 30, flip_num=DESTROYED)]) == [0, 0, 1]


def batches_by_loop(tasks, flips):
    found = {}
    for stream in {task["stream_id"] for task in tasks}:
        waiting = sorted((f for f in flips if f["stream_id"] == stream), key=lambda f: f["timestamp"])
        batch, since_flip = 0, []
        for index, task in sorted(enumerate(tasks), key=lambda pair: pair[1]["start_time"]):
            if task["stream_id"] != stream:
                continue
            while waiting and waiting[0]["timestamp"] <= task["start_time"]:
                passed, batch = waiting.pop(0), batch + 1
                while passed["flip_num"] != DESTROYED and since_flip and since_flip[-1][1] < passed["task_id"]:
                    found[since_flip.pop()[0]] = batch
                since_flip = []
            found[index] = batch
            since_flip.append((index, task["task_id"]))
    return [found[index] for index in range(len(tasks))]


times, small_ids, streams = st.integers(1, 30), st.integers(0, 5), st.integers(0, 2)


@given(
    st.lists(st.builds(logged, small_ids, times, streams), min_size=15, max_size=40),
    st.lists(st.builds(flip, small_ids, times, streams, st.sampled_from([1, 1, DESTROYED])), min_size=2, max_size=8),
)
def test_batch_ids_equal_a_plain_loop(run_stage, tasks, flips):
    assert batches(run_stage, tasks, flips) == batches_by_loop(tasks, flips)


def associate_by_loop(tasks, launches, has_batches):
    """The connection id of each execution, by start."""
    runs, hosts, found = defaultdict(list), defaultdict(list), []
    for task in sorted(tasks, key=lambda task: task["start_time"]):
        runs[task["task_id"]].append(task["start_time"])
    for row in sorted(launches, key=lambda row: row["timestamp"]):
        hosts[row["task_id"]].append(row)
    for task_id, starts in runs.items():
        rows = hosts[task_id]
        if has_batches:
            rows = rows * len(starts) if len(rows) == 1 else []
        elif len(rows) == 1 and rows[0]["request_id"] == 0:
            rows = rows * len(starts)
        elif len(rows) != len(starts):
            rows = [row for row in rows if row["task_type"] != "PROFILER_TRACE_EX"]
        found += [(start, rows[k]["connection_id"] if k < len(rows) else None) for k, start in enumerate(starts)]
    return sorted(found)


@given(
    st.lists(st.builds(logged, small_ids, times), min_size=5, max_size=15, unique_by=lambda task: task["start_time"]),
    st.lists(
        st.builds(
            launch,
            small_ids,
            times,
            request_id=st.sampled_from([-1, 0]),
            task_type=st.sampled_from(["KERNEL_AICORE", "PROFILER_TRACE_EX"]),
        ),
        min_size=4,
        max_size=12,
        unique_by=lambda row: row["connection_id"],
    ),
    st.booleans(),
)
def test_association_equals_a_plain_loop(run_stage, tasks, launches, has_batches):
    found = run_stage(
        "tasks",
        "start_ns, connection_id",
        src_acsq_task=tasks,
        src_host_task=launches,
        src_devices=[{"has_batches": has_batches}],
    )
    assert found == associate_by_loop(tasks, launches, has_batches)


def test_block_numbers_reach_every_replay_and_the_last_record_wins(run_stage):
    operators = [operator(7, "Old", block_num=1), operator(7, "Add", block_num=70000, mix_block_num=2)]
    found = run_stage(
        "tasks", "name, block_num, mix_block_num", src_acsq_task=[logged(7, 10), logged(7, 20)], src_task_info=operators
    )
    assert found == [("Add", 70000, 2)] * 2


def test_block_numbers_of_the_scheduler_replace_those_of_the_launch(run_stage):
    found = run_stage(
        "tasks",
        "block_num, mix_block_num",
        src_acsq_task=[logged(7, 10)],
        src_task_info=[operator(7, "Add", block_num=1, mix_block_num=0)],
        src_ts_block_num=[{"stream_id": 1, "task_id": 7, "timestamp": 9, "block_num": 2 * 65536 + 24}],
    )
    assert found == [(24, 48)]


def test_an_operator_without_an_execution_is_counted(run_stage):
    tables = {"src_acsq_task": [logged(7, 10)], "src_task_info": [operator(7, "Add"), operator(8, "Lost")]}
    assert run_stage("quality", "count", where="code = 'operators_without_execution'", **tables) == [(1,)]


def test_a_host_task_gives_one_row_per_context_and_no_id_is_narrowed(run_stage):
    row = launch(70000, 1, stream_id=65539, batch_id=65537, context_ids=f"2,3,{U32}")
    found = run_stage("host_tasks", "stream_id, task_id, batch_id, context_id", src_host_task=[row])
    assert found == [(65539, 70000, 65537, context) for context in (2, 3, None)]


def test_host_tasks_count_their_executions(run_stage):
    tables = {"src_host_task": [launch(1, 1), launch(2, 2)], "src_acsq_task": [logged(1, 10), logged(1, 20)]}
    assert run_stage("host_tasks", "task_id, executions", **tables) == [(1, 2), (2, 0)]


def test_chip_15_takes_the_smallest_stream_of_a_task_id_from_the_host(run_stage):
    found = run_stage(
        "tasks",
        "task_id, stream_id, connection_id",
        src_devices=[{"chip_id": 15, "tasks_source": "derived"}],
        src_host_task=[launch(70000, 1, stream_id=9), launch(70000, 2, stream_id=4)],
        src_acsq_task=[logged(70000, 10, stream_id=65535), logged(5, 20, stream_id=3)],
    )
    assert found == [(5, 3, None), (70000, 4, 2)]


def test_a_numeric_device_type_gets_the_name_it_has_on_that_chip(run_stage):
    log = [{"stream_id": 1, "task_id": 1, "running": 10, "complete": 30, "task_type": "9"}]
    log = [row | {"running_frac": 0, "complete_frac": 0} for row in log]
    assert run_stage("tasks", "task_type, duration_ns", src_devices=[{"chip_id": 4}], src_hwts_task=log) == [
        ("SDMA_SQE", 20)
    ]


def test_the_kth_execution_of_a_key_has_its_kth_row_of_counters(run_stage):
    found = run_stage(
        "rec_counters",
        "task_uid, counters",
        src_acsq_task=[logged(7, 20), logged(7, 10)],
        src_task_info=[operator(7, "Add")],
        src_metrics=[{"stream_id": 1, "task_id": 7, "batch_id": 0, "counters": [value]} for value in (1.5, 2.5)],
    )
    assert found == [(1, [1.5]), (2, [2.5])]
