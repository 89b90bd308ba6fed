"""Communication and overlap of the made captures against the vendor's own answers."""

import json
from collections import Counter
from decimal import Decimal

import pytest
from pytest import approx

from support.results import quality, read_csv, rows
from support.vendor_files import assert_same_report, flat

MADE = ["train", "train-exported", "level0", "graph", "mixed", "two-devices", "cnn-replayed"]
CUTS = ["graph/model1-iter2", "mixed/model1-iter2"]
LAYERS = ("Communication", "Overlap Analysis")
EMIT = "parquet,csv,msprof-json"


@pytest.fixture
def case(request, samples, analysed):
    """Our result, and the folder with the vendor's answers."""
    name, _, cut = request.param.partition("/")
    options = {"model_id": 1, "iteration_id": 2} if cut else {}
    out = analysed(samples.capture(f"made/{name}"), emit=EMIT, **options)
    return out, samples.answers(f"made/{request.param}")


def layer_events(path):
    """Metadata, and the timed events of each thread in order of time."""
    events = json.loads(path.read_text())
    pids = {e["pid"] for e in events if e["name"] == "process_name" and e["args"]["name"] in LAYERS}
    ours = [event for event in events if event["pid"] in pids]
    timed = sorted((e for e in ours if "ts" in e), key=lambda e: (e["pid"], e["tid"], e["ph"], e["ts"], e.get("dur")))
    return Counter(json.dumps(event) for event in ours if "ts" not in event), timed


def known(text):
    return None if text in ("N/A", "INVALID_TYPE") else text


def number(text):
    return None if text in ("-1", "4294967295") else int(text)


def answers(folder, *kinds):
    return [row for kind in kinds if (folder / f"{kind}.csv").exists() for row in read_csv(folder / f"{kind}.csv")]


@pytest.mark.parametrize("case", MADE, indirect=True)
def test_tasks_equal_the_vendors_tables(case):
    out, folder = case
    theirs = sorted(
        answers(folder, "hccl_tasks", "kfc_tasks"),
        key=lambda r: (
            int(r["device_id"]),
            round(float(r["timestamp"])),
            int(r["stream_id"]),
            int(r["task_id"]),
            int(r["context_id"]),
        ),
    )
    ours = rows(
        out,
        """SELECT t.device_id, o.name, o.group_hash, t.name, t.transport, t.link_type, t.rdma_type, t.is_master,
            t.plane_id, t.stream_id, t.task_id, t.context_id, t.src_rank, t.dst_rank, t.size_bytes,
            t.duration_ns, t.bandwidth_gbps
        FROM comm_tasks t LEFT JOIN comm_ops o USING (op_uid)
        ORDER BY t.device_id, t.start_ns, t.stream_id, t.task_id, t.context_id""",
    )
    numbers = ["plane_id", "stream_id", "task_id", "context_id", "local_rank", "remote_rank", "size"]
    assert [row[:-2] for row in ours] == [
        (
            int(row["device_id"]),
            *(
                known(row[key])
                for key in ("op_name", "group_name", "hccl_name", "transport_type", "link_type", "rdma_type")
            ),
            row["is_master"] == "1",
            *(number(row[key]) for key in numbers),
        )
        for row in theirs
    ]
    assert [row[-2] for row in ours] == approx([float(row["duration"]) for row in theirs], abs=0.5)
    assert [row[-1] for row in ours] == approx([None if r["size"] == "-1" else float(r["bandwidth"]) for r in theirs])
    assert not {"comm_tasks_without_operator", "bursts_without_closer", "unknown_comm_task"} & set(quality(out))


@pytest.mark.parametrize("case", MADE, indirect=True)
def test_calls_have_the_vendors_details(case):
    out, folder = case
    columns = (
        "device_id, connection_id, relay, retry, element_count, rank_size, op_type, data_type, alg_type, group_hash"
    )
    assert set(rows(out, f"SELECT {columns} FROM comm_ops")) == {
        (
            *(number(row[key]) for key in ("device_id", "connection_id", "relay", "retry", "count", "rank_size")),
            *(known(row[key]) for key in ("op_type", "data_type", "alg_type", "group_name")),
        )
        for row in answers(folder, "hccl_ops", "kfc_ops")
        if row.get("source") != "0"
    }


@pytest.mark.parametrize("case", MADE + CUTS, indirect=True)
def test_the_statistic_equals_the_vendors(case):
    out, folder = case
    ours = [row for path in out.glob("csv/*/communication_statistic.csv") for row in read_csv(path)]
    theirs = answers(folder, "communication_statistic")
    assert [(list(row), list(row.values())[:3]) for row in ours] == [(list(r), list(r.values())[:3]) for r in theirs]
    for mine, other in zip(ours, theirs, strict=True):
        assert max(abs(Decimal(mine[key]) - Decimal(other[key])) for key in list(mine)[3:]) <= Decimal("0.001")


@pytest.mark.parametrize("file", ["communication.json", "communication_matrix.json"])
@pytest.mark.parametrize("case", MADE, indirect=True)
def test_the_json_reports_equal_the_vendors(case, file):
    out, folder = case
    written = list(out.glob(f"msprof-json/*/{file}"))
    assert len(written) == (folder / file).exists()
    for path in written:
        assert_same_report(path, folder / file)


@pytest.mark.parametrize("case", MADE + CUTS, indirect=True)
def test_the_timeline_layers_equal_the_vendors(case):
    out, folder = case
    our_metadata, ours = layer_events(next(out.glob("msprof-json/*/timeline.json")))
    their_metadata, theirs = layer_events(folder / "timeline.json")
    assert our_metadata == their_metadata
    assert len(ours) == len(theirs)
    shifts = set()
    for mine, other in zip(ours, theirs, strict=True):
        assert list(flat(mine)) == list(flat(other))
        shifts.add(Decimal(mine.pop("ts")) - Decimal(other.pop("ts")))
        assert mine.pop("dur", 0) == approx(other.pop("dur", 0), rel=0, abs=0.00101)
        assert flat(mine) == {key: approx(v) if isinstance(v, float) else v for key, v in flat(other).items()}
    assert max(shifts) - min(shifts) <= Decimal("0.001")
    assert abs(max(shifts)) < Decimal("0.3")


@pytest.mark.parametrize("name", MADE[:-1])
def test_overlap_equals_the_simulations_truth(samples, analysed, name):
    capture = samples.capture(f"made/{name}")
    out = analysed(capture, emit=EMIT)
    kinds = {
        "computing": "compute_ns",
        "communication": "communication_ns",
        "uncovered": "communication_not_overlapped_ns",
        "free": "free_ns",
    }
    for truth in json.loads((capture.parent / "truth.json").read_text())["devices"]:
        totals = rows(out, f"SELECT kind, sum(duration_ns) FROM overlap WHERE device_id = {truth['device']} GROUP BY 1")
        slack = 10 if name in ("graph", "mixed") else 0
        assert dict(totals) == approx({kind: truth[key] for kind, key in kinds.items()}, rel=0, abs=slack)


def test_derived_tables_equal_the_stored_ones(samples, analysed):
    derived, stored = (analysed(samples.capture(f"made/{name}"), emit=EMIT) for name in MADE[:2])
    for table in ("comm_ops", "comm_lanes", "comm_traffic", "comm_matrix", "overlap"):
        query = f"SELECT * EXCLUDE (capture_id) FROM {table} ORDER BY ALL"
        assert rows(derived, query) == rows(stored, query) != []
