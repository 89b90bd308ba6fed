"""A few results that all tests of the report share, and one browser."""

import shutil

import pytest

import ascendql
from ascendql.demo import generate_job
from support.large_job import enlarge, rewrite
from support.needs import need_module, need_program
from support.reports import MARKUP, address, render_again
from support.results import edit, writable_copy

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def job(once):
    """Three ranks, of which rank 1 is slow, and a capture that cannot be read. Some names are markup."""

    def make(folder):
        captures = generate_job(folder / "ranks", ranks=3, slow_rank=1, form="unified")
        quoted = MARKUP.replace("'", "''")
        for database in (folder / "ranks").rglob("ascend_pytorch_profiler*.db"):
            named = "value IN ('Gelu', 'Sort', 'MatMulV2', 'aten::add')"
            edit(database, f"UPDATE STRING_IDS SET value = value || '{quoted}' WHERE {named}")
        broken = shutil.copytree(captures[0], folder / "ranks" / "<b>broken_ascend_pt")
        next(broken.rglob("ascend_pytorch_profiler*.db")).write_bytes(b"not a database" * 100)
        return ascendql.analyze(folder / "ranks", folder / "out", emit="report", jobs=1).out

    return once("report job", make)


def model_job(once, scenario):
    def make(folder):
        generate_job(folder / "ranks", scenario, ranks=2)
        return ascendql.analyze(folder / "ranks", folder / "out", emit="report", jobs=1).out

    return once(("report", scenario), make)


@pytest.fixture(scope="module")
def training(once):
    return model_job(once, "llm")


@pytest.fixture(scope="module")
def serving(once):
    return model_job(once, "moe")


@pytest.fixture(scope="module")
def slower(once, made, analysed):
    """In Chinese, against a benchmark whose matmuls are faster and whose profiling level differs."""

    def make(folder):
        base = writable_copy(analysed(made(form="unified", true_meetings=True)), folder / "base")
        rewrite(base, "captures", "SELECT * REPLACE (0::BIGINT AS level) FROM old")
        capture = made(form="unified", true_meetings=True, op_scale={"MatMulV2": 3})
        return ascendql.analyze(capture, folder / "out", emit="report", lang="zh", benchmark=base).out

    return once("report slower", make)


@pytest.fixture(scope="module")
def large(once, job):
    return once("report large", lambda folder: render_again(enlarge(job, folder / "out")))


@pytest.fixture(scope="module")
def one_kernel(shared, analysed):
    return analysed(shared / "captures/real/910b-eye")


@pytest.fixture(scope="module")
def browser():
    program = need_program("chromium", "ASCENDQL_CHROMIUM")
    with need_module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens a report. When the test ends, the page must have logged nothing and asked for nothing."""
    events, pages = [], []

    def open_report(out, view="", width=1366, **options):
        page = browser.new_page(viewport={"width": width, "height": 768}, **options)
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        own = ("data:", (out / "report.html").as_uri())
        page.on("request", lambda request: request.url.startswith(own) or events.append(request.url))
        page.goto(address(out, view))
        pages.append(page)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert events == []
