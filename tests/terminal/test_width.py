"""Whatever is printed for people fits 100 columns, and says where the rest is."""

import json
import os
import pty
import re
import shlex
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.main import get_command

from ascendql.cli import app
from ascendql.cli.lines import fold
from ascendql.cli.printing import print_command
from ascendql.cli.tables import Grid
from support.results import rows

COMMANDS = sorted(get_command(app).commands)
OF_ANY_RESULT = (
    *("findings . --all", "findings . --lang zh --full", "evidence . {check}", "evidence . {check} --lang zh"),
    *("summary .", "summary . --lang zh --benchmark .", "summary . --rank 0 --lang zh", "top . --by shape"),
    *("top . --by name", "steps .", "steps . --iterations", "steps . --global-iteration 1", "path ."),
    *("whatif . --kernels TRUE --scale 0.5", "compare . . --fail-over 5% --metric both", "query . 'FROM findings'"),
    "query . 'SELECT name, input_shapes, start_ns, end_ns FROM kernels LIMIT 30'",
)
OF_A_NEW_RESULT = ("model .", "model . --by layer", "cluster .", "kernel . '{kernel}'")
OF_PYTORCH = ("memory .", "top . --by operator")
WITHOUT_A_RESULT = (
    *("stages --all", "lineage kernels.duration_ns", "thresholds", "demo new --tasks 100"),
    *("analyze new -o out --lang zh", "inspect new kernels", "trace out -o cut.json"),
)


def columns(line):
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line)


def too_wide(printed, width=100):
    return [line for line in printed.splitlines() if columns(line) > width]


def assert_fit(ask, out, commands):
    [(check, kernel)] = rows(out, "SELECT (SELECT min(check_id) FROM findings), (SELECT min(op_type) FROM kernels)")
    for command in commands:
        done = ask(out, command.format(check=check, kernel=kernel))
        assert (command, done.exit_code, bool(done.stdout), too_wide(done.output)) == (command, 0, True, [])


def test_every_command_is_measured():
    measured = {command.split()[0] for command in (*OF_ANY_RESULT, *OF_A_NEW_RESULT, *OF_PYTORCH, *WITHOUT_A_RESULT)}
    assert sorted(measured) == COMMANDS


def test_help_fits_and_cuts_no_sentence(ask, tmp_path):
    for command in ("", *COMMANDS):
        assert too_wide(ask(tmp_path, f"{command} --help").output) == []
    assert "..." not in ask(tmp_path, "--help").output.partition("Commands:")[2]


def test_the_answers_about_a_job_fit(ask, training):
    assert_fit(ask, training.out, (*OF_ANY_RESULT, *OF_A_NEW_RESULT, "compare . --rank 3 --base-rank 0"))


def test_the_answers_about_a_result_of_format_1_fit(ask, released):
    assert_fit(ask, released, (*OF_ANY_RESULT, "memory ."))


def test_the_answers_fit_whatever_the_names(ask, eager, changed):
    def longer(*names):
        return ", ".join(f"{name} || repeat('算子_Name', 40) AS {name}" for name in names)

    out = changed(
        eager,
        kernels=longer("name", "op_type", "input_shapes"),
        launches=longer("operator"),
        findings=longer("title", "message", "remedy"),
        memory_holders=longer("operator"),
        critical_path=longer("name"),
    )
    assert_fit(ask, out, (*OF_ANY_RESULT, *OF_A_NEW_RESULT, *OF_PYTORCH))
    table, whole = ask(out, "top . --limit 1"), json.loads(ask(out, "top . --limit 1 --format json").stdout)
    assert table.stdout.rstrip().endswith("…")
    assert "--format csv has it whole" in table.stderr
    assert whole[0]["op_type"].count("算子") == 40


@pytest.mark.slow
def test_the_commands_that_need_no_result_fit(ask, tmp_path):
    for command in WITHOUT_A_RESULT:
        done = ask(tmp_path, command)
        assert (command, done.exit_code, bool(done.stdout), too_wide(done.output)) == (command, 0, True, [])


@pytest.mark.parametrize(("terminal", "width"), [(200, 100), (70, 70)])
def test_on_a_terminal_prose_and_errors_fit_it_too(eager, terminal, width):
    def shown(*arguments):
        ours, theirs = pty.openpty()
        command, environment = [sys.executable, "-m", "ascendql", *arguments], os.environ | {"COLUMNS": str(terminal)}
        with subprocess.Popen(command, stdout=theirs, stderr=theirs, cwd=eager, env=environment):
            os.close(theirs)
            printed = b""
            try:
                while piece := os.read(ours, 4096):
                    printed += piece
            except OSError:  # Linux ends a terminal's output so.
                os.close(ours)
        return printed.decode()

    for printed in (shown("findings", ".", "--lang", "zh"), shown("evidence", ".", "none")):
        assert too_wide(printed, width) == []
        assert too_wide(printed, width - 15) != []


TEXTS = st.text("ab 1.µs_;算子，。（）…", max_size=200)


@given(TEXTS, st.integers(4, 100))
def test_folding_loses_nothing_but_spaces(text, width):
    lines = fold(text, width)
    assert too_wide("\n".join(lines), width) == []
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("it takes 12.5 ms here", ["it takes", "12.5 ms here"]),
        ("一二三四五六七，八", ["一二三四五六", "七，八"]),
        ("use --no-graph", ["use --no-graph"]),
        ("aclnnMm_MatMul_MatMulV2", ["aclnnMm_", "MatMul_", "MatMulV2"]),
    ],
)
def test_lines_break_where_a_reader_expects(text, lines):
    assert fold(text, 14) == lines


def test_a_table_folds_its_text_and_keeps_its_figures(capsys):
    Grid(["ms", "name"], [["1,234.5", "算" * 60], [7, "b"]]).print_across()
    assert capsys.readouterr().out.splitlines() == [
        "     ms  name",
        "-------  " + "-" * 91,
        "1,234.5  " + "算" * 45,
        "         " + "算" * 15,
        "      7  b",
    ]


def test_a_long_command_can_still_be_pasted(capsys):
    words = ["ascendql", "evidence", "my results/" + "x" * 70, "it's", "--capture", "y" * 60]
    print_command(shlex.join(words), " " * 8)
    printed = capsys.readouterr().out
    script = re.sub("^ *ascendql", "printf '%s\\\\n'", printed)
    assert too_wide(printed) == []
    assert subprocess.run(["sh", "-c", script], capture_output=True, text=True).stdout.splitlines() == words[1:]


def test_where_the_micro_sign_cannot_be_written_a_u_stands_for_it(cli, eager):
    assert "median us" in cli("top", eager, env=os.environ | {"PYTHONIOENCODING": "gbk"}).stdout
