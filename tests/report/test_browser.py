"""The report in Chromium, as a reader uses it."""

import re
import shlex

import pytest

from ascendql.units import as_memory, as_time
from support.large_job import SLOW_RANK
from support.reports import AUDIT, DRAW_CHARTS, MARKUP
from support.results import rows


def cells(page, table):
    """The rows of a table, without those of the tables within it, as dictionaries of text."""
    read = "rows => rows.map(row => Object.fromEntries([...row.cells].map(c => [c.dataset.label, c.innerText.trim()])))"
    return page.locator(f'[data-table="{table}"] > table > tbody > tr:not(.opened)').evaluate_all(read)


def opener(page, table, name=""):
    return page.locator(f'[data-table="{table}"] > table > tbody > tr > td > .opener', has_text=name).first


def time_range(page):
    page.wait_for_selector("#timeline .main-svg")
    return page.locator("#timeline .chart").evaluate("chart => chart.layout.xaxis.range")


def test_a_finding_leads_to_the_rank_the_shape_and_the_card_and_back(job, visit):
    page = visit(job)
    for on_first_screen in ("h1", ".whole", ".fixes li"):
        box = page.locator(f"{on_first_screen}:visible").first.bounding_box()
        assert 0 < box["y"] + box["height"] < 768
    page.get_by_role("link", name="Compare rank 1 with rank 0").click()
    assert page.input_value("select[name=rank]") == "1"
    largest = cells(page, "versus")[0]
    assert largest["Difference"].startswith("+")
    opener(page, "versus").click()
    page.locator('[data-table="versus.shapes"] a').first.click()
    assert "Mean time on each rank" in page.inner_text("#operators .card")
    assert 0 < page.locator("#operators .card").bounding_box()["y"] < 768
    [opened] = [row for row in cells(page, "operators") if row["Operator type"] == largest["Operator type"]]
    assert opened["Total"] == largest["rank 1"]

    assert visit(job, page.url.partition("#")[2]).inner_text("#operators") == page.inner_text("#operators")
    page.go_back()
    assert page.locator("#operators .card").count() == 0
    page.go_back()
    page.go_back()
    assert (page.input_value("select[name=rank]"), page.is_hidden("#versus")) == ("", True)


def test_evidence_opens_to_the_rows_that_its_command_prints(job, visit, cli):
    page = visit(job)
    page.locator(".fixes:visible li a").first.click()
    program, *arguments = shlex.split(page.inner_text("#findings .command pre"))
    header, *printed = cli(*arguments, "--format", "csv", cwd=job).stdout.splitlines()
    assert (program, header.rpartition(",")[2]) == ("ascendql", "cost_ns")
    costs = [as_time(int(line.rpartition(",")[2])) for line in printed]
    assert [row["Cost"] for row in cells(page, "findings.0")] == costs[:12] != []


def test_one_choice_governs_all_sections_and_their_figures_agree(job, visit):
    page = visit(job)
    page.select_option("select[name=rank]", "2")
    page.select_option("select[name=step]", "2")
    [times] = rows(
        job, "SELECT computing_ns, uncovered_ns, free_ns, e2e_ns FROM step_overall WHERE rank = 2 AND step_id = 2"
    )
    computing, uncovered, free, e2e = map(as_time, times)
    assert page.locator("#time .parent b").all_inner_texts() == [computing, uncovered, free, e2e]
    [rank] = [row for row in cells(page, "ranks") if row["Rank"] == "rank 2"]
    [step] = [row for row in cells(page, "steps") if row["Step"].startswith("step 2")]
    for row in (rank, step):
        assert [row[name] for name in ("Computing", "Uncovered communication", "Free", "E2E")] == [
            computing,
            uncovered,
            free,
            e2e,
        ]
    assert f"free for {free}." in page.inner_text("#idle .lead")
    assert f"{uncovered} is uncovered" in page.inner_text("#communication .lead")
    longest = (
        "SELECT sum(duration_ns) AS ns FROM kernels WHERE rank = 2 AND step_id = 2 GROUP BY op_type ORDER BY ns DESC"
    )
    assert cells(page, "operators")[0]["Total"] == as_time(rows(job, longest)[0][0])
    assert {(gap["Rank"], gap["Step"]) for gap in cells(page, "idle.gaps")} == {("rank 2", "2")}
    assert page.inner_text("#timeline .scope").startswith("step 2")
    [(highest,)] = rows(
        job,
        """SELECT max(allocated_bytes) FROM memory_samples JOIN steps USING (rank)
        WHERE rank = 2 AND step_id = 2 AND component = 'PTA' AND time_ns BETWEEN start_ns AND end_ns""",
    )
    assert page.inner_text("#memory .scope").startswith("rank 2")
    assert f"in step 2 is {as_memory(highest)} " in page.inner_text("#memory .lead")
    assert page.locator("#communication .scope").all_inner_texts() == ["rank 2 · step 2", "step 2"]
    assert page.inner_text("#findings .scope") == "rank 2 · all steps, not only step 2"


def test_a_table_sorts_and_filters_and_names_stay_text(job, visit):
    page = visit(job, "operators")
    table = page.locator('[data-table="operators"]')
    table.get_by_role("button", name="Count", exact=True).click()
    counts = [float(row["Count"]) for row in cells(page, "operators")]
    assert counts == sorted(counts, reverse=True) != counts[::-1]
    table.get_by_role("searchbox").fill("gelu</script>")
    assert [row["Operator type"] for row in cells(page, "operators")] == [f"Gelu{MARKUP}"]
    opener(page, "operators").click()
    assert len(cells(visit(job, page.url.partition("#")[2]), "operators.shapes")) > 0

    page.locator("#operators .chart").scroll_into_view_if_needed()
    page.wait_for_selector("#operators .point")
    hover = """chart => Plotly.Fx.hover(chart, [
        {curveNumber: 0, pointNumber: chart.data[0].hovertext.findIndex(text => text.startsWith("MatMulV2"))}])"""
    page.locator("#operators .chart").evaluate(hover)
    assert f"MatMulV2{MARKUP}"[:55] in page.text_content("#operators .hovertext")
    assert page.locator("img, svg a").count() == 0


def test_the_timeline_zooms_by_dragging_and_by_keyboard(job, visit):
    page = visit(job, "timeline&rank=1")
    whole = time_range(page)
    box = page.locator("#timeline .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 15)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 15, steps=3)
    page.mouse.up()
    page.wait_for_url(re.compile("timeline.zoom"))
    assert time_range(page) == pytest.approx([whole[1] / 4, whole[1] / 2], rel=0.02)
    page.get_by_role("button", name="Zoom in").press("Enter")
    assert time_range(page) == pytest.approx([whole[1] * 5 / 16, whole[1] * 7 / 16], rel=0.02)
    page.go_back()
    page.go_back()
    assert time_range(page) == whole


@pytest.mark.parametrize("result", ["slower", "one_kernel"])
def test_back_undoes_an_opened_row_a_zoom_and_a_change_of_language(result, request, visit):
    page = visit(request.getfixturevalue(result), "timeline&lang=en")
    whole, headline = time_range(page), page.inner_text("h1:visible")
    page.get_by_role("button", name="Zoom in").click()
    assert time_range(page) != whole
    opener(page, "operators").click()
    page.get_by_role("button", name="中文").click()
    assert page.inner_text("h1:visible") != headline
    assert "输入 shape" in cells(page, "operators.shapes")[0]
    for _ in range(3):
        page.go_back()
    page.locator("#timeline").scroll_into_view_if_needed()
    assert (time_range(page), page.inner_text("h1:visible"), cells(page, "operators.shapes")) == (whole, headline, [])


def test_a_gap_leads_to_its_place_on_the_timeline(job, visit):
    page = visit(job, "idle")
    gap = cells(page, "idle.gaps")[0]
    page.locator('[data-table="idle.gaps"] a').first.click()
    time_range(page)
    middle = "chart => chart.data[0].text.map(lane => lane[lane.length >> 1])"
    assert any(
        gap["Rank"] in text and "Computing" not in text
        for text in page.locator("#timeline .chart").evaluate(middle)
        if text
    )


def test_the_keyboard_alone_switches_the_language_chooses_a_rank_and_opens_a_row(job, visit):
    page = visit(job)
    for key in ("Tab", "ArrowDown", "ArrowDown", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.url.endswith("#rank=1&lang=zh")
    assert page.inner_text("h1:visible").startswith("Rank 1 拖慢了整个作业")
    assert page.evaluate("document.activeElement.textContent") == "English"
    page.locator("nav").get_by_role("link", name="算子").press("Enter")
    for _ in range(page.locator('[data-table="operators"] th button').count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    assert len(cells(page, "operators.shapes")) > 0


def test_the_chinese_page_has_no_english_sentence(slower, visit):
    page = visit(slower, "findings.open=0")
    page.add_style_tag(content="code, pre { display: none }")
    assert re.findall(r"(?:\b[a-z]+ ){4,}", page.inner_text("body")) == []
    page.get_by_role("button", name="English").click()
    assert re.findall(r"[\u4e00-\u9fff]+", page.inner_text("body")) == ["中文"]


def test_a_layer_opens_to_its_kernels_and_to_the_timeline(training, visit):
    page = visit(training, "model&rank=1")
    layer = cells(page, "model.layers")[0]
    opener(page, "model.layers").click()
    page.locator('[data-table="model.layer_kernels"]').get_by_role("button", name="Show more").click()
    assert sum(int(row["Count"]) for row in cells(page, "model.layer_kernels")) == int(layer["Kernels"])
    page.get_by_role("link", name="See it on the timeline.").click()
    time_range(page)
    assert layer["Layer"] in page.locator("#timeline .textpoint").all_text_contents()
    assert [row["Stage"] for row in cells(page, "ranks.stages")] == ["stage 0", "stage 1"]


def test_the_headline_of_one_kernel_leads_to_its_card(one_kernel, visit):
    page = visit(one_kernel)
    page.get_by_role("link", name="See the kernel.").click()
    assert "AI_VECTOR_CORE" in page.inner_text("#operators .card")


def test_shapes_are_counted_only_where_they_were_recorded(job, shared, analysed, visit):
    assert "Shapes" in cells(visit(job), "operators")[0]
    level_0 = analysed(shared / "captures/real/pytorch-db-level0/rank0_ascend_pt")
    assert list(cells(visit(level_0), "operators")[0]) == ["Operator type", "Share", "Total", "Count", "Mean"]


def test_a_serving_job_shows_its_kinds_of_step(serving, visit):
    shown = {row["Kind"]: int(row["Steps"]) for row in cells(visit(serving), "steps.kinds")}
    assert shown == dict(rows(serving, "SELECT kind, count(*) FROM steps WHERE rank = 0 GROUP BY kind"))


def test_a_large_job_says_what_it_leaves_out(large, visit):
    page = visit(large, "ranks", width=390)
    assert cells(page, "ranks")[0]["Rank"].startswith(f"rank {SLOW_RANK}")
    page.locator("#ranks .chart").scroll_into_view_if_needed()
    assert page.text_content("#ranks .annotation-text") == f"rank {SLOW_RANK}"
    assert "16 of the 1,024 devices" in page.inner_text("#data")
    page.select_option("select[name=rank]", "3")
    assert "only the totals of rank 3. ascendql top . --rank 3" in page.inner_text("#operators")


def test_an_address_that_makes_no_sense_shows_the_whole_job(job, visit):
    page = visit(job, "constructor&rank=99&step=x&lang=__proto__&timeline.zoom=a_b&operators.sort=%&operators.open=?")
    assert page.inner_text("#time .scope") == "mean of 3 devices · whole capture"


def test_without_javascript_the_first_screen_reads(job, visit):
    page = visit(job, java_script_enabled=False)
    [(computing,)] = rows(job, "SELECT avg(computing_ns) FROM overall")
    text = page.inner_text("main")
    assert all(part in text for part in ("Rank 1 holds up the job", as_time(computing), "What to fix first", "a step"))
    assert "优先" not in text


@pytest.mark.parametrize(
    ("result", "view"),
    [
        ("job", "rank=1&versus=0&findings.open=0&operators.open=Add&operators.shapes.open=0"),
        ("slower", "benchmark.types.open=MatMulV2/AI_CORE"),
        ("training", "model.layers.open=forward/1&ranks.stages.open=1"),
        ("one_kernel", "operators.open=Eye&operators.shapes.open=0"),
    ],
)
def test_nothing_overlaps_is_cut_off_or_is_faint_at_any_width_or_in_print(result, view, request, visit):
    page = visit(request.getfixturevalue(result), view)
    assert page.locator("tr.opened").count() > 0
    for width in (1366, 800, 390):
        page.set_viewport_size({"width": width, "height": 768})
        page.evaluate(DRAW_CHARTS)
        assert page.evaluate(AUDIT) == [], width
    columns = page.locator("main th:not(.action)").count()
    page.set_viewport_size({"width": 702, "height": 768})
    page.emulate_media(media="print")
    page.wait_for_selector("html.printing")
    assert page.evaluate(AUDIT) == []
    assert page.locator("main th:not(.action):visible").count() >= columns
    assert page.locator(".findings .command").count() == page.locator(".findings li").count()
    assert page.locator(".chart:not(:has(svg))").count() == 0


def test_the_dark_page_has_enough_contrast(job, visit):
    page = visit(job, "findings.open=0&rank=1&versus=0", color_scheme="dark")
    page.evaluate(DRAW_CHARTS)
    assert page.evaluate(AUDIT) == []


def test_the_audit_sees_each_kind_of_fault(job, visit):
    page = visit(job)
    page.add_style_tag(
        content="h1 { color: #ccc; white-space: nowrap; font-size: 60px } .lead { margin-top: -50px !important }"
    )
    assert {fault.split()[0] for fault in page.evaluate(AUDIT)} == {"the", "cut", "overlap:", "contrast"}


def test_a_rank_without_kernels_is_unknown_and_does_not_lower_the_mean(shared, analysed, visit):
    out = analysed(shared / "captures/real/pytorch-4ranks-partial")
    page = visit(out)
    [(mean,)] = rows(out, "SELECT sum(duration_ns) / count(DISTINCT rank) FROM kernels WHERE op_type = 'MatMulV3'")
    assert page.inner_text("#operators .scope").startswith("mean of 2 of the 4 devices")
    assert cells(page, "operators")[0]["Total"] == as_time(mean)
    page = visit(out, "rank=1&versus=0")
    for section in ("versus", "model", "operators", "idle"):
        assert page.inner_text(f"#{section}").endswith("No kernels were captured on rank 1, so this is unknown there.")
    page.evaluate(DRAW_CHARTS)
    assert page.evaluate(AUDIT) == []
