"""`ascendql summary`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from ascendql.cli.arguments import BenchmarkOption, Format, FormatOption, Language, LanguageOption, Out
from ascendql.cli.printing import print_json, print_rows, print_text
from ascendql.cli.watcher import watching
from ascendql.units import UNKNOWN

if TYPE_CHECKING:
    from ascendql.answers.summary import Summary


def summary(
    out: Out, benchmark: BenchmarkOption = None, lang: LanguageOption = Language.en, form: FormatOption = Format.table
) -> None:
    """Say where each device's time went: computing, uncovered communication or free.

    \b
    Example:
      ascendql summary out --benchmark last-week/out
    """
    from ascendql.analysis import open_benchmark
    from ascendql.answers.benchmark import existing_benchmark
    from ascendql.answers.losses import caveat, severe_losses
    from ascendql.answers.summary import read_devices, summarize
    from ascendql.result.connection import open_views
    from ascendql.result.manifest import read_manifest

    manifest = read_manifest(out)
    with watching() as watcher, open_benchmark(existing_benchmark(benchmark, watcher), watcher) as other:
        devices = read_devices(out, other)
        with open_views(out, ["quality"]) as connection:
            if warning := caveat(severe_losses(connection), lang.value):
                watcher.warn(warning)
        for entry in manifest.captures:
            for error in entry.errors:
                watcher.warn(error)
        if unpaired := sum(device.is_unpaired for device in devices):
            watcher.warn(f"{unpaired} of {len(devices)} devices have no single partner of their rank in {benchmark}.")
    summaries = [summarize(device, lang.value) for device in devices]
    if form is Format.json:
        print_json([asdict(item) for item in summaries])
    elif form is Format.csv:
        _print_csv(summaries)
    else:
        for item in summaries:
            _print_table(item)


def _print_csv(summaries: list["Summary"]) -> None:
    headers = max((item.headers for item in summaries), key=len)
    rows = (
        [item.capture_id, item.rank, item.device_id, *row, *[UNKNOWN] * (len(headers) - len(row))]
        for item in summaries
        for row in item.rows
    )
    print_rows(["capture_id", "rank", "device_id", *headers], rows, Format.csv)


def _print_table(item: "Summary") -> None:
    numbers = {"rank": item.rank, "device": item.device_id}
    where = [item.capture_id, *(f"{name} {number}" for name, number in numbers.items() if number is not None)]
    print_text(f"{item.title}: {', '.join(where)}\n\n{item.bottleneck.rstrip()}\n")
    print_rows(item.headers, item.rows, Format.table)
    print_text("\n" + "".join(f"{note}\n" for note in item.notes))
