"""How a job's verdict is shown among the findings."""

import re

from ascendql.demo import generate_job


def test_the_verdict_is_a_finding_of_the_whole_job(cli, tmp_path):
    generate_job(tmp_path / "job", ranks=3, slow_rank=1)
    out = tmp_path / "out"
    closing = cli("analyze", tmp_path / "job", "-o", out, "--emit", "report").stdout
    assert closing.count("Rank 1 holds up the job") == 1
    for printed in (closing, cli("findings", out).stdout):
        assert re.search(r"One rank is slower than its peers  \[whole job\]\n +Rank 1 holds up the job", printed)
        assert "all ranks together" not in printed
    assert "<h1>Rank 1 holds up the job" in (out / "report.html").read_text(encoding="utf-8")
