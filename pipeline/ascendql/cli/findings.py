"""`ascendql findings`."""

from typing import Annotated

import typer

from ascendql.cli.arguments import Format, FormatOption, Out
from ascendql.cli.printing import print_rows
from ascendql.options import LANGUAGES


def findings(
    out: Out,
    everything: Annotated[bool, typer.Option("--all", help="Every finding of every device.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Say what to fix first, what was clean, and what could not be checked.

    Where several devices have the same finding, the costliest stands for them. CSV and JSON have a row for every device
    and check.

    \b
    Example:
      ascendql findings out --all
    """
    from ascendql.answers.diagnosis import read_diagnosis, read_statuses
    from ascendql.cli.diagnosis import print_diagnosis
    from ascendql.result.connection import connect
    from ascendql.result.manifest import read_manifest

    with connect(out) as connection:
        if form is not Format.table:
            print_rows(*read_statuses(connection), form)
            return
        diagnosis = read_diagnosis(connection, every_device=everything)
    lang = read_manifest(out).options.get("lang")
    print_diagnosis(diagnosis, out, lang if lang in LANGUAGES else LANGUAGES[0], everything)
