"""Which captures form a job."""

import pytest

from support.jobs import EPOCH, no_rows

SECOND = 10**9


@pytest.mark.parametrize(
    "jobs",
    [
        pytest.param([[(0, "a", 0, 0, 1), (1, "b", 0, 0, 1)]], id="equal device numbers on two hosts"),
        pytest.param([[(0, "a", 0, 0, 1), (1, "b", 0, 8, 9)]], id="a clock that is seconds ahead"),
        pytest.param([[(0, "a", 0, 0, 100), (1, "b", 0, 99, 100)]], id="a late start"),
        pytest.param([[(0, "a", 0, 0, 1)], [(1, "a", 1, 3600, 3601)]], id="an hour apart"),
        pytest.param(
            [[(0, "a", 0, 0, 1), (1, "a", 1, 0, 1)], [(0, "a", 0, 2, 3), (1, "a", 1, 2, 3)]], id="back to back"
        ),
        pytest.param([[(0, "a", 0, 0, 1)], [(0, "a", 0, 2, 3), (1, "a", 1, 2, 3)]], id="a rank missed the first"),
        pytest.param(
            [[(0, "a", 0, 0, 20), (1, "a", 1, 17, 20)], [(0, "b", 0, 1, 2), (1, "b", 1, 1, 2)]], id="side by side"
        ),
        pytest.param([[(None, "a", 0, 0, 1), (None, "a", 1, 0, 1), (None, "b", 0, 0, 1)]], id="ranks unknown"),
        pytest.param([[(None, "a", 0, 0, 1)], [(None, "a", 0, 2, 3)]], id="one device twice"),
        pytest.param([[(0, "a", 0, None, None)], [(1, "a", 1, None, None)]], id="times unknown"),
    ],
)
def test_ranks_recorded_at_the_same_time_form_a_job(run_stage, jobs):
    tables, expected = no_rows(), []
    for number, job in enumerate(jobs):
        expected.append([f"{number}-{index}" for index in range(len(job))])
        for name, (rank, host, device, *seconds) in zip(expected[-1], job, strict=True):
            start, end = (None if at is None else EPOCH + at * SECOND for at in seconds)
            tables["captures"].append(
                {"capture_id": name, "path": f"/run{number}/{name}", "host": host, "start_ns": start, "end_ns": end}
            )
            tables["devices"].append({"capture_id": name, "rank": rank, "device_id": device})
    found = {}
    for capture, job_id in run_stage("job_devices", columns="capture_id, job_id", **tables):
        found.setdefault(job_id, []).append(capture)
    assert list(found.values()) == expected
