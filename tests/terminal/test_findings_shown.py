"""A finding, its evidence, and the counts of the checks."""

import csv
import json
import re

import pytest

from ascendql import AscendqlError
from ascendql.answers.pairs import Device
from ascendql.answers.roster import Roster
from support.results import rows, unfolded

COUNTS = """SELECT count(*) FILTER (has_fired), count(*) FILTER (is_clean), count(*) FILTER (was_skipped) FROM (
    SELECT bool_or(status = 'fired') AS has_fired, bool_and(status = 'clean') AS is_clean,
    bool_or(status = 'skipped') AS was_skipped FROM check_status WHERE {} GROUP BY check_id)"""


def tally(printed):
    return tuple(map(int, re.search(r"Checks: (\d+) fired, (\d+) clean, (\d+) skipped", printed).groups()))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_finding_is_a_heading_three_lines_and_a_command(ask, training, lang):
    blocks = ask(training.out, f"findings . --all --lang {lang}").stdout.split("\n\n")
    findings = [block.splitlines() for block in blocks if "ascendql evidence" in block]
    assert len(findings) == len(rows(training.out, "FROM findings"))
    assert {len(lines) for lines in findings} <= {4, 5}
    assert all(re.fullmatch(r" {8}ascendql evidence \. \w+ --rank \d", lines[-1]) for lines in findings)


def test_the_evidence_command_prints_the_whole_text_and_rows_that_add_up(ask, training):
    printed = ask(training.out, "findings .").stdout
    commands = re.findall(r"ascendql (evidence \. (\w+) --rank (\d))", printed)
    assert len(commands) > 2
    assert "…" in printed and "--full" in printed
    for command, check, rank in commands:
        where = f"check_id = '{check}' AND rank = {rank}"
        [(cost_ns, message, remedy)] = rows(
            training.out, f"SELECT cost_ns, message, remedy FROM findings WHERE {where}"
        )
        assert f"{message} Fix: {remedy} cost " in unfolded(ask(training.out, command).stdout)
        assert remedy in unfolded(ask(training.out, "findings . --full").stdout)
        evidence = csv.DictReader(ask(training.out, f"{command} --format csv").stdout.splitlines())
        assert sum(int(row["cost_ns"]) for row in evidence) == cost_ns


def test_evidence_says_what_it_leaves_out(ask, training):
    done = ask(training.out, "evidence . unfused_loss --limit 1")
    assert re.search(r"more rows that cost [\d.]+ ms in all", done.stderr)
    assert re.search(r"It also fired on rank \d", done.stderr)
    query = ask(training.out, "evidence . unfused_loss --sql").stdout.strip()
    assert (query,) in rows(training.out, "SELECT evidence_sql FROM findings")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("gc", "was skipped; it needs garbage"), ("aicpu", "was clean"), ("x", "fired: "), ("gc --rank 9", "ranks 0-3")],
)
def test_without_a_finding_evidence_says_why(ask, training, arguments, message):
    with pytest.raises(AscendqlError, match=message):
        ask(training.out, f"evidence . {arguments}")


@pytest.mark.parametrize("sql", ["COPY (SELECT 1) TO ''made.csv''", "FROM read_text(''../secret'')", "SELECT nothing"])
def test_stored_evidence_can_only_read_its_result(ask, eager, changed, sql):
    out = changed(eager, findings=f"'{sql}' AS evidence_sql")
    (out.parent / "secret").write_text("secret")
    with pytest.raises(AscendqlError, match="--sql shows it"):
        ask(out, "evidence . aicpu")
    assert not (out / "made.csv").exists()


def test_the_counts_of_checks_agree_everywhere(ask, training):
    out = training.out
    [counts] = rows(out, COUNTS.format("TRUE"))
    assert rows(out, "SELECT DISTINCT status FROM check_status WHERE is_verdict") == [("fired",)]
    assert rows(out, "SELECT count(DISTINCT check_id) FROM findings") == [counts[:1]]
    assert {tally(ask(out, command).stdout) for command in ("findings .", "findings . --all", "summary .")} == {counts}
    listed = json.loads(ask(out, "findings . --format json").stdout)
    assert len({row["check_id"] for row in listed if row["status"] == "skipped"}) == counts[2]
    for command in ("findings . --rank 1", "summary . --rank 1"):
        assert [tally(ask(out, command).stdout)] == rows(out, COUNTS.format("rank = 1"))


@pytest.mark.slow
def test_a_run_closes_with_the_same_counts(ask, made, tmp_path):
    closing = ask(tmp_path, f"analyze {made('level0')} --emit parquet").stdout
    assert [tally(closing)] == rows(tmp_path / "out", COUNTS.format("TRUE"))


def test_a_skip_names_its_ranks(ask, training, changed):
    skip = "check_id = 'gradient_overlap' AND rank <> 1"
    out = changed(
        training.out, check_status=f"if({skip}, 'skipped', status) AS status, if({skip}, 'x', needs) AS needs"
    )
    printed = ask(out, "findings .").stdout
    assert "skip    gradient_overlap on ranks 0, 2-3: needs x\n" in printed
    assert "skipped (1 of those fired on another device)" in printed
    assert [tally(printed)] == rows(out, COUNTS.format("TRUE"))


def test_one_rank_has_its_own_findings_and_hears_of_the_verdict(ask, training):
    printed = ask(training.out, "findings . --rank 0").stdout
    assert printed.startswith("[whole job] The pipeline's stages are uneven: ascendql evidence . stage_imbalance")
    assert set(re.findall(r"--rank (\d)", printed.partition("\n\n")[2])) == {"0"}
    assert {row["rank"] for row in json.loads(ask(training.out, "findings . --rank 0 --format json").stdout)} == {0}


def test_a_result_of_format_1_gets_titles_evidence_and_our_units(ask, released):
    printed = ask(released, "findings . --full").stdout
    assert "One rank is slower than its peers" in printed
    assert "400.0 µs" in printed and not re.search(r"\d us\b", printed)
    assert json.loads(ask(released, "evidence . aicpu --format json").stdout)


def test_a_device_goes_by_what_it_alone_has():
    devices = [Device("a", 0, 0), Device("b", 1, 1), Device("c", 0, 1), Device("c", 2, None), Device("d", 0, None)]
    roster = Roster(devices)
    assert list(map(roster.flags, roster.devices)) == [
        *("--rank 0", "--device 1", "--capture c --device 0", "--device 2", "--capture d"),
    ]
    assert roster.names(roster.devices) == "rank 0, devices 1-2, device 0 of c, d"
    assert Roster(devices[:1]).flags(("a", 0)) == ""
