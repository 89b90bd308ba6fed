"""`ascendql summary`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from ascendql.answers.selection import Selection
from ascendql.cli.arguments import (
    EVERYTHING,
    BenchmarkOption,
    Format,
    FormatOption,
    Language,
    LanguageOption,
    Out,
    selecting,
)
from ascendql.cli.printing import print_json, print_rows, print_table, print_text
from ascendql.cli.watcher import watching
from ascendql.units import UNKNOWN

if TYPE_CHECKING:
    from ascendql.answers.summary import Summary


@selecting(steps=False)
def summary(
    out: Out,
    benchmark: BenchmarkOption = None,
    lang: LanguageOption = Language.en,
    form: FormatOption = Format.table,
    selection: Selection = EVERYTHING,
) -> None:
    """Say where each device's time went: computing, uncovered communication or free.

    Several devices are one table, a row each. One device, or one that --rank picks, has all its rows.

    \b
    Example:
      ascendql summary out --benchmark last-week/out
    """
    from ascendql.analysis import open_benchmark
    from ascendql.answers.benchmark import existing_benchmark
    from ascendql.answers.diagnosis import narrow, open_diagnosis, read_diagnosis
    from ascendql.answers.losses import caveat
    from ascendql.answers.summary import read_devices, summarize
    from ascendql.cli.ranks import print_ranks
    from ascendql.result.manifest import read_manifest

    manifest = read_manifest(out)
    with open_diagnosis(out) as connection:
        narrow(connection, selection)
        diagnosis = read_diagnosis(connection)
    with watching() as watcher, open_benchmark(existing_benchmark(benchmark, watcher), watcher) as other:
        devices = [device for device in read_devices(out, other) if diagnosis.roster.selects(selection, device.key)]
        if warning := caveat(diagnosis.losses, lang.value):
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
        if len(devices) > 1:
            print_ranks(out, devices, summaries, diagnosis.roster, lang.value)
        elif summaries:
            _print_table(summaries[0])
        print_text(diagnosis.tally(lang.value))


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
    print_table(item.headers, item.rows)
    print_text("\n" + "\n".join(item.notes) if item.notes else "")
