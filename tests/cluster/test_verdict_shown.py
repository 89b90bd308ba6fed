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
    listed = (out / "report.html").read_text(encoding="utf-8").partition('<ol class="findings">')[2]
    assert any(re.search(r"whole job.*Rank 1 holds up the job", item, re.DOTALL) for item in listed.split("</li>"))
