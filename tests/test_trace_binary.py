"""The binary trace shows in Perfetto's trace processor what the JSON trace shows."""

import json
import shutil

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ascendql
from ascendql.demo import generate_job
from ascendql.emit import protobuf
from ascendql.emit.trace_cut import Cut, write_trace_cut
from support.perfetto import scramble_times
from support.results import edit, rows

# Texts are in hex, because the trace processor does not escape the quotes in its CSV.
# Depths have rows of their own, because slices with the same start and end may be stacked in any order.
PICTURE = """INCLUDE PERFETTO MODULE slices.with_context;
CREATE PERFETTO TABLE drawn AS
    SELECT *, printf('%d %d at %d for %d', pid, tid, ts + {origin_ns}, dur) AS place FROM thread_slice;
SELECT 'slice' AS kind, printf('%s %s %s %s', place, hex(name), category, (
    SELECT group_concat(printf('%s=%s:%s', substr(key, instr(key, '.') + 1), value_type, hex(display_value)))
    FROM args WHERE arg_set_id = s.arg_set_id AND value_type != 'null'
)) AS about FROM drawn AS s
UNION ALL SELECT 'depth', printf('%s depth %d', place, depth) FROM drawn
UNION ALL SELECT 'arrow', printf('%s depth %d to %s depth %d', a.place, a.depth, b.place, b.depth)
    FROM flow JOIN drawn AS a ON a.id = slice_out JOIN drawn AS b ON b.id = slice_in
UNION ALL SELECT 'thread', printf('%d %s: %d %s', pid, process.name, tid, thread.name)
    FROM thread JOIN process USING (upid) WHERE pid > 0 AND thread.name IS NOT NULL
UNION ALL SELECT 'counter', printf('%d %s: %s at %d is %.3f', pid, p.name, t.name, ts + {origin_ns}, value)
    FROM counter JOIN process_counter_track AS t ON t.id = track_id JOIN process AS p USING (upid)
UNION ALL SELECT 'error', name FROM stats WHERE severity IN ('error', 'data_loss') AND value > 0
ORDER BY 1, 2"""


def same_picture(perfetto, folder):
    """Compare the JSON trace in `folder` with the binary one beside it, and return what they show."""
    shown = []
    for trace in sorted(folder.glob("*.json")):
        origin_ns = json.loads(trace.read_bytes())["otherData"]["origin_ns"]
        picture = perfetto(trace, PICTURE.format(origin_ns=origin_ns))
        assert perfetto(trace.with_suffix(".pftrace"), PICTURE.format(origin_ns=0)) == picture
        shown += picture
    assert {row["kind"] for row in shown} - {"counter"} == {"slice", "depth", "arrow", "thread"}
    return shown


@pytest.mark.parametrize(("scenario", "form"), [("graph", "sqlite"), ("two-devices", "sqlite"), ("train", "unified")])
def test_both_forms_show_the_same(perfetto, made, analysed, scenario, form):
    out = analysed(made(scenario, form=form), emit="trace,perfetto")
    shown = same_picture(perfetto, out / "trace")
    assert any("Critical path" in row["about"] for row in shown)
    assert any(row["kind"] == "counter" for row in shown) == (form == "unified")


def test_both_forms_show_the_same_of_a_real_capture(perfetto, shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2/rank0_ascend_pt", emit="trace,perfetto")
    assert any("HBM read_gbps" in row["about"] for row in same_picture(perfetto, out / "trace"))


def test_slices_that_touch_coincide_and_cross_survive_the_ends_of_packets(perfetto, capture, tmp_path, monkeypatch):
    monkeypatch.setattr("ascendql.emit.trace_binary._MARKS_PER_PACKET", 37)
    scramble_times(capture)
    name = '"\\\n性能' * 50
    edit(capture / "host/sqlite/ge_info.db", f"UPDATE TaskInfo SET op_type = '{name}' WHERE task_type = 'AI_CPU'")
    edit(capture / "host/sqlite/api_event.db", f"UPDATE ApiData SET id = '{name}' WHERE id = 'aclnnGelu'")
    out = ascendql.analyze(capture, tmp_path / "out", emit="trace,perfetto").out
    assert any(name.encode().hex().upper() in row["about"] for row in same_picture(perfetto, out / "trace"))


def test_times_are_those_of_the_tables(perfetto, made, analysed):
    out = analysed(made("graph"), emit="trace,perfetto")
    (trace,) = out.glob("trace/*.pftrace")
    found = perfetto(trace, "SELECT extract_arg(arg_set_id, 'debug.task_uid') AS uid, ts, dur FROM slice WHERE uid > 0")
    kernels = rows(out, "SELECT task_uid, start_ns, duration_ns FROM kernels WHERE task_uid > 0")
    assert {tuple(map(int, row.values())) for row in found} >= set(kernels) != set()


def test_a_rerun_replaces_the_path_and_a_cut_corrects_the_clocks(perfetto, tmp_path):
    generate_job(tmp_path / "all", ranks=2, tasks=300, slow_rank=1, true_meetings=True, clock_skew_ns={1: 5_000_000})
    for rank in ("rank0", "rank1"):
        shutil.move(tmp_path / "all" / rank, tmp_path / "job" / rank)
        result = ascendql.analyze(tmp_path / "job", tmp_path / "out", emit="trace,perfetto")
    assert [entry.reused for entry in result.captures] == [True, False]
    same_picture(perfetto, result.out / "trace")
    assert rows(result.out, "SELECT max(abs(clock_offset_ns)) > 1e6 FROM stragglers") == [(True,)]
    counts = {write_trace_cut(result.out, tmp_path / "cuts" / name, Cut(step=2)) for name in ("a.json", "a.pftrace")}
    assert len(counts) == 1
    assert any("Rank 1 Host" in row["about"] for row in same_picture(perfetto, tmp_path / "cuts"))


def test_numbers_are_encoded_as_protobuf_documents():
    assert protobuf.number(1, 150) == bytes.fromhex("08 96 01")
    assert protobuf.number(1, -2) == bytes.fromhex("08 fe ff ff ff ff ff ff ff ff 01")
    assert protobuf.text(2, "testing") == b"\x12\x07testing"


@given(st.lists(st.none() | st.integers(-(2**63), 2**63 - 1) | st.sampled_from([0, 127, 128, 16383, 16384])))
def test_a_column_is_encoded_like_its_single_values(values):
    column = pa.array([1, *values], pa.int64())[1:]
    one_by_one = [b"" if value is None else protobuf.message(47, protobuf.number(17, value)) for value in values]
    assert protobuf.as_bytes(protobuf.messages(47, protobuf.numbers(17, column))) == b"".join(one_by_one)
