"""The AI CPU match. One device is one case, so that many run in one query."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.results import quality, read_csv, rows

A, B = 0, 1
APART, TOUCHING, OVERLAPPING = [(100, 200), (300, 400)], [(100, 200), (200, 300)], [(100, 300), (200, 400)]
# intervals, probes, one to one, shared
CASES = {
    "ordinary": (APART, [150, 350], [A, B], [A, B]),
    "on_the_bounds": (APART, [100, 400], [A, B], [A, B]),
    "in_a_gap": (APART, [250, 350], [None, B], [None, B]),
    "two_records_in_one_interval": (APART, [150, 180], [A, None], [A, A]),
    "touching": (TOUCHING, [200], [A], [A]),
    "touching_two_records": (TOUCHING, [200, 250], [A, B], [A, B]),
    "overlapping": (OVERLAPPING, [250], [A], [A]),
    "overlapping_two_records": (OVERLAPPING, [250, 260], [A, B], [A, A]),
    "nested": ([(100, 500), (200, 300)], [400], [A], [A]),
    "ends_out_of_order": (APART, [350, 150], [B, None], [B, None]),
    "one_late_end_comes_first": (APART, [900, 150, 350], [None] * 3, [None] * 3),
    "equal_starts": ([(100, 200), (100, 200)], [150, 160], [A, B], [A, A]),
    "equal_records": ([(100, 200)], [150, 150], [A, None], [A, A]),
}


def task(uid, start, end, batch, **more):
    key = {"stream_id": 3, "task_id": 7, "batch_id": batch, "host_type": "KERNEL_AICPU"}
    return {"task_uid": uid, "start_ns": start, "duration": end - start} | key | more


def record(position, probe, **more):
    times = {"start_ms": position, "start_ns": position, "end_ns": probe, "probe": probe}
    return {"position": position, "stream_id": 3, "task_id": 7} | times | more


def name(batch, text, **more):
    return {"stream_id": 3, "task_id": 7, "batch_id": batch, "name": text} | more


def match(run_stage, cases, mode):
    """The batch of every record of every case. An interval's batch is its number."""
    tasks, records = [], []
    for device, (intervals, probes) in enumerate(cases):
        tasks += [task(1000 * device + at, *span, at, device_id=device) for at, span in enumerate(intervals)]
        records += [record(at, probe, device_id=device) for at, probe in enumerate(probes)]
    found = run_stage(
        "aicpu",
        "device_id, batch_id",
        "device_id, record_id",
        rec_tasks=tasks,
        rec_aicpu=records,
        params=[{"aicpu_match": mode}],
    )
    return [[batch for owner, batch in found if owner == device] for device in range(len(cases))]


def forward_scan(intervals, probes, mode):
    at, batches = 0, []
    for probe in probes:
        while at < len(intervals) and probe > intervals[at][1]:
            at += 1
        hit = at < len(intervals) and intervals[at][0] <= probe
        batches.append(at if hit else None)
        at += hit and mode == "one-to-one"
    return batches


@pytest.fixture(scope="module")
def answers(run_stage):
    cases = [case[:2] for case in CASES.values()]
    found = zip(match(run_stage, cases, "one-to-one"), match(run_stage, cases, "shared"), strict=True)
    return dict(zip(CASES, found, strict=True))


@pytest.mark.parametrize("case", CASES)
def test_named_case(answers, case):
    assert answers[case] == CASES[case][2:]


@pytest.mark.parametrize("mode", ["one-to-one", "shared"])
@settings(max_examples=4)
@given(random=st.randoms(use_true_random=True))
def test_match_equals_a_plain_forward_scan(run_stage, mode, random):
    cases = []
    for _ in range(400):
        longest, jitter = random.choice([1, 4, 15]), random.choice([0, 3, 20])
        starts = sorted(random.choices(range(1, 21), k=random.randrange(9)))
        ends = sorted(random.choices(range(1, 25), k=random.randrange(10)))
        intervals = [(start, start + random.randint(0, longest)) for start in starts]
        cases.append((intervals, [end + random.randint(0, jitter) for end in ends]))
    assert match(run_stage, cases, mode) == [forward_scan(*case, mode) for case in cases]


@pytest.mark.parametrize(("names", "likely"), [(["Unique", "Unique"], "Unique"), (["Unique", "TopK"], None)])
def test_an_unmatched_record_has_a_likely_name_if_only_one_is_possible(run_stage, names, likely):
    found = run_stage(
        "aicpu",
        "name, match_status, likely_name",
        "record_id",
        rec_tasks=[task(1, 100, 200, A)],
        rec_aicpu=[record(1, 150), record(2, 180)],
        rec_aicpu_names=[name(batch, text) for batch, text in enumerate(names)],
    )
    assert found == [("Unique", "matched", None), (None, "unmatched", likely)]


def test_the_cut_off_comes_after_matching(run_stage):
    found = run_stage(
        "csv_aicpu",
        '"Node"',
        src_devices=[{"begin_ns": 1000}],
        rec_tasks=[task(1, 100, 2000, A)],
        rec_aicpu=[record(1, 500, start_ns=400), record(2, 1500, start_ns=1400)],
        rec_aicpu_names=[name(A, "Unique")],
    )
    assert found == [("N/A",)]


def test_the_iteration_filter_comes_before_matching_and_leaves_the_table_whole(run_stage):
    tables = {
        "params": [{"model_id": 4294967295, "iteration_id": 2}],
        "rec_steps": [{"step_id": 2, "start_ns": 1000, "end_ns": 3000}],
        "rec_tasks": [task(1, 100, 2000, A)],
        "rec_aicpu": [record(1, 1100, start_ns=900), record(2, 1500, start_ns=1400)],
        "rec_aicpu_names": [name(A, "Unique")],
    }
    assert run_stage("csv_aicpu", '"Node"', **tables) == [("Unique",)]
    assert run_stage("aicpu", "name", "record_id", **tables) == [("Unique",), (None,)]


def test_an_unknown_duration_is_an_empty_cell(run_stage):
    found = run_stage("csv_aicpu", '"Compute_time(us)", "Total_time(us)"', rec_aicpu=[record(1, 5, compute=250_000)])
    assert found == [("250.0", None)]


def test_scheduled_tasks_are_listed_without_a_batch_column(run_stage):
    stored = [{"stream_id": 3, "task_id": 7, "sys_start": 1.5, "sys_end": 1.75}]
    found = run_stage("aicpu_scheduled", "task_id, batch_id, start_ns, end_ns", src_aicpu_from_ts=stored)
    assert found == [(7, None, 1_500_000, 1_750_000)]


def test_unmatched_records_are_kept_and_counted(made, analysed):
    out = analysed(made())
    ((unmatched,),) = rows(out, "SELECT count(*) FROM aicpu WHERE match_status = 'unmatched'")
    assert quality(out)["aicpu_unmatched"] == unmatched > 0
    (queue,) = out.glob("csv/*/aicpu_mi.csv")
    sizes = sorted((int(row["Queue Size"]),) for row in read_csv(queue))
    assert rows(out, "SELECT queue_size FROM data_queue ORDER BY ALL") == sizes != []
