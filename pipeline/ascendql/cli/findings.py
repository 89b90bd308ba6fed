"""`ascendql findings`."""

from typing import Annotated

import typer

from ascendql.answers.selection import Selection
from ascendql.cli.arguments import EVERYTHING, Format, FormatOption, Out, StoredLanguageOption, selecting
from ascendql.cli.printing import print_rows, print_warning


@selecting(steps=False)
def findings(
    out: Out,
    everything: Annotated[bool, typer.Option("--all", help="Every finding of every device.")] = False,
    form: FormatOption = Format.table,
    lang: StoredLanguageOption = None,
    selection: Selection = EVERYTHING,
    full: Annotated[bool, typer.Option("--full", help="The whole text of each finding, not three lines.")] = False,
) -> None:
    """Say what to fix first, what was clean, and what could not be checked.

    Where several devices have the same finding, the one with the highest cost stands for them. CSV and JSON have a
    row for every device and check.

    \b
    Example:
      ascendql findings out --rank 3
    """
    from ascendql.answers.diagnosis import narrow, open_diagnosis, read_diagnosis, read_statuses
    from ascendql.answers.losses import caveat, severe_losses
    from ascendql.cli.diagnosis import choose_language, print_diagnosis, print_other_verdicts

    with open_diagnosis(out) as connection:
        shown = choose_language(connection, out, lang)
        whole = read_diagnosis(connection, every_device=True) if selection.given() else None
        narrow(connection, selection)
        if form is not Format.table:
            if warning := caveat(severe_losses(connection), shown):
                print_warning(warning)
            print_rows(*read_statuses(connection), form)
            return
        diagnosis = read_diagnosis(connection, every_device=everything)
    if whole:
        print_other_verdicts(whole, out, selection, shown)
    print_diagnosis(diagnosis, out, shown, everything, full, selection)
