"""Users' own checks, and their stages that read findings, on a job of two captures."""

import json
import re
import shlex
import subprocess
import sys

import pytest

import ascendql
from ascendql.demo import generate_job
from ascendql.errors import StageError
from support.needs import ROOT
from support.results import rows

HEADER = "-- One row.\n-- version: 1\n-- grain: {}\n"
CHECK = HEADER.format("none") + "-- into: checks\n"
STAGES = {
    "casts": re.search(r"```sql\n(.*?)```", (ROOT / "docs/checks.md").read_text(encoding="utf-8"), re.DOTALL)[1],
    "greedy": CHECK
    + """SELECT capture_id, 'greedy' AS check_id, 'HIGH' AS severity, 1e15 AS cost_ns, 'Too slow.' AS message,
    'SELECT ''$HOME "!'' AS word' AS evidence_sql FROM captures""",
    "scoped": CHECK
    + """SELECT device_id, 'scoped' AS check_id, needs_types AS needs, kernel_count = 0 AS is_clean, 'moving' AS pool,
    TRUE AS takes_rest, format(say(lang, 'Takes {}.', '耗时 {}。'), as_time(1500)) AS message,
    'FROM kernels WHERE ' || this_device || ' AND op_type IN ' || sql_values(['Cast']) AS evidence_sql
    FROM check_scope""",
    "skipped": CHECK + "SELECT device_id, 'skipped' AS check_id, needs_operators AS needs FROM check_scope",
    "claiming": CHECK
    + """WITH items AS (SELECT 0 AS device_id, 1 AS item, 'Cast' AS name, 9 AS total_ns, unnest([3, 4]) AS cost_ns)
    SELECT 'claiming' AS check_id, 'computing' AS pool, claims FROM sum_claims(items)""",
    "direct": HEADER.format("none") + "-- into: findings\nSELECT 'direct' AS check_id, 5 AS cost_ns, 0.1 AS share",
    "counted": HEADER.format("device_id") + "SELECT device_id, count(*) AS found FROM findings GROUP BY device_id",
    "statuses": HEADER.format("none")
    + "SELECT count(*) AS checks, (SELECT sum(found) FROM counted) AS found FROM check_status WHERE status = 'fired'",
    "per_job": HEADER.format("job_id") + "SELECT job_id, (SELECT sum(found) FROM counted) AS found FROM jobs",
}


@pytest.fixture(scope="module")
def run(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mine")
    (folder / "stages").mkdir()
    for name, text in STAGES.items():
        (folder / "stages" / f"{name}.sql").write_text(text, encoding="utf-8")
    generate_job(folder / "job", ranks=2)
    out = folder / "my out"
    done = cli("analyze", folder / "job", "-o", out, "--emit", "parquet", "--stages", folder / "stages", "--lang", "zh")
    assert done.returncode == 0, done.stderr
    return out, done.stdout


def test_each_capture_gets_its_own_findings(run):
    out, printed = run
    casts = "SELECT rank, sum(duration_ns) FROM kernels WHERE op_type = 'Cast' AND NOT is_warmup GROUP BY 1 ORDER BY 1"
    assert rows(out, "SELECT rank, cost_ns FROM findings WHERE check_id = 'casts' ORDER BY rank") == rows(out, casts)
    mine = "SELECT check_id, severity, if(share = 1, NULL, cost_ns), count(*) FROM findings WHERE check_id IN"
    assert rows(out, f"{mine} ('greedy', 'claiming', 'direct') GROUP BY ALL ORDER BY 1") == [
        ("claiming", "low", 7, 2),
        ("direct", "low", 5, 2),
        ("greedy", "high", None, 2),
    ]
    assert "Too slow." in printed and "未被掩盖的通信" in printed


def test_the_scope_gives_the_language_the_device_and_what_it_lacks(run):
    out, _ = run
    found = rows(
        out, "SELECT rank, cost_ns, message, evidence_sql FROM findings WHERE check_id = 'scoped' ORDER BY rank"
    )
    assert [row[:3] for row in found] == rows(
        out, "SELECT rank, transmit_ns, '耗时 1.5 µs。' FROM overall ORDER BY rank"
    )
    assert [{row[1] for row in rows(out, evidence)} for *_, evidence in found] == [{0}, {1}]
    assert rows(out, "SELECT DISTINCT status, needs[:4] FROM check_status WHERE check_id = 'skipped'") == [
        ("skipped", "框架算子")
    ]


def test_a_stage_that_reads_findings_still_sees_one_capture(run):
    out, _ = run
    expected = rows(out, "SELECT capture_id, rank, count(*) FROM findings GROUP BY ALL ORDER BY rank")
    assert rows(out, "SELECT capture_id, rank, found FROM counted ORDER BY rank") == expected
    assert rows(out, "SELECT capture_id, rank, found FROM statuses WHERE checks = found ORDER BY rank") == expected
    assert rows(out, "SELECT found FROM per_job") == rows(out, "SELECT count(*) FROM findings")


def test_printed_evidence_can_be_pasted_into_a_shell(run):
    out, printed = run
    command = re.search(r"^ {8}ascendql (evidence (?:.*\\\n)*.*)", printed, re.MULTILINE)[1]
    script = f"{shlex.quote(sys.executable)} -m ascendql {command} --format json"
    shown = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    assert shlex.quote(str(out)) in command
    assert json.loads(shown) == [{"word": '$HOME "!'}]


def test_a_stage_cannot_read_both_findings_and_records(made, tmp_path):
    (tmp_path / "both.sql").write_text(HEADER.format("none") + "SELECT count(*) AS n FROM findings, rec_tasks")
    with pytest.raises(StageError, match=r"both\.sql: .* public stage of its own"):
        ascendql.analyze(made("level0"), tmp_path / "out", emit="parquet", stages=tmp_path)
