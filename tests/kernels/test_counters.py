import pytest

from support.results import quality, rows

CUBE = ["aic_total_time", "aic_mac_ratio_extra", "aic_scalar_ratio", "aic_mte2_ratio", "aic_fixpipe_ratio"]
VECTOR = ["aiv_total_time", "aiv_vec_ratio", "aiv_mac_ratio", "aiv_scalar_ratio", "aiv_mte2_ratio", "aiv_mte3_ratio"]
ONE_CORE = ["total_time", "vec_exe_ratio", "mac_exe_ratio", "scalar_exe_ratio", "mte2_exe_ratio", "mte3_exe_ratio"]


def counted(names, *readings, core_type="AI_CORE"):
    """Kernels of 100 us. A counter that a reading does not name is 0, as the vendor stores it."""
    return {
        "rec_counter_names": [{"position": at, "name": name} for at, name in enumerate(names, 1)],
        "rec_counters": [
            {"task_uid": uid, "counters": [reading.get(name, 0) for name in names]}
            for uid, reading in enumerate(readings)
        ],
        "kernel_runs": [{"task_uid": uid, "duration_ns": 100_000, "operator_id": 1} for uid in range(len(readings))],
        "operators": [{"operator_id": 1, "core_type": core_type}],
    }


def verdicts(run_stage, tables):
    return run_stage("kernel_pipes", columns="bound_pipe, bound_ratio, is_possible", order="task_uid", **tables)


def test_every_pipe_of_the_core_that_ran_can_be_the_limit(run_stage):
    tables = counted(
        CUBE + VECTOR,
        {"aic_total_time": 90, "aic_mac_ratio_extra": 0.9, "aic_mte2_ratio": 0.5},
        {"aic_total_time": 90, "aic_mac_ratio_extra": 0.2, "aic_fixpipe_ratio": 0.8},
        {"aiv_total_time": 90, "aiv_vec_ratio": 0.1, "aiv_mte2_ratio": 0.97},
        {"aiv_total_time": 90, "aiv_vec_ratio": 0.1, "aiv_scalar_ratio": 0.4},
        {"aiv_total_time": 90, "aiv_vec_ratio": 0.1, "aiv_mte3_ratio": 0.6},
        {"aiv_total_time": 90},
        {},
    )
    limits = [
        ("mac", 0.9),
        ("fixpipe", 0.8),
        ("mte2", 0.97),
        ("scalar", 0.4),
        ("mte3", 0.6),
        (None, None),
        (None, None),
    ]
    assert verdicts(run_stage, tables) == [(*limit, True) for limit in limits]


def test_a_core_that_ran_briefly_does_not_limit_a_mixed_kernel(run_stage):
    reading = {"aic_total_time": 95, "aic_mac_ratio_extra": 0.6, "aiv_vec_ratio": 0.9}
    tables = counted(CUBE + VECTOR, reading | {"aiv_total_time": 5}, reading | {"aiv_total_time": 95})
    assert verdicts(run_stage, tables) == [("mac", 0.6, True), ("vec", 0.9, True)]


def test_impossible_counters_give_no_verdict_and_are_counted(run_stage):
    tables = counted(
        CUBE + VECTOR,
        {"aiv_total_time": 190, "aiv_vec_ratio": 0.5},
        {"aiv_total_time": 500, "aiv_vec_ratio": 0.5},
        {"aiv_total_time": 1e300, "aiv_vec_ratio": 0.5},
        {"aiv_total_time": 90, "aiv_vec_ratio": 7},
        {"aiv_total_time": 90, "aiv_vec_ratio": 0.5, "aiv_mte2_ratio": -0.1},
    )
    assert verdicts(run_stage, tables) == [("vec", 0.5, True)] + [(None, None, False)] * 4
    assert run_stage("counter_quality", columns="code, count", **tables) == [("impossible_counters", 4)]


def test_impossible_counters_give_no_cycles_to_hold_against_flops(run_stage):
    cycles = {"aic_total_cycles": 1000, "aic_mac_ratio_extra": 0.5}
    tables = counted([*CUBE, "aic_total_cycles"], cycles | {"aic_total_time": 90}, cycles | {"aic_total_time": 500})
    assert run_stage("kernel_pipes", "mac_cycles", "task_uid", **tables) == [(500,), (None,)]


def test_counters_leave_out_the_idle_core_and_pipes_that_a_core_lacks(run_stage):
    tables = counted(CUBE + VECTOR, {"aiv_total_time": 3.91, "aiv_vec_ratio": 0.25})
    assert dict(run_stage("kernel_counters", columns="counter, value", **tables)) == {
        "aiv_total_time_ns": 3910,
        "aiv_vec_ratio": 0.25,
        "aiv_scalar_ratio": 0,
        "aiv_mte2_ratio": 0,
        "aiv_mte3_ratio": 0,
    }


@pytest.mark.parametrize(("core_type", "core"), [("AI_CORE", "aic"), ("AI_VECTOR_CORE", "aiv")])
def test_a_chip_with_one_kind_of_core_gets_the_same_names(run_stage, core_type, core):
    tables = counted(ONE_CORE, {"total_time": 50, "vec_exe_ratio": 0.3, "mte2_exe_ratio": 0.7}, core_type=core_type)
    assert dict(run_stage("kernel_counters", columns="counter, value", **tables)) == {
        f"{core}_total_time_ns": 50_000,
        f"{core}_scalar_ratio": 0,
        f"{core}_mte2_ratio": 0.7,
        "aic_mac_ratio": 0,
        "aiv_vec_ratio": 0.3,
        "aiv_mte3_ratio": 0,
    }
    assert verdicts(run_stage, tables) == [("mte2", 0.7, True)]


def test_another_counter_group_is_kept_and_gives_no_verdict(run_stage):
    tables = counted(["aic_total_time", "aic_l1_read_bw"], {"aic_total_time": 50, "aic_l1_read_bw": 12.5})
    assert ("aic_l1_read_bw", 12.5) in run_stage("kernel_counters", columns="counter, value", **tables)
    assert verdicts(run_stage, tables) == [(None, None, True)]


def test_a_kernel_has_each_counter_once(made, analysed):
    [(readings, keys, kernels)] = rows(
        analysed(made()),
        "SELECT count(*), count(DISTINCT (task_uid, counter)), count(DISTINCT task_uid) FROM kernel_counters",
    )
    assert readings == keys
    assert [(kernels,)] == rows(analysed(made()), "SELECT count(*) FROM kernels WHERE core_type <> 'AI_CPU'")


def test_115_seconds_of_vector_time_in_a_real_kernel_give_no_verdict(shared, analysed):
    out = analysed(shared / "captures/real/910b-eye")
    assert rows(out, "SELECT op_type, bound_pipe FROM kernels") == [("Eye", None)]
    assert quality(out)["impossible_counters"] == 1


def test_real_chips_and_formats_share_their_counter_names(shared, analysed):
    def names(capture):
        return set(rows(analysed(shared / "captures/real" / capture), "SELECT DISTINCT counter FROM kernel_counters"))

    database = names("pytorch-db-level2/rank0_ascend_pt")
    assert len(database) == 24
    assert names("pytorch-text-level2/rank0_ascend_pt") == database
    assert set() < names("310b-addcmul") < database
    assert rows(analysed(shared / "captures/real/310b-addcmul"), "SELECT bound_pipe FROM kernels") == [("scalar",)]


@pytest.mark.parametrize(
    ("stage", "count"), [("operators", "count(DISTINCT operator_id)"), ("kernel_groups", "count(*)")]
)
def test_shapes_that_differ_only_in_every_eighth_letter_are_told_apart(run_stage, stage, count):
    """DuckDB's hash() gives some of these the same value."""
    shapes = [f"1024,20{number // 10};64,128{number % 10},7" for number in range(100)]
    kernels = [
        {"task_uid": uid, "name": "Add", "start_ns": 10 * uid + 1, "duration": 5, "input_shapes": shape}
        for uid, shape in enumerate(shapes)
    ]
    assert run_stage(stage, count, rec_kernels=kernels) == [(100,)]
