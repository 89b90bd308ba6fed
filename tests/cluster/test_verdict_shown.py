"""Where a job's verdict stands among the findings."""

import re

from ascendql.demo import generate_job


def test_the_verdict_leads_the_findings_once_and_without_a_cost(cli, tmp_path):
    generate_job(tmp_path / "job", ranks=3, slow_rank=1)
    out = tmp_path / "out"
    closing = cli("analyze", tmp_path / "job", "-o", out, "--emit", "report").stdout
    assert closing.count("Rank 1 holds up the job") == 1
    for printed in (closing, cli("findings", out).stdout):
        first = re.search(r"^(?:high|medium|low) +(.*)", printed, re.MULTILINE)[1]
        assert first.startswith("whole job  Rank 1 holds up the job")
    listed = (out / "report.html").read_text(encoding="utf-8").partition('<ol class="findings">')[2]
    assert re.search(r"whole job.*Rank 1 holds up the job", listed.partition("</li>")[0], re.DOTALL)
