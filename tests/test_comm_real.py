"""Times, traffic and links of the real PyTorch captures against the vendor's cluster analysis."""

import json

import pytest
from pytest import approx

from support.results import read_csv, rows

TIMES = {
    "Elapse Time(ms)": "elapsed_time",
    "Transit Time(ms)": "transit_time",
    "Wait Time(ms)": "wait_time",
    "Synchronization Time(ms)": "synchronization_time",
}
ANSWERS = {
    "pytorch-db-level2": "cluster",
    "pytorch-text-level2": "cluster",
    "pytorch-4ranks-partial": "cluster-db",
}


def reported(folder):
    """The vendor's times and traffic of single calls, in ms and MB, from its database's tables or its JSON."""
    times, traffic = {}, {}
    if (folder / "cluster_communication.json").exists():
        steps = (
            s
            for group in json.loads((folder / "cluster_communication.json").read_text()).values()
            for s in group.values()
        )
        for entry, ranks in (item for step in steps for item in step.items()):
            for rank, info in ranks.items():
                call = (int(rank), *entry.split("@"))
                times[call] = [info["Communication Time Info"][name] for name in TIMES]
                for transport, moved in info["Communication Bandwidth Info"].items():
                    traffic[(*call, transport)] = [moved["Transit Size(MB)"], moved["Transit Time(ms)"]]
    else:
        for row in read_csv(folder / "ClusterCommunicationTime.csv"):
            times[int(row["rank_id"]), row["hccl_op_name"], row["group_name"]] = [float(row[c]) for c in TIMES.values()]
        for row in read_csv(folder / "ClusterCommunicationBandwidth.csv"):
            call = (int(row["rank_id"]), row["hccl_op_name"], row["group_name"])
            traffic[(*call, row["band_type"])] = [float(row["transit_size"]), float(row["transit_time"])]
    return (
        {call: values for call, values in times.items() if "Total" not in call[1]},
        {key: values for key, values in traffic.items() if "Total" not in key[1] and key[3] != "SDMA" and values[0]},
    )


def within(nanoseconds, answers):
    return {key: approx(values, abs=nanoseconds / 1e6) for key, values in answers.items()}


@pytest.mark.parametrize("name", ANSWERS)
def test_times_and_traffic_equal_the_vendors(shared, analysed, name):
    out = analysed(shared / "captures/real" / name)
    times, traffic = reported(shared / "expected/real" / name / ANSWERS[name])
    ours = rows(out, "SELECT rank, name, group_hash, elapse_ns, transit_ns, wait_ns, synchronization_ns FROM comm_ops")
    assert {row[:3]: [ns / 1e6 for ns in row[3:]] for row in ours} == within(1, times)
    ours = rows(
        out,
        """SELECT o.rank, name, group_hash, transport, t.size_bytes / 1e6, t.duration_ns / 1e6
        FROM comm_traffic t JOIN comm_ops o USING (capture_id, op_uid)""",
    )
    # The database keeps each of a call's tasks to the nanosecond, the report to its fraction.
    assert {row[:4]: list(row[4:]) for row in ours} == within(10, traffic)


def test_links_equal_the_vendors_and_those_to_absent_ranks_stay(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2")
    theirs = {
        (float(row["src_rank"]), float(row["dst_rank"]), row["transport_type"]): [
            float(row["transit_size"]),
            float(row["transit_time"]),
        ]
        for row in read_csv(shared / "expected/real/pytorch-db-level2/cluster/ClusterCommunicationMatrix.csv")
        if row["hccl_op_name"] == "allreduce-total"
    }
    ours = rows(out, "SELECT src_rank, dst_rank, transport, size_bytes / 1e6, duration_ns / 1e6 FROM comm_matrix")
    assert {row[:3]: list(row[3:]) for row in ours if row[1] < 2} == within(10, theirs)
    assert len(ours) == 16


def test_the_json_report_of_a_database_without_masters_has_the_frameworks_times(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2/rank0_ascend_pt", emit="parquet,msprof-json")
    times, _ = reported(shared / "expected/real/pytorch-db-level2/cluster")
    written = json.loads(next(out.glob("msprof-json/*/communication.json")).read_text())
    del written["Total HCCL Operators"]
    ours = {
        (0, *entry.split("@")): [info["Communication Time Info"][n] for n in TIMES] for entry, info in written.items()
    }
    assert ours == within(1, {call: values for call, values in times.items() if call[0] == 0})
