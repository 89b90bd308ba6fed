"""Gathers the page's data and fills its template."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePath

from ascendql import units
from ascendql.answers.diagnosis import read_diagnosis
from ascendql.answers.summary import PARENTS, Device
from ascendql.emit.report import assets
from ascendql.emit.report.benchmark import compare_with
from ascendql.emit.report.data import device_table, encode, failures, whole_run
from ascendql.emit.report.findings import connect_findings, leading, page_findings
from ascendql.emit.report.flaws import flaw_table
from ascendql.emit.report.overview import first_screen
from ascendql.emit.report.scope import choose_scope
from ascendql.emit.report.tables import read_tables
from ascendql.emit.report.words import catalogue, say
from ascendql.engine.graph import Graph
from ascendql.options import LANGUAGES, Resources
from ascendql.result.manifest import Manifest

# With the chart library and the page's own code, that is under 15 MB.
MAX_DATA_BYTES = 9_500_000


def render_report(
    out: Path,
    manifest: Manifest,
    graph: Graph,
    devices: Sequence[Device],
    benchmark: Path | None,
    scratch: Path,
    resources: Resources,
) -> str:
    baseline = PurePath(manifest.options["benchmark"] or "").name
    # The findings take many small queries, and the template takes Python. Both run beside the stages.
    with connect_findings(out, resources) as connection, ThreadPoolExecutor(2) as pool:
        template = pool.submit(assets.template)
        diagnosis = read_diagnosis(connection, every_device=True)
        scope = choose_scope(out, devices, leading(diagnosis))
        findings = pool.submit(page_findings, connection, out, manifest, diagnosis, scope)
        tables = read_tables(out, manifest, graph, scope, scratch, resources)
    data = whole_run(devices, diagnosis.roster) | {
        "languages": LANGUAGES,
        "lang": manifest.options["lang"],
        "words": catalogue(),
        "failures": failures(manifest),
        "findings": findings.result(),
        "benchmark": benchmark and compare_with(benchmark, baseline, out, devices, scope),
        "tables": tables | {"devices": device_table(scope), "quality": flaw_table(tables["quality"], diagnosis.roster)},
    }
    screens = [first_screen(data, manifest, diagnosis, lang) for lang in LANGUAGES]
    return template.result().render(
        data=data,
        encoded=encode(data, MAX_DATA_BYTES),
        screens=screens,
        opening=screens[LANGUAGES.index(data["lang"])],
        version=manifest.tool_version,
        units=units,
        say=say,
        PARENTS=PARENTS,
    )
