"""The commands in the manual work as printed, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

from support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


def test_every_link_leads_to_a_file_and_the_readme_lists_every_page():
    links = {page: re.findall(r"\]\((?!https:|#)([^)#]+)", page.read_text(encoding="utf-8")) for page in PAGES}
    assert [(page.name, link) for page in PAGES for link in links[page] if not (page.parent / link).exists()] == []
    assert {ROOT / link for link in links[PAGES[0]]} >= set(PAGES[1:])
