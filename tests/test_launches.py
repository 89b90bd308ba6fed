"""From a kernel to its launch and its code."""

import pytest

from support.host import call, kernel, launch, links
from support.results import rows

SOURCE = "operator, outer_operator, module, call_stack"
EVALUATE = "autograd::engine::evaluate_function: "


def source(run_stage, calls, linked, columns=SOURCE):
    (found,) = run_stage(
        "launches", columns, rec_calls=calls, rec_kernels=[kernel(1, 900, 910)], rec_links=links(k1=linked)
    )
    return found


def test_without_a_framework_the_launch_is_the_node_call_with_the_connection_id(run_stage):
    calls = [call(1, "KernelLaunch", 11, 12, "runtime", connection_id=1), launch(1, 10, 15), launch(2, 20, 45)]
    tables = {"rec_calls": calls, "rec_kernels": [kernel(1, 40, 42), kernel(2, 43, 50), kernel(3, 60, 70)]}
    found = run_stage("launches", "task_uid, call_uid, launch_ns, delay_ns, operator", **tables)
    assert found == [(1, 1001, 10, 25, None), (2, 1002, 20, 0, None)]
    assert run_stage("launch_quality", "count", **tables) == [(1,)]


def test_the_operator_is_the_innermost_with_a_namespace_and_the_outer_one_is_no_range(run_stage):
    calls = [
        call(1, "ProfilerStep#1", 0, 500),
        call(2, "forward", 1, 400),
        call(3, "nn.Module: Net_0", 2, 300, "python"),
        call(4, "nn.Module: Conv2d_0", 3, 200, "python"),
        call(5, "aten::conv2d", 10, 100, call_stack="far"),
        call(6, "aten::_convolution", 20, 90, call_stack="near"),
        call(7, "aten::empty", 30, 40, call_stack="sibling"),
        call(8, "Conv2D", 40, 50),
        call(9, "aten::add", 35, 60, thread_id=2, call_stack="other thread"),
    ]
    assert source(run_stage, calls, 8) == ("aten::_convolution", "aten::conv2d", "Conv2d_0", "near")


def test_a_custom_function_is_an_operator_and_a_bare_launch_is_its_own(run_stage):
    calls = [call(1, "FusedRope", 0, 50, sequence_number=4), call(2, "aclnnRope", 10, 20), call(3, "triton_0", 60, 70)]
    assert source(run_stage, calls, 2) == ("FusedRope", "FusedRope", None, None)
    assert source(run_stage, calls, 3) == ("triton_0", "triton_0", None, None)


def test_the_backward_pass_has_the_module_and_stack_of_the_operator_that_made_its_node(run_stage):
    calls = [
        call(1, "aten::empty", 0, 5, sequence_number=7, call_stack="before"),
        call(2, "nn.Module: Linear_0", 10, 50, "python"),
        call(3, "aten::addmm", 20, 30, sequence_number=7, call_stack="forward"),
        call(4, EVALUATE + "AddmmBackward0", 100, 200, thread_id=2, sequence_number=-1),
        call(5, "AddmmBackward0", 101, 150, thread_id=2, sequence_number=7),
        call(6, "aten::sum", 160, 190, thread_id=2),
        call(7, "aclnnReduceSum", 170, 180, thread_id=2),
    ]
    found = source(run_stage, calls, 7, SOURCE + ", is_backward")
    assert found == ("aten::sum", EVALUATE + "AddmmBackward0", "Linear_0", "forward", True)


def test_a_replayed_task_has_a_launch_but_no_delay(run_stage):
    replays = [kernel(uid, 100 * uid, 100 * uid + 5, connection_id=1, model_id=3, name="k") for uid in (1, 2)]
    found = run_stage("launches", "launch_ns, delay_ns, is_replayed", rec_calls=[launch(1, 5, 9)], rec_kernels=replays)
    assert found == [(5, None, True)] * 2


@pytest.mark.parametrize("name", ["pytorch-db-level2", "pytorch-text-level2", "pytorch-text-level0"])
def test_every_kernel_of_a_real_capture_resolves(shared, analysed, name):
    out = analysed(shared / "captures/real" / name / "rank0_ascend_pt")
    assert rows(out, "SELECT count(*), count(operator), count(launch_ns) FROM launches") == [(187, 187, 187)]
    assert rows(out, "SELECT count(*) FROM launches SEMI JOIN ranges ON outer_operator = name") == [(0,)]
    convolutions = rows(
        out,
        "SELECT operator, outer_operator, module FROM launches JOIN kernels USING (task_uid) "
        "WHERE regexp_full_match(name, 'Conv2D\\d*') ORDER BY start_ns",
    )
    assert convolutions == [("aten::_convolution", "aten::conv2d", f"Conv2d_{n}") for n in range(5)]


def test_a_database_and_its_text_export_give_the_same_launches(made, analysed):
    query = f"SELECT name, launch_ns, issue_ns, {SOURCE} FROM launches JOIN kernels USING (task_uid) ORDER BY ALL"
    from_database, from_text = (rows(analysed(made(form=form)), query) for form in ("unified", "text"))
    assert from_database == from_text
    # The generated backward pass has one GELU more than the forward pass.
    assert {row[5] for row in from_text if row[3] == "aten::gelu_backward"} == {"GELU_0", "GELU_1", None}
