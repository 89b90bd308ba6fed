"""What `report.html` holds, and how large it gets."""

import re
from pathlib import Path
from string import Formatter

import pytest

from ascendql import wording
from ascendql.answers.kernel import kernel_cards
from ascendql.answers.model import model_parts
from ascendql.capture.model import Notes
from ascendql.capture.raw.damage import Damage, note_damage
from ascendql.capture.raw.streams import Stream
from ascendql.compat import tomllib
from ascendql.emit.report import assets
from ascendql.emit.report.data import encode
from ascendql.emit.report.evidence import read_evidence
from ascendql.emit.report.flaws import explanations, in_chinese
from ascendql.emit.report.scope import spread
from ascendql.emit.report.tables import Table
from ascendql.emit.report.words import catalogue
from ascendql.engine.session import open_database
from ascendql.library import load_graph
from ascendql.result.manifest import read_manifest
from support.large_job import RANKS, SLOW_RANK, SLOW_SENDER, STALLED_RANK, WAITING_RANK, rewrite
from support.reports import embedded, html, render_again
from support.results import rows, writable_copy

MAX_BYTES = 15_000_000


def test_the_first_screen_names_a_failed_capture_and_then_the_slow_rank(job):
    page = html(job)
    assert page.index("&lt;b&gt;broken_ascend_pt") < page.index("<h1>Rank 1 holds up the job")
    assert "<title>ranks · 3 devices · ascendql</title>" in page


def test_a_regression_comes_first_with_its_warnings_in_both_languages(slower):
    english, chinese = re.findall('<div class="answer".*?</div>', html(slower), re.DOTALL)
    share = re.search(r"<h1>This run is ([\d.]+%) slower than the benchmark</h1>", english)[1]
    assert f"<h1>本次运行比基线慢 {share}</h1>" in chinese
    assert "The profiler settings differ" in english
    assert "双方的采集配置不同" in chinese
    assert '<html lang="zh-CN">' in html(slower)


def test_only_a_change_that_counts_is_coloured(slower):
    [pair] = embedded(slower)["benchmark"]["pairs"]
    assert {row["name"]: row["tone"] for row in pair["types"] if row["tone"] != "slight"} == {"MatMulV2": "worse"}


def test_a_card_has_the_figures_of_the_command(training):
    data = embedded(training)
    [expected, *_] = kernel_cards(training, "MatMulV3")
    tensors = ("input_shapes", "output_shapes", "block_num", "cores", "flops", "bytes_moved")
    [card] = [card for card in data["cards"] if all(card[name] == expected[name] for name in tensors)]
    [row] = [row for row in data["kernels"] if (row["card"], row["device"], row["step"]) == (card["card"], None, None)]
    times = ("count", "total_ns", "min_ns", "median_ns", "p95_ns", "max_ns")
    assert [row[name] for name in times] == [expected[name] for name in times]
    assert (row["pipe"], row["peak_share"]) == (expected["bound_pipe"], pytest.approx(expected["peak_share"], abs=1e-5))


def test_the_model_has_the_figures_of_the_command(training):
    data, model = embedded(training), model_parts(training)
    blocks = [row for row in data["parts"] if row["step"] is None and row["layer"] is None]
    shown = {(row["device"], row["phase"], row["block"]): row["kernel_ns"] for row in blocks}
    assert shown == {(row["rank"], row["phase"], row["block"]): row["kernel_ns"] for row in model.parts}
    assert [row["mfu"] for row in data["ranks"]] == pytest.approx([row["mfu"] for row in model.devices], abs=1e-5)


def test_the_critical_path_on_the_timeline_is_as_long_as_its_step(job):
    lengths = dict(rows(job, "SELECT step_id, duration_ns FROM replayed_steps"))
    stays = embedded(job)["path"]
    assert {step: sum(stay["duration_ns"] for stay in stays if stay["step"] == step) for step in lengths} == lengths


def test_the_links_are_those_of_each_step_and_of_the_whole_capture(job):
    keys = ("src_rank", "dst_rank", "transport")
    moved = f"SELECT step_id, {', '.join(keys)}, sum(size_bytes) FROM comm_links GROUP BY ROLLUP (step_id), 2, 3, 4"
    shown = {tuple(row[name] for name in ("step", *keys, "size_bytes")) for row in embedded(job)["links"]}
    assert shown <= set(rows(job, moved))
    assert {step for step, *_ in shown} == {None, 1, 2, 3, 4}


def test_one_slow_rank_or_link_stays_visible_among_1024(large):
    data = embedded(large)
    assert {cell["rank"] for cell in data["heat"] if cell["share"] > 0.05} == {SLOW_RANK, STALLED_RANK}
    assert {link["src_rank"] for link in data["links"] if link["shortfall"] > 0.1} == {SLOW_SENDER}
    assert len(html(large).encode()) < MAX_BYTES


def test_the_ranks_that_a_finding_names_keep_their_details(large):
    devices = embedded(large)["devices"]
    detailed = {device["rank"] for device in devices if device["is_detailed"]}
    assert (len(devices), len(detailed)) == (RANKS, 16)
    assert {SLOW_RANK, WAITING_RANK} <= detailed


def test_the_other_details_come_from_ranks_all_over_the_job():
    assert spread(range(1024), 16) == list(range(0, 1024, 64))
    assert spread("ab", 16) == ["a", "b"]


def test_many_kernels_shapes_and_long_texts_are_merged_or_cut_and_totals_stay_whole(job, tmp_path):
    out = writable_copy(job, tmp_path / "out")
    long = "n || repeat('<', 20000)"
    for table, columns in {
        "findings": ("check_id", "title", "message", "remedy", "evidence_sql"),
        "quality": ("code", "message"),
        "comm_ops": ("group_name",),
        "check_status": ("check_id", "needs"),
    }.items():
        texts = ", ".join(f"{long} AS {column}" for column in columns)
        rewrite(out, table, f"SELECT one.* REPLACE ({texts}) FROM one, range(100) AS r (n)")
    [step] = [row["step"] for row in embedded(job)["steps"] if row["is_typical"]]
    varied = f"""n AS task_uid, 'T' || n % 1000 AS op_type, n || ',8' AS input_shapes, {step} AS step_id,
        start_ns + 100 * n AS start_ns, start_ns + 100 * n + 90 AS end_ns, 90::BIGINT AS duration_ns,
        FALSE AS is_warmup"""
    rewrite(out, "kernels", f"SELECT one.* REPLACE ({varied}) FROM one, range(60000) AS r (n)")
    data = embedded(render_again(out))
    assert len(html(out).encode()) < MAX_BYTES
    assert data["dropped"] == []
    assert len(data["cards"]) < 2100
    assert (
        sum(row["total_ns"] for row in data["kernels"] if row["device"] is None and row["step"] is None) == 60000 * 90
    )
    assert len(data["slices"]) < 46000
    assert sum(row["count"] for row in data["slices"] if row["lane"] == "kernels") == 60000
    assert (sum(finding["is_leading"] for finding in data["findings"]["listed"]), data["findings"]["all"]) == (30, 100)


def test_what_does_not_fit_is_dropped_whole_and_named():
    tables = {name: Table(["text"], [["<" * size]]) for name, size in {"devices": 50, "idle": 10, "slices": 99}.items()}
    text = encode({"lang": "en", "tables": tables}, room=600)
    assert text.startswith('{"dropped":["slices"],"tables":{"devices":')
    assert len(text) <= 600
    assert "<" not in text


def test_evidence_reads_only_the_result(job, tmp_path):
    (tmp_path / "other.csv").write_text("a\n1\n")
    count, written = "SELECT count(*) AS n FROM overall", job / "written.csv"
    queries = [count, f"FROM '{tmp_path / 'other.csv'}'", f"COPY overall TO '{written}'", "SELECT nonsense"]
    assert read_evidence(open_database(), job, read_manifest(job), queries) == {count: Table(["n"], [[3]])}
    assert not written.exists()


def test_the_chart_library_comes_with_its_licence():
    assert re.match(
        r"/\*\n.*Permission is hereby granted.*?\*/\n/\*\*\n\* plotly\.js", assets.chart_library(), re.DOTALL
    )
    assert not re.search("</script|<!--", assets.chart_library(), re.IGNORECASE)


def test_each_phrase_has_the_same_blanks_in_both_languages():
    entries = [tomllib.loads(Path(wording.__file__).with_suffix(".toml").read_text(encoding="utf-8")), catalogue()]
    for entry in entries:
        if isinstance(entry, dict):
            entries += entry.values()
        else:
            english, chinese = ({name for _, name, _, _ in Formatter().parse(text) if name} for text in entry)
            # `{s}` ends an English plural.
            assert english - {"s"} == chinese, entry


def test_each_phrase_that_the_page_names_exists():
    code = "".join(file.read_text(encoding="utf-8") for file in assets.PAGE.rglob("*.js"))
    calls = re.findall(r"say\(([^(),]*)", code)
    named = {key for call in calls for key in re.findall(r'"(\w+\.\w+)"', call)}
    named |= {f"column.{name}" for name in re.findall(r'column\.(?!picture)\w+\(\s*"(\w+)"', code)}
    known = {f"{group}.{name}" for group, phrases in catalogue().items() for name in phrases}
    assert len(named) > 150
    assert named - known == {"column.base", "column.new"}


def test_each_flaw_has_words_in_both_languages():
    stages = [stage.sql for stage in load_graph() if "quality" in (stage.header.into or "")]
    codes = {code for sql in stages for code in re.findall(r"'(\w+)' AS code", sql)}
    assert len(codes) > 30
    assert codes - catalogue()["quality"].keys() == set()
    assert catalogue()["quality"].keys() - explanations().keys() == set()


def test_a_flaw_in_chinese_keeps_the_file_and_the_figures_of_its_message():
    notes = Notes()
    note_damage(notes, Stream("log", "device_0/data/{x}", {}, {}), Damage(cut_bytes=1234))
    [flaw] = notes.rows()
    assert in_chinese(flaw["code"], flaw["message"]).startswith("device_0/data/{x} 中有 1,234 字节丢失")
    assert in_chinese(flaw["code"], "Worded otherwise.") is in_chinese("a_code_of_the_user", "Text.") is None


def test_what_only_some_ranks_lack_is_said_of_those_ranks(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-4ranks-partial")
    assert "No tasks (ranks 1, 3) · No host calls · " in html(out)
    assert "On ranks 1, 3: The capture holds no kernels" in embedded(out)["notes"][0]
    assert {skip["where"] for skip in embedded(out)["findings"]["skipped"][0]} >= {"ranks 1, 3", "ranks 0, 2"}


def test_the_real_pair_of_ranks_is_said_to_be_incomplete(shared, analysed):
    assert (
        "2 of 8 ranks are loaded"
        in html(analysed(shared / "captures/real/pytorch-db-level2")).partition("</section>")[0]
    )
