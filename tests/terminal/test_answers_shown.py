"""The tables of summary, steps, query and compare."""

import json
import re
import subprocess
import sys

import pytest

from ascendql import AscendqlError
from ascendql.answers.pairs import Device
from ascendql.answers.roster import Roster
from ascendql.cli.ranks import remarks_by_device
from ascendql.units import as_shapes
from support.results import rows

MEANS = ", ".join(f"avg({part}_ns)" for part in ("e2e", "computing", "uncovered", "wait", "transmit", "free"))


def figures(printed, label):
    """The numbers of the line that starts with `label`."""
    rest = re.search(rf"^ *{label}  (.*)", printed, re.MULTILINE)[1]
    return [float(word.replace(",", "")) for word in rest.split() if re.fullmatch(r"[-+]?[\d,.]+", word)]


def in_ms(out, query):
    return pytest.approx([ns / 1e6 for ns in rows(out, query)[0]], abs=0.001)


def test_the_summary_of_a_job_is_one_table(ask, training):
    printed = ask(training.out, "summary .").stdout
    assert figures(printed, "rank 2") == in_ms(training.out, f"SELECT {MEANS} FROM overall WHERE rank = 2")
    assert figures(printed, "mean") == in_ms(training.out, f"SELECT {MEANS} FROM overall")
    assert (printed.count("E2E"), printed.count("Kernels are classed")) == (1, 1)


def test_the_summary_of_a_job_shows_how_it_differs_from_the_benchmark(ask, training, changed):
    faster = changed(training.out, overall="computing_ns - 2000000 * rank AS computing_ns")
    printed = ask(training.out, f"summary . --benchmark {faster}").stdout
    assert figures(printed, "rank 2")[1::2] == [0, 4, 0, 0]
    assert figures(printed, "mean")[1::2] == [0, 3, 0, 0]


def test_one_rank_has_the_whole_summary(ask, training):
    assert "-- Flash Attention" in ask(training.out, "summary . --rank 2").stdout
    whole, one = (json.loads(ask(training.out, f"summary . --format json {rank}").stdout) for rank in ("", "--rank 2"))
    assert one == [whole[2]]


def test_remarks_that_differ_in_their_figure_are_said_once():
    roster = Roster(Device("c", number, number) for number in range(3))
    remarks = {("c", 0): ["All.", "Late by 9.0 ms."], ("c", 1): ["All.", "Late by 10.5 ms."], ("c", 2): ["All."]}
    assert list(remarks_by_device(remarks, roster, "en")) == ["All.", "rank 1: Late by 10.5 ms. Less on rank 0."]


@pytest.mark.parametrize(("option", "where"), [("", "TRUE"), ("--rank 1", "rank = 1")])
def test_a_step_is_shown_by_its_parts(ask, serving, option, where):
    printed = ask(serving.out, f"steps . {option}").stdout
    assert figures(printed, 2)[:6] == in_ms(
        serving.out, f"SELECT {MEANS} FROM step_overall WHERE step_id = 2 AND {where}"
    )
    assert not re.search(r"\d{13}", printed)
    listed = json.loads(ask(serving.out, f"steps . {option} --format json").stdout)
    assert sorted(row["start_ns"] for row in listed) == sorted(
        start for (start,) in rows(serving.out, f"SELECT start_ns FROM steps WHERE {where}")
    )


def test_a_device_without_kernels_is_left_out_of_a_steps_mean(run_stage):
    devices = [{"capture_id": name, "step_id": 1} for name in "ab"]
    times = [{"e2e_ns": 10, "computing_ns": 6, "free_ns": 4}, {"e2e_ns": 50, "free_ns": 50}]
    tables = {
        "captures": [{"capture_id": name, "job_id": "job"} for name in "ab"],
        "steps": devices,
        "step_overall": [device | time for device, time in zip(devices, times, strict=True)],
    }
    assert run_stage("step_parts", "devices, e2e_ns, computing_ns, free_ns", **tables) == [(1, 10, 6, 4)]


def test_query_prints_rows_vertically_if_they_are_too_wide_or_if_asked(ask, eager):
    assert ask(eager, "query . \"SELECT 1 AS a, 'b' AS long\" --vertical").stdout.splitlines()[1:] == [
        "a     1",
        "long  b",
    ]
    columns = [name for name, *_ in rows(eager, "DESCRIBE kernels")]
    done = ask(eager, "query . 'FROM kernels'")
    assert re.findall(r"^(\w+)", done.stdout, re.MULTILINE) == columns * 20
    assert "first 20 rows" in done.stderr
    header, _, _ = ask(eager, "query . 'FROM kernels LIMIT 1' --wide").stdout.splitlines()
    assert header.split() == columns


def test_shapes_are_written_without_empty_slots_and_long_runs():
    assert as_shapes("2,3;2,3;;;4;4;4;") == "[2,3] [2,3] 3x[4]"


def test_two_ranks_of_one_result_are_compared(ask, serving):
    done = ask(serving.out, "compare . --rank 1 --base-rank 0 --format json")
    [pair] = json.loads(done.stdout)
    computing = next(row for row in pair["figures"] if row["name"] == "computing")
    means = rows(serving.out, "SELECT avg(computing_ns) FROM step_overall GROUP BY rank ORDER BY rank")
    assert (pair["base_rank"], pair["rank"]) == (0, 1)
    assert [computing["base_ns"], computing["new_ns"]] == pytest.approx([mean for (mean,) in means], abs=1)
    assert ask(serving.out, "compare . --rank 1 --base-rank 0").stdout.startswith("Rank 1 against rank 0: step ")


@pytest.mark.parametrize(
    ("options", "message"),
    [("", "second run"), (". --base-rank 0", "needs --rank"), ("--rank 0 --base-rank 7", "base side has no rank 7")],
)
def test_a_comparison_needs_two_sides(ask, serving, options, message):
    with pytest.raises(AscendqlError, match=message):
        ask(serving.out, f"compare . {options}")


def test_markdown_has_the_gate_and_keeps_names_as_text(ask, eager, changed):
    slower = changed(
        eager,
        step_overall="computing_ns * 2 AS computing_ns",
        kernels="if(op_type = 'MatMulV3', '`<b>@x|\\|' || chr(10), op_type) AS op_type",
    )
    done = ask(eager, f"compare . {slower} --format markdown --fail-over 5%")
    heading, _, gate, *lines = done.stdout.splitlines()
    assert (done.exit_code, heading[:10], "(+100.0%)" in heading) == (1, "### Rank 0", True)
    assert gate.startswith("**Gate failed:** computing time per step of rank 0 changed by +100.00%")
    assert any(line.endswith(r"| new | `` `<b>@x\|\\\|\n `` |") for line in lines)
    for table in re.findall(r"(?:^\|.*\n)+", done.stdout, re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1
    assert lines.count("</details>") == sum(line.startswith("<details>") for line in lines) == 2


def test_a_small_query_does_not_import_the_tables_of_rich(eager):
    command = [sys.executable, "-X", "importtime", "-m", "ascendql", "query", eager, "SELECT count(*) FROM kernels"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [name in imported for name in ("cli.tables", "rich.cells", "rich.console")] == [True, False, False]


@pytest.mark.parametrize(
    ("command", "header"),
    [
        ("summary .", "capture_id,rank,device_id,Performance Index,Duration(ms),Duration Ratio"),
        (
            "findings .",
            "capture_id,rank,device_id,check_id,severity,cost_ns,share,place,message,remedy,evidence_sql,status,needs",
        ),
        ("steps .", "capture_id,rank,device_id,step_id,source,start_ns,end_ns,duration_ns,is_host_range"),
        ("top . --by shape", "op_type,core_type,input_shapes,count,total_ns,share,min_ns,median_ns,p95_ns,max_ns"),
        ("memory .", "capture_id,rank,device_id,component,time_ns,operator,count,size_bytes,share"),
    ],
)
def test_csv_begins_with_its_released_columns(ask, eager, command, header):
    assert ask(eager, f"{command} --format csv").stdout.startswith(header)
