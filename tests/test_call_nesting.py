"""`api_calls.parent_uid`, `depth` and `is_nested`, rule by rule and against a plain stack."""

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from ascendql.walks.nesting import nest_calls
from support.host import call


def nesting(run_stage, calls):
    return run_stage("api_calls", "call_uid, parent_uid, depth, is_nested", rec_calls=calls)


def test_calls_nest_on_their_own_thread_only(run_stage):
    calls = [call(1, "a", 0, 100), call(2, "b", 10, 20), call(3, "c", 20, 30), call(4, "d", 12, 14, thread_id=2)]
    assert nesting(run_stage, calls) == [(1, None, 0, True), (2, 1, 1, True), (3, 1, 1, True), (4, None, 0, True)]


def test_of_equal_intervals_the_higher_layer_is_the_parent_then_the_first_stored(run_stage):
    calls = [call(1, "launch", 0, 9, "node"), call(2, "hcom_allReduce_", 0, 9, "acl"), call(3, "launch", 0, 9, "node")]
    assert [row[1] for row in nesting(run_stage, calls)] == [2, None, 1]


def test_a_call_without_length_is_inside_what_starts_then_and_not_what_ends_then(run_stage):
    calls = [call(1, "a", 0, 10), call(2, "mark", 10, 10), call(3, "b", 10, 20), call(4, "mark", 20, 20)]
    assert [row[1] for row in nesting(run_stage, calls)] == [None, 3, None, None]


def test_a_range_that_outlives_the_frame_that_opened_it_is_not_its_child(run_stage):
    calls = [
        call(1, "train", 0, 100, "python"),
        call(2, "__enter__", 5, 12, "python"),
        call(3, "forward", 10, 90),
        call(4, "aten::mm", 20, 30),
    ]
    assert nesting(run_stage, calls) == [(1, None, 0, True), (2, 1, 1, False), (3, 1, 1, True), (4, 3, 2, True)]


def with_a_stack(calls):
    """Of one thread."""
    spans = [(c["start_ns"], c["start_ns"] + max(c["duration"], 1), c["duration"] == 0, c["call_uid"]) for c in calls]
    spans.sort(key=lambda span: (span[0], -span[1], *span[2:]))
    stack = []
    for position, (start, end, _, uid) in enumerate(spans):
        while stack and stack[-1][0] < end:
            stack.pop()
        depth = sum(other[1] >= end for other in spans[:position])
        is_crossed = any(start < other[0] < end < other[1] for other in spans)
        yield uid, stack[-1][1] if stack else None, depth, not is_crossed
        stack.append((end, uid))


SPANS = st.lists(st.tuples(st.integers(0, 24), st.integers(0, 12)), min_size=1, max_size=12)


@given(st.lists(SPANS, min_size=25, max_size=25))
def test_nesting_equals_a_stack(run_stage, cases):
    threads = [
        [
            call(100 * thread + n, "f", start, start + length, thread_id=thread)
            for n, (start, length) in enumerate(spans)
        ]
        for thread, spans in enumerate(cases)
    ]
    found = nesting(run_stage, [row for calls in threads for row in calls])
    assert found == sorted(row for calls in threads for row in with_a_stack(calls))


def test_calls_that_stay_open_over_thousands_of_others_still_enclose_and_cross(run_stage):
    calls = [call(1, "main", 0, 30_000), call(2, "range", 1, 18_000), call(3, "late", 17_999, 19_000)]
    calls += [call(10 + n, "f", 2 + 2 * n, 3 + 2 * n) for n in range(9_600)]
    found = run_stage(
        "api_calls", "DISTINCT parent_uid, depth, count(*) OVER (PARTITION BY parent_uid)", rec_calls=calls
    )
    assert found == [(1, 1, 2 + 101), (2, 2, 8_999), (3, 2, 500), (None, 0, 1)]
    assert run_stage("api_calls", "call_uid", where="NOT is_nested", rec_calls=calls) == [(2,)]


@given(SPANS.map(lambda spans: spans * 3), st.integers(1, 7))
def test_calls_are_placed_alike_in_batches_of_any_size(spans, size):
    calls = [call(n, "f", start + n // 12, start + n // 12 + length + 1) for n, (start, length) in enumerate(spans)]
    rows = sorted((c["start_ns"], -c["start_ns"] - c["duration"], c["call_uid"]) for c in calls)
    table = pa.Table.from_pylist([{"thread": 1, "start": start, "end": -end, "uid": uid} for start, end, uid in rows])
    found = pa.concat_tables(nest_calls(table.to_batches(size))).to_pylist()
    assert sorted(tuple(row.values()) for row in found) == sorted(with_a_stack(calls))
