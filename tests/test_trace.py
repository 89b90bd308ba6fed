"""Our trace, as Perfetto's own trace processor reads it."""

import json
from collections import Counter
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ascendql
from ascendql.demo import generate_job
from support.perfetto import scramble_times
from support.results import edit, rows

LOADED = """SELECT
    (SELECT count(*) FROM slice) AS slices,
    (SELECT count(*) FROM flow) AS flows,
    (SELECT count(*) FROM counter) AS counters,
    (SELECT coalesce(group_concat(name), '') FROM stats
        WHERE severity IN ('error', 'data_loss') AND value > 0) AS errors,
    (SELECT count(*) FROM flow JOIN slice AS s ON s.id = slice_in WHERE s.category IN ('acl', 'node', 'op')) AS stray"""


def load(trace):
    content = json.loads(trace.read_text(encoding="utf-8"), parse_float=Decimal)
    return content["otherData"]["origin_ns"], content["traceEvents"]


def slices(trace, key="task_uid"):
    """(uid, start, duration) in ns of the slices that have the argument `key`."""
    origin, events = load(trace)
    return {(e["args"][key], origin + e["ts"] * 1000, e["dur"] * 1000) for e in events if key in e.get("args", ())}


def assert_loads_whole(perfetto, trace):
    events = load(trace)[1]
    phases = Counter(event["ph"] for event in events)
    points = sum(len(event["args"]) for event in events if event["ph"] == "C")
    assert phases["X"] > 0
    assert phases["s"] == phases["f"]
    expected = {"slices": phases["X"], "flows": phases["s"], "counters": points, "errors": "", "stray": 0}
    assert perfetto(trace, LOADED) == [{name: str(value) for name, value in expected.items()}]
    return phases


def only_trace(out):
    (trace,) = (out / "trace").iterdir()
    return trace


@pytest.mark.parametrize(
    ("scenario", "form"),
    [(s, "sqlite") for s in ("train", "level0", "graph", "mixed", "two-devices")]
    + [("train", "unified"), ("train", "text"), ("level0", "text")],
)
def test_every_slice_and_arrow_of_a_generated_capture_is_imported(perfetto, made, analysed, scenario, form):
    out = analysed(made(scenario, form=form))
    phases = assert_loads_whole(perfetto, only_trace(out))
    kernels = rows(out, "SELECT task_uid, start_ns, duration_ns FROM kernels")
    assert set(kernels) <= slices(only_trace(out))
    assert slices(only_trace(out), "call_uid") == set(
        rows(out, "SELECT call_uid, start_ns, duration_ns FROM api_calls")
    )
    assert phases["s"] >= len(kernels)


@pytest.mark.parametrize(
    "name",
    [
        "910b-eye",
        "310b-addcmul",
        "pytorch-db-level0/rank0_ascend_pt",
        "pytorch-db-level2/rank0_ascend_pt",
        "pytorch-text-level0/rank0_ascend_pt",
        "pytorch-text-level2/rank0_ascend_pt",
        "pytorch-text-cann9",
        "pytorch-4ranks-partial/rank_0_ascend_pt",
    ],
)
def test_every_slice_and_arrow_of_a_real_capture_is_imported(perfetto, shared, analysed, name):
    assert_loads_whole(perfetto, only_trace(analysed(shared / "captures/real" / name)))


def test_touching_tasks_stay_at_depth_0_and_overlapping_ones_are_both_drawn(perfetto, capture, tmp_path):
    """Four Gelu kernels are moved, on their stream, to after everything else."""
    places = "(0, 0, 5160), (1, 5160, 5160), (2, 100000, 10000), (3, 108000, 7000)"
    edit(
        capture / "device_0/sqlite/soc_log.db",
        f"""ATTACH '{capture}/host/sqlite/ge_info.db' AS host;
        CREATE TEMP TABLE moves AS WITH places(n, at, length) AS (VALUES {places})
        SELECT stream_id, task_id, length, (SELECT max(end_time) + 1001 FROM AcsqTask) + at AS start FROM places JOIN (
            SELECT *, row_number() OVER () - 1 AS n FROM host.TaskInfo WHERE op_type = 'Gelu'
        ) USING (n);
        UPDATE AcsqTask AS a SET start_time = start, task_time = length FROM moves AS m
        WHERE a.stream_id = m.stream_id AND a.task_id = m.task_id;
        UPDATE host.TaskInfo SET batch_id = 1 WHERE op_type = 'Gelu';
        ATTACH '{capture}/host/sqlite/runtime.db' AS runtime;
        UPDATE runtime.HostTask SET batch_id = 1
        WHERE (stream_id, task_id) IN (SELECT stream_id, task_id FROM moves)""",
    )
    trace = only_trace(ascendql.analyze(capture, tmp_path / "out", emit="trace").out)
    assert_loads_whole(perfetto, trace)
    found = perfetto(
        trace,
        """SELECT dur, depth, (SELECT count(*) FROM flow WHERE slice_in = s.id) AS arrows, track_id
        FROM slice AS s WHERE name = 'aclnnGelu_Gelu_Gelu' AND dur < 20000 ORDER BY ts""",
    )
    assert [(int(r["dur"]), r["depth"], r["arrows"]) for r in found] == [
        (d, "0", "1") for d in (5160, 5160, 10000, 7000)
    ]
    assert found[0]["track_id"] == found[1]["track_id"]
    assert found[2]["track_id"] != found[3]["track_id"]


def test_tasks_and_calls_at_random_times_all_load(perfetto, capture, tmp_path):
    scramble_times(capture)
    assert_loads_whole(perfetto, only_trace(ascendql.analyze(capture, tmp_path / "out", emit="trace").out))


@given(st.lists(st.tuples(st.integers(1, 40), st.sampled_from([0, 1, 2, 3, 5, 30])), min_size=5, max_size=40))
def test_no_two_different_tasks_overlap_on_a_lane(run_stage, spans):
    track = 2**50
    outline = [{"track": track, "start_ns": at, "end_ns": at + length, "may_overlap": True} for at, length in spans]
    moved = {
        (start, end): lane
        for start, end, lane in run_stage("trace_lanes", "start_ns, end_ns, lane", trace_outline=outline)
    }
    placed = sorted({(moved.get((at, at + length), 0), at, at + length) for at, length in spans})
    assert [(a, b) for a, b in pairwise(placed) if a[0] == b[0] and b[1] < a[2]] == []


def test_a_large_trace_is_split_into_parts_that_each_open_alone(perfetto, made, analysed):
    whole = only_trace(analysed(made()))
    out = analysed(made(), emit="trace", trace_max_size="100kB")
    parts = sorted((out / "trace").iterdir())
    assert [part.name for part in parts] == [f"{whole.stem}.part{n}.json" for n in range(1, len(parts) + 1)]
    assert len(parts) > 2
    assert max(part.stat().st_size for part in parts) <= 100_000
    drawn = sum(assert_loads_whole(perfetto, part)["X"] for part in parts)
    assert drawn == sum(event["ph"] == "X" for event in load(whole)[1])


def test_the_iteration_options_cut_the_trace(made, analysed):
    out = analysed(made("graph"), emit="trace", model_id=1, iteration_id=2)
    inside = rows(
        out,
        """SELECT task_uid FROM kernels AS k, iterations AS i
        WHERE i.model_id = 1 AND index_id = 2 AND k.start_ns BETWEEN i.start_ns AND i.end_ns""",
    )
    kernels = set(rows(out, "SELECT task_uid FROM kernels"))
    assert {(uid,) for uid, _, _ in slices(only_trace(out))} & kernels == set(inside) != kernels


def test_a_cut_by_step_has_that_steps_kernels(perfetto, made, analysed, cli, tmp_path):
    out = analysed(made())
    assert cli("trace", out, "-o", tmp_path / "cut.json", "--step", 2).returncode == 0
    assert_loads_whole(perfetto, tmp_path / "cut.json")
    kernels = "SELECT task_uid, start_ns, duration_ns FROM kernels"
    assert slices(tmp_path / "cut.json") & set(rows(out, kernels)) == set(rows(out, f"{kernels} WHERE step_id = 2"))


def test_times_of_a_cut_count_from_the_traces_origin_or_the_epoch(made, analysed, cli, tmp_path):
    out = analysed(made())
    origin = load(only_trace(out))[0]
    low, high = origin + 15_000_000, origin + 20_500_000
    cli("trace", out, "-o", tmp_path / "relative.json", "--from", "15ms", "--to", "20500")
    cli("trace", out, "-o", tmp_path / "absolute.json", "--from", low, "--to", high)
    touching = {(uid, at, length) for uid, at, length in slices(only_trace(out)) if at < high and at + length > low}
    assert slices(tmp_path / "relative.json") == slices(tmp_path / "absolute.json") == touching != set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--step", 9), "from 1 to 4"),
        (("--rank", 5), "It has: 0"),
        (("--from", "soon"), "120ms"),
        (("--from", "9s"), "nothing"),
    ],
)
def test_a_cut_that_does_not_exist_is_explained(made, analysed, cli, tmp_path, options, message):
    done = cli("trace", analysed(made()), "-o", tmp_path / "cut.json", *options)
    assert (done.returncode, message in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_ranks_share_one_corrected_clock(perfetto, cli, tmp_path):
    generate_job(tmp_path / "job", ranks=4, clock_skew_ns={2: 5_000_000})
    out = ascendql.analyze(tmp_path / "job", tmp_path / "out", emit="parquet").out
    assert cli("trace", out, "-o", tmp_path / "both.json", "--rank", 0, "--rank", 2).returncode == 0
    assert_loads_whole(perfetto, tmp_path / "both.json")
    found = perfetto(
        tmp_path / "both.json",
        """INCLUDE PERFETTO MODULE slices.with_context;
        SELECT count(DISTINCT process_name) AS ranks, max(ts + dur) - min(ts + dur) AS apart
        FROM thread_slice WHERE name LIKE 'hcom_allReduce%' GROUP BY name""",
    )
    assert {row["ranks"] for row in found} == {"2"}
    assert max(int(row["apart"]) for row in found) < 1000
