"""`report.html`: what it says, how large it gets, and what a browser makes of it."""

import re
import shutil
from pathlib import Path
from string import Formatter

import pytest

import ascendql
from ascendql import wording
from ascendql.answers.summary import read_devices
from ascendql.compat import tomllib
from ascendql.demo import generate_job
from ascendql.emit.report.render import render_report
from ascendql.emit.report.tables import sample_captures
from ascendql.library import load_graph
from ascendql.options import Resources
from ascendql.result.manifest import read_manifest
from support.large_job import SLOW_RANK, SLOW_SENDER, STALLED_RANK, enlarge, rewrite
from support.needs import need_module, need_program
from support.results import edit, rows, writable_copy

MARKUP = """</script></title></svg><img src="http://127.0.0.1:9/x" onerror='console.error(1)'>{{7*7}}"""
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def html(out):
    return (out / "report.html").read_text(encoding="utf-8")


def section(page, name):
    return re.search(f'<section id="{name}">.*?</section>', page, re.DOTALL)[0]


def render_again(out, scratch):
    return render_report(out, read_manifest(out), load_graph(), read_devices(out), None, scratch, Resources())


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """Three ranks of four: rank 1 is slow, rank 2 cannot be read, and names are markup. It is its own benchmark."""
    folder = tmp_path_factory.mktemp("job")
    *captures, missing = generate_job(folder / "ranks", ranks=4, slow_rank=1, form="unified")
    shutil.rmtree(missing)
    databases = [next(capture.rglob("ascend_pytorch_profiler*.db")) for capture in captures]
    for database in databases:
        quoted = MARKUP.replace("'", "''")
        edit(
            database, f"UPDATE STRING_IDS SET value = value || '{quoted}' WHERE value IN ('Gelu', 'Sort', 'aten::add')"
        )
    databases[2].write_bytes(b"not a database" * 100)
    captures[2].rename(captures[2].with_name("<b>broken_ascend_pt"))
    english = ascendql.analyze(folder / "ranks", folder / "en", emit="report", jobs=1).out
    with pytest.warns(UserWarning, match="broken_ascend_pt"):
        chinese = ascendql.analyze(captures[1], folder / "zh", emit="report", lang="zh", benchmark=english).out
    return {"en": english, "zh": chinese}


@pytest.fixture(scope="module")
def browser():
    program = need_program("chromium", "ASCENDQL_CHROMIUM")
    with need_module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_browser_shows_it_without_an_error_or_a_request(job, browser, lang):
    page, events = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("request", lambda request: events.append(request.url))
    address = (job[lang] / "report.html").as_uri()
    page.goto(address, wait_until="networkidle")
    assert events == [address]
    assert page.locator("script, img").count() == 0
    assert f"Gelu{MARKUP}" in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") == 1280
    for on_first_screen in ("h1", ".whole", ".findings li"):
        box = page.locator(on_first_screen).first.bounding_box()
        assert 0 < box["y"] + box["height"] < 800


def test_it_gives_the_figures_of_the_tables(made, analysed):
    out = analysed(made())
    [(e2e, computing)] = rows(out, "SELECT e2e_ns, computing_ns FROM overall")
    assert f"<h1>Computing takes {computing / e2e:.1%} of {e2e / 1e6:.1f} ms</h1>" in html(out)
    [(op_type, total)] = rows(out, "SELECT op_type, sum(duration_ns) FROM kernels GROUP BY 1 ORDER BY 2 DESC LIMIT 1")
    first_row = section(html(out), "operators").split("<tr>")[2]
    assert f">{op_type}<" in first_row
    assert f">{total / 1e6:.2f} ms<" in first_row
    assert section(html(out), "steps").count(">step ") == len(rows(out, "FROM steps"))


def test_it_names_a_failed_capture_and_an_incomplete_group(job):
    page = html(job["en"])
    assert "&lt;b&gt;broken_ascend_pt" in section(page, "overview")
    assert "&lt;b&gt;broken_ascend_pt" in section(page, "coverage")
    assert "incomplete" in section(page, "cluster")
    assert "2 / 4" in section(page, "cluster")


def test_the_benchmark_stands_beside_the_run_in_chinese(job):
    page = html(job["zh"])
    assert '<html lang="zh-CN">' in page
    assert "每个 step 的 kernel 耗时" in section(page, "benchmark")
    assert re.findall('<section id="(.*?)">', page)[:3] == ["overview", "findings", "benchmark"]


def test_one_slow_rank_or_link_stays_visible_among_1024(job, tmp_path):
    page = render_again(enlarge(job["en"], tmp_path / "out"), tmp_path)
    marked = re.findall(r'class="h[1-5]"[^>]*><title>(?:rank )?(\d+)', section(page, "cluster"))
    assert set(map(int, marked)) == {SLOW_RANK, STALLED_RANK, SLOW_SENDER}
    assert "the slowest, step 200, takes 19.0 ms" in section(page, "steps")
    assert len(page.encode()) < 1_000_000


def test_long_and_many_texts_are_cut_and_it_says_so(job, tmp_path):
    out = writable_copy(job["en"], tmp_path / "out")
    long = "n || repeat('\"', 20000)"
    for table, columns in {
        "findings": ("check_id", "message", "remedy", "evidence_sql"),
        "quality": ("code", "message"),
        "kernels": ("op_type",),
        "comm_ops": ("group_name",),
        "check_status": ("check_id", "needs"),
    }.items():
        texts = ", ".join(f"{long} AS {column}" for column in columns)
        rewrite(out, table, f"SELECT one.* REPLACE ({texts}) FROM one, range(100) AS r (n)")
    page = render_again(out, tmp_path)
    assert len(page.encode()) < 2_000_000
    assert "30 of 100 are shown" in section(page, "findings")


def test_details_of_a_large_job_come_from_ranks_all_over_it():
    assert sample_captures(map(str, range(1024))) == [str(rank) for rank in range(0, 1024, 64)]
    assert sample_captures("aab") == ["a", "b"]


def test_each_phrase_has_the_same_blanks_in_both_languages():
    groups = tomllib.loads(Path(wording.__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    entries = list(groups.values())
    for entry in entries:
        if isinstance(entry, dict):
            entries += entry.values()
        else:
            english, chinese = ({name for _, name, _, _ in Formatter().parse(text) if name} for text in entry)
            assert english == chinese, entry


def test_the_real_pair_of_ranks_is_said_to_be_incomplete(shared, analysed):
    page = html(analysed(shared / "captures/real/pytorch-db-level2"))
    assert "incomplete" in section(page, "overview")
    assert "2 / 8" in section(page, "cluster")
