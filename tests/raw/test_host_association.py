"""How the host's records are tied to each other, by thread and time."""

import pytest

from support.raw import EPOCH, U32, Prof, read, tensor


@pytest.fixture
def prof(tmp_path):
    return Prof(tmp_path)


def test_a_record_belongs_to_the_call_of_its_own_thread_and_the_end_is_inside(prof):
    prof.call("node", "launch", 100, 200, "A", thread=1)
    prof.call("node", "launch", 150, 250, "B", thread=2)
    prof.describe(200, "A", thread=1)
    prof.describe(151, "B", thread=2)
    prof.describe(100, "too early", thread=1)
    prof.track(160, 1, thread=2)
    prof.track(170, 2, thread=1)
    prof.track(201, 3, thread=1)
    names, connections, quality = read(
        prof.write(),
        "SELECT task_id, op_name, thread_id FROM src_task_info ORDER BY 1",
        "SELECT task_id, connection_id FROM src_host_task ORDER BY 1",
        "SELECT code, count FROM raw_host_quality WHERE count > 0 ORDER BY 1",
    )
    assert names == [(1, "B", 2), (2, "A", 1)]
    assert connections == [(1, 1), (2, 0), (3, -1)]
    assert quality == [("descriptions_without_call", 1), ("kernels_undescribed", 1)]


def test_threads_that_share_a_stream_share_its_batches(prof):
    prof.track(10, 65535, thread=1)
    prof.track(20, 0, thread=2)
    prof.track(30, 1, "FLIP_TASK", flip=1, thread=1)
    prof.track(40, 2, thread=2)
    prof.track(50, 9, "MAINTENANCE")
    prof.track(60, 3, device=1 << 12)
    rows = read(prof.write(), "SELECT task_id, batch_id FROM src_host_task ORDER BY timestamp")
    assert rows == [(65535, 0), (0, 1), (2, 1)]


def test_a_collective_goes_on_after_the_node_and_the_acl_call_inside_it(prof):
    prof.call("node", "launch", 100, 900, "hcom_allReduce_")
    prof.call("acl", "aclrtLaunch", 190, 320)
    prof.call("node", "launch", 200, 300, "allreduceAicpuKernel")
    prof.describe(201, "allreduceAicpuKernel", core=9)
    prof.track(250, 1, "KERNEL_AICPU")
    prof.call("communication", "master", 400, 500, "hcom_allReduce_")
    prof.track(450, 2, "NOTIFY_WAIT")
    calls, tasks, kernels = read(
        prof.write(),
        "SELECT op_name, connection_id, kfc_connection_id, count, group_name FROM src_hccl_op",
        "SELECT task_id, is_master, plane_id, name FROM src_hccl_task",
        "SELECT task_id, op_name, task_type FROM src_task_info",
    )
    assert calls == [("hcom_allReduce_", 0, 2, -1, "N/A")]
    assert tasks == [(2, 1, -1, "N/A")]
    assert kernels == [(1, "allreduceAicpuKernel", "AI_CPU")]


def test_tensors_continue_over_records_that_another_thread_interrupts(prof):
    prof.operator(100, "A", 1)
    prof.operator(100, "B", 2, thread=2)
    prof.operator(200, "C", 3)
    first, second = (tensor(0, 2, 3), tensor(0)), (tensor(0, 4, layout=4 | 16 << 8), tensor(1, 5, element=27))
    prof.tensors(101, *first)
    prof.tensors(101, tensor(1, 9), thread=2)
    prof.tensors(101, *second)
    prof.tensors(201, *second)
    prof.tensors(201, *first)
    columns = "input_shapes, input_formats, output_shapes, output_data_types"
    assert read(prof.write(), f"SELECT {columns} FROM src_task_info ORDER BY task_id") == [
        ('"2,3;;4"', "ND;ND;FRACTAL_Z:16", '"5"', "DT_BF16"),
        ("N/A", "N/A", '"9"', "FLOAT16"),
        ('"4;2,3;"', "FRACTAL_Z:16;ND;ND", '"5"', "DT_BF16"),
    ]


@pytest.mark.parametrize(("level", "expected"), [(0, [("Add", "N/A", 0)]), (1, [])])
def test_only_at_level_0_is_an_undescribed_operator_named_by_its_node(tmp_path, level, expected):
    prof = Prof(tmp_path, level=level)
    prof.call("node", "launch", 100, 200, "Add")
    prof.track(150, 1)
    assert read(prof.write(), "SELECT op_name, op_type, block_num FROM src_task_info") == expected


def test_a_captured_graph_is_described_without_nodes_and_replayed(prof):
    prof.host("compact.capture_stream_info", 50, (24, "5H", 0, 2, 1, 48, 0))
    listed = b"".join(tensor(0, size) for size in range(1, 8))
    head = (24, "5I2H2Q", 48, 0, 2, 1, 2, 8, 0, prof.hash("Concat1"), prof.hash("Concat"))
    prof.host("variable.capture_op_info", 90, head, (84, "I308s", 7, listed), length=64 + 308, age="unaging")
    prof.track(100, 1, "KERNEL_AIVEC", kernel="concat_bin")
    prof.track(110, 2, "KERNEL_MIX_AIC", kernel="fa_bin")
    for start in (1000, 2000):
        prof.run(1, start, start + 10)
        prof.run(2, start + 20, start + 50)
        prof.run(2, start + 21, start + 49, context=0)
    columns = "name, op_type, core_type, model_id, context_id, input_shapes, duration"
    assert read(prof.write(), f"SELECT {columns} FROM rec_kernels ORDER BY start_ns") == 2 * [
        ("Concat1", "Concat", "AI_VECTOR_CORE", 48, U32, '"1;2;3;4;5;6;7"', 10),
        ("fa_bin", "fa_bin", "MIX_AIC", 48, 0, "N/A", 28),
    ]


def test_events_pair_up_into_the_call_that_gives_a_task_its_model(prof):
    for tick in (100, 200, 300):
        prof.call("model", "ModelExecute", tick, 2**64 - 1, item=7, request=3)
    prof.track(150, 1, "MODEL_EXECUTE")
    prof.track(350, 2, "EVENT_RECORD")
    calls, tasks, quality = read(
        prof.write(),
        "SELECT name, item_id, duration FROM rec_calls",
        "SELECT model_id, request_id FROM src_host_task ORDER BY task_id",
        "SELECT code, count FROM raw_host_quality WHERE count > 0",
    )
    assert (calls, tasks, quality) == ([("ModelExecute", "7", 100)], [(7, 3), (U32, -1)], [("events_unpaired", 1)])


def test_an_mstx_text_is_joined_across_a_split_character(prof):
    text = ("x" * 155 + "训练").encode()
    for segment in (1, 0):
        piece = text[156 * segment :][:156]
        fields = (24, "HH", 1, segment), (40, "I", 9), (64, "3Q", 100, 400, 5), (100, "156s", piece)
        prof.host("additional.msproftx", 400, *fields)
    prof.host("additional.msproftx", 500, (40, "I", 9), (64, "2Q", 500, 0), (100, "3s", b"old"))
    rows = read(prof.write(), f"SELECT name, thread_id, start_ns - {EPOCH}, duration FROM rec_calls ORDER BY start_ns")
    assert rows == [(text.decode(), 9, 100, 300), ("old", 9, 500, 0)]
