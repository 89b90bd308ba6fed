import json

from support.results import rows


def sample(time_ns, allocated_bytes, component="PTA", **more):
    return {"component": component, "time_ns": time_ns, "allocated_bytes": allocated_bytes, **more}


def test_readings_of_one_instant_keep_the_highest_and_are_counted(run_stage):
    given = {"rec_memory_samples": [sample(5, 10), sample(5, 30), sample(5, 20), sample(None, 99), sample(6, 5)]}
    assert run_stage("memory_samples", columns="time_ns, allocated_bytes", **given) == [(5, 30), (6, 5)]
    assert run_stage("memory_quality", columns="code, count", **given) == [
        ("merged_memory_samples", 2),
        ("untimed_memory_samples", 1),
    ]


def test_the_peak_is_the_first_instant_with_the_most(run_stage):
    samples = [
        sample(1, 999, is_warmup=True),
        sample(2, 50, reserved_bytes=60),
        sample(3, 50, reserved_bytes=80),
        sample(4, None, "HCCL", reserved_bytes=7),
        sample(5, None, "HCCL", reserved_bytes=9),
        sample(5, None, "DVPP", reserved_bytes=0),
    ]
    steps = [{"step_id": 8, "start_ns": 0, "end_ns": 3}]
    columns = "component, time_ns, step_id, allocated_bytes, reserved_bytes"
    found = run_stage("memory_peaks", columns=columns, memory_samples=samples, steps=steps)
    assert found == [("HCCL", 5, None, None, 9), ("PTA", 2, 8, 50, 80)]


def test_holders_are_what_is_alive_at_the_peak_and_add_up_to_it(run_stage):
    blocks = [
        ("aten::mm", 100, 1, 20),
        ("aten::mm", 50, 10, None),
        ("aten::old", 30, None, 11),
        ("aten::freed", 400, 1, 10),
        ("aten::later", 400, 11, None),
        ("cann::Conv2D", 400, 1, 20),
        (None, 5, None, 20),
    ]
    allocations = [dict(zip(("operator", "size_bytes", "start_ns", "end_ns"), b, strict=True)) for b in blocks]
    peaks = [sample(10, 1000), sample(12, 1400, "PTA+GE")]
    found = run_stage(
        "memory_holders", columns="operator, count, size_bytes", memory_peaks=peaks, allocations=allocations
    )
    assert found == [("aten::mm", 2, 150), ("aten::old", 1, 30), (None, None, 820)]


def test_database_and_text_of_one_run_agree(made, analysed):
    query = "SELECT component, time_ns, operator, count, size_bytes FROM memory_holders ORDER BY ALL"
    holders = rows(analysed(made(form="unified")), query)
    assert len(holders) > 2
    assert rows(analysed(made(form="text")), query) == holders


def test_the_real_peak_and_its_holders(shared, analysed, cli):
    out = analysed(shared / "captures/real/pytorch-db-level2/rank0_ascend_pt")
    [device] = json.loads(cli("memory", out, "--format", "json").stdout)
    assert {peak["component"]: peak["allocated_bytes"] for peak in device["peaks"]}["PTA"] == 1_245_688_832
    assert sum(holder["size_bytes"] for holder in device["holders"]) == 1_245_688_832
    assert "1,245,688,832" in cli("memory", out).stdout


def test_a_capture_without_memory_names_the_option(made, analysed, cli):
    done = cli("memory", analysed(made()))
    assert done.returncode == 2
    assert "profile_memory=True" in done.stderr
