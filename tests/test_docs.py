"""The commands in the manual work as printed, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest

from support.needs import ROOT
from support.results import rows

READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
PAGES = [*READMES, *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_examples_of_the_commands_and_the_trace_run(cli, tmp_path):
    commands = re.findall(r"^\$ ascendql (.+)$", text("commands.md") + text("trace.md"), re.MULTILINE)
    assert len(commands) > 10
    for command in commands:
        done = cli(*shlex.split(command), cwd=tmp_path)
        assert (done.returncode, bool(done.stdout)) == (0, True), f"{command}: {done.stderr}"
    (script,) = re.findall(r"```python\n(.+?)```", text("commands.md"), re.DOTALL)
    assert (
        "e2e_ns" in subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout
    )


def test_the_tutorial_prints_what_it_shows_and_its_second_run_confirms_the_prediction(cli, tmp_path):
    examples = re.findall(r"^\$ ascendql (.+)\n((?:[^$`].*\n)*)", text("tutorial.md"), re.MULTILINE)
    assert len(examples) == text("tutorial.md").count("\n$ ") > 0
    for command, shown in examples:
        done = cli(*shlex.split(command), cwd=tmp_path)
        parts = (re.escape(" ".join(part.split())) for part in shown.split("...\n"))
        assert done.returncode == 0, f"{command}: {done.stderr}"
        assert re.search(".*".join(parts), " ".join(done.stdout.split())), f"{command} printed:\n{done.stdout}"
    [(saving,)] = rows(tmp_path / "out", "SELECT saving_ns / steps FROM findings WHERE check_id = 'slow_rank'")
    step = "SELECT avg(e2e_ns) FROM step_overall WHERE rank = 0"
    [(before,)], [(after,)] = (rows(tmp_path / name, step) for name in ("out", "out-after"))
    assert saving == pytest.approx(before - after, rel=0.01)


def links(page):
    """Each as the file and the heading that it leads to."""
    found = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / file).resolve() if file else page, heading) for file, heading in found]


def headings(page):
    titles = re.findall("^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_to_a_file_and_to_its_heading():
    every = [(page.name, *link) for page in PAGES for link in links(page)]
    assert [(name, file) for name, file, _ in every if not file.exists()] == []
    assert [(name, heading) for name, file, heading in every if heading and heading not in headings(file)] == []


def test_each_readme_lists_every_page_and_they_give_the_same_commands():
    for readme in READMES:
        assert {file for file, _ in links(readme)} >= set(PAGES) - {readme}
    english, chinese = (
        re.findall(r"^((?:make|ascendql) .*?) *(?:#.*)?$", readme.read_text(encoding="utf-8"), re.MULTILINE)
        for readme in READMES
    )
    assert english == chinese != []
