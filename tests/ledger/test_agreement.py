"""One quantity has one value in every table and command."""

import json

import pytest

from ascendql.comparison import compare
from ascendql.demo import generate_job
from support.needs import need_shared
from support.reports import embedded
from support.results import rows
from support.samples import SYNTHETIC

REAL = [f"pytorch-{form}-level{level}" for form in ("db", "text") for level in (0, 2)]
REAL += ["pytorch-4ranks-partial", "pytorch-text-cann9", "910b-eye", "310b-addcmul", "310b-scattermax"]
WITH_KERNELS = "SEMI JOIN (FROM overall WHERE kernel_count > 0) USING (capture_id, device_id)"
COMMUNICATION = "('peer_wait', 'transfer', 'communication')"
SUMS = f"""
    sum(duration_ns), sum(if(kind = 'computing', duration_ns, 0)), sum(if(kind IN {COMMUNICATION}, duration_ns, 0)),
    sum(if(kind = 'computing' OR kind IN {COMMUNICATION}, 0, duration_ns)),
    sum(if(kind = 'peer_wait', duration_ns, 0)), sum(if(kind = 'transfer', duration_ns, 0))
"""
FIGURES = "e2e_ns, computing_ns, uncovered_ns, {free}, coalesce(wait_ns, 0), coalesce(transmit_ns, 0)"


def job(once):
    """Four ranks, of which rank 1 is slow."""
    return once("slow job", lambda folder: generate_job(folder, ranks=4, slow_rank=1, form="unified") and folder)


@pytest.fixture(params=["job", *(f"made/{name}" for name in SYNTHETIC), *(f"real/{name}" for name in REAL)])
def out(request, samples, once, analysed):
    return analysed(job(once) if request.param == "job" else samples.capture(request.param))


def per_device(out, figures, table, key="", where="TRUE"):
    return rows(
        out,
        f"SELECT capture_id, device_id, {key}{figures} FROM {table} {WITH_KERNELS} WHERE {where} "
        "GROUP BY ALL ORDER BY ALL",
    )


def test_the_ledger_has_no_hole_or_overlap_and_begins_with_the_first_step(out):
    neighbours = (
        "SELECT *, lag(end_ns) OVER (PARTITION BY capture_id, device_id ORDER BY start_ns) AS before FROM ledger"
    )
    assert rows(
        out, f"SELECT count(*) FROM ({neighbours}) {WITH_KERNELS} WHERE before <> start_ns OR duration_ns <= 0"
    ) == [(0,)]
    start = "SELECT capture_id, device_id, start_ns"
    starts = f"({start} FROM steps UNION ALL {start} FROM overlap)"
    assert per_device(out, "min(start_ns)", "ledger") == per_device(out, "min(start_ns)", starts) != []


def test_every_total_is_a_sum_over_the_ledger(out):
    assert per_device(out, FIGURES.format(free="free_ns"), "overall") == per_device(
        out, SUMS, "ledger", where="NOT is_lead_in"
    )
    assert per_device(out, "lead_in_ns", "overall") == per_device(out, "sum(if(is_lead_in, duration_ns, 0))", "ledger")
    steps = per_device(out, SUMS, "ledger", "step_id, ", "step_id IS NOT NULL")
    for table, free in (("step_overall", "free_ns"), ("rank_steps", "free_ns + margin_ns")):
        assert per_device(out, FIGURES.format(free=free), table, "step_id, ", "e2e_ns > 0") == steps


def test_gaps_and_calls_add_up_to_the_totals(out):
    assert dict(rows(out, "SELECT (capture_id, device_id), sum(duration_ns) FROM idle_gaps GROUP BY 1")) == dict(
        rows(out, "SELECT (capture_id, device_id), free_ns FROM overall WHERE kernel_count > 0 AND free_ns > 0")
    )
    calls = per_device(
        out, "coalesce(sum(uncovered_wait_ns), 0), coalesce(sum(uncovered_transmit_ns), 0)", "comm_waits"
    )
    assert calls == per_device(
        out, "coalesce(wait_ns, 0), coalesce(transmit_ns, 0)", "overall", where="communication_ns > 0"
    )


def test_the_summary_shows_the_totals(out):
    shown = {
        (summary["capture_id"], summary["device_id"]): tuple(summary["rows"][at][1] for at in (13, 0, 7, 10, 8, 9))
        for summary in json.loads((out / "summary.json").read_bytes())
    }
    columns = "capture_id, device_id, e2e_ns, computing_ns, uncovered_ns, free_ns, wait_ns, transmit_ns"
    assert shown == {
        (capture, device): tuple("N/A" if ns is None else f"{ns / 1e6:.3f}" for ns in times)
        for capture, device, *times in rows(out, f"SELECT {columns} FROM overall")
    }


def test_compare_shows_the_mean_step_of_the_ledger(once, analysed):
    out = analysed(job(once))
    [pair] = compare(out, out, rank=0).pairs
    shown = {row["name"]: row["new_ns"] for row in pair.changes["figure"]}
    [(steps, *sums)] = rows(
        out, f"SELECT count(DISTINCT step_id), {SUMS} FROM ledger WHERE rank = 0 AND step_id IS NOT NULL"
    )
    names = "e2e", "computing", "uncovered", "free", "wait", "transmit"
    assert [shown[name] for name in names] == pytest.approx([ns / steps for ns in sums], abs=0.5)


def test_a_late_peer_shows_as_waiting_and_the_first_step_keeps_its_start(analysed):
    out = analysed(need_shared() / "captures/real/pytorch-db-level2")
    found = rows(
        out, "SELECT round(wait_ns / 1e6), round(lead_in_ns / 1e6, 1), vendor_wait_ns FROM overall WHERE rank = 0"
    )
    assert found == [(86, 12.9, 5540)]


def test_the_stages_of_a_pipeline_wait_for_each_other(analysed):
    out = analysed(need_shared() / "captures/real/pytorch-4ranks-partial")
    assert rows(out, "SELECT round(wait_ns / 1e6) FROM overall ORDER BY rank") == [(318,), (340,), (176,), (160,)]


def test_the_time_until_the_profiler_stops_is_outside(analysed):
    out = analysed(need_shared() / "captures/real/910b-eye")
    assert rows(out, "SELECT kind, round(sum(duration_ns) / 1e6) FROM ledger GROUP BY kind ORDER BY kind") == [
        ("computing", 0),
        ("outside", 701),
    ]


def test_the_report_shows_the_totals_and_the_costs_of_findings(out):
    data = embedded(out)
    times = ("e2e_ns", "computing_ns", "uncovered_ns", "free_ns", "wait_ns", "transmit_ns")
    overall = rows(out, f"SELECT {', '.join(times)} FROM overall ORDER BY rank, capture_id, device_id")
    assert [tuple(device[name] for name in times) for device in data["devices"]] == overall
    for number, device in enumerate(data["devices"]):
        if not device["kernel_count"]:
            continue
        for step, figures in [(None, device), *((c["step"], c) for c in data["cells"] if c["device"] == number)]:
            idle, calls = (
                [r for r in data[t] if (r["device"], r["step"]) == (number, step)] for t in ("idle", "calls")
            )
            if step is None or next(row["is_detailed"] for row in data["steps"] if row["step"] == step):
                lead_in = device["lead_in_ns"] if step is None else 0
                assert sum(row["total_ns"] for row in idle) == figures["free_ns"] + lead_in
                assert sum(row["uncovered_ns"] for row in calls) == figures["uncovered_ns"]
                assert sum(row["wait_ns"] or 0 for row in calls) == (figures["wait_ns"] or 0)
    costs = {(finding["check"], finding["cost_ns"]) for finding in data["findings"]["listed"]}
    assert costs == set(rows(out, "SELECT check_id, cost_ns FROM findings"))


def test_the_report_and_compare_give_the_same_step(once, analysed):
    out = analysed(job(once))
    cells = embedded(out)["cells"]
    for pair in compare(out, out).pairs:
        steps = [cell["e2e_ns"] for cell in cells if cell["device"] == pair.new.rank]
        assert pair.figure("step")["new_ns"] == pytest.approx(sum(steps) / len(steps), abs=1)
