"""`ascendql findings`."""

from typing import Annotated

import typer

from ascendql.cli.arguments import Format, FormatOption, Language, Out
from ascendql.cli.printing import print_rows, print_warning
from ascendql.options import LANGUAGES


def findings(
    out: Out,
    everything: Annotated[bool, typer.Option("--all", help="Every finding of every device.")] = False,
    form: FormatOption = Format.table,
    lang: Annotated[Language | None, typer.Option("--lang", help="Default: that of the analysis.")] = None,
) -> None:
    """Say what to fix first, what was clean, and what could not be checked.

    Where several devices have the same finding, the one with the highest cost stands for them. CSV and JSON have a
    row for every device and check.

    \b
    Example:
      ascendql findings out --all
    """
    from ascendql.answers.diagnosis import read_diagnosis, read_statuses, reword
    from ascendql.answers.losses import caveat, severe_losses
    from ascendql.cli.diagnosis import print_diagnosis
    from ascendql.result.connection import open_views
    from ascendql.result.manifest import read_manifest

    manifest = read_manifest(out)
    written = manifest.options["lang"] if manifest.options.get("lang") in LANGUAGES else LANGUAGES[0]
    shown = lang.value if lang else written
    with open_views(out, manifest.tables) as connection:
        if shown != written:
            reword(connection, shown)
            if "facts" not in manifest.tables["findings"]["columns"]:
                print_warning(f"This result is too old to translate. Analyse again with --lang {shown}.")
        if form is not Format.table:
            if warning := caveat(severe_losses(connection), shown):
                print_warning(warning)
            print_rows(*read_statuses(connection), form)
            return
        diagnosis = read_diagnosis(connection, every_device=everything)
    print_diagnosis(diagnosis, out, shown, everything)
