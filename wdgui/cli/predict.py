"""Predict each row of a table, or typed values, with a session's model."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from wdgui.cli.flags import add_section, add_session, files_of, reading_of, run_of
from wdgui.cli.terminal import progress_bar
from wdgui.data.recipe.applying import read_reference
from wdgui.errors import UserError
from wdgui.files import check_output, check_table_output
from wdgui.prediction.files import predict_files
from wdgui.prediction.tables import predict_table
from wdgui.prediction.typed import predict_typed, typed_names
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.settings import ReadingSettings
from wdgui.tables.readers import read_like
from wdgui.tables.writers import check_table_place, write_table


def add_arguments(parser: ArgumentParser) -> None:
    add_session(parser, "use")
    data = "A table with the model's input columns, in any order. Several files, or a folder's, are stacked."
    # Not "*", which would match nothing when a flag stands between the session and the data.
    parser.add_argument("data", metavar="DATA", nargs="+", help=data).required = False
    add_section(parser, ReadingSettings)
    newer = "A newer table in place of the one that was joined in training."
    parser.add_argument("--join", metavar="FILE", help=newer)
    added = (
        "DATA, with COL_predicted, COL_low and COL_high (95%%) for each target, outside_range and prediction_note; "
        "classes get a COL_p_CLASS for each in place of the limits. CSV, or .tsv or .xlsx."
    )
    parser.add_argument("--out", metavar="OUT.csv", help=added)
    page = "Write the plots, the rounded predictions and the model's error as one page. DATA is then read whole."
    parser.add_argument("--report", metavar="REPORT.html", help=page)
    typed = "An input's value, in place of DATA. Repeat it for each; with lags, give the past values as 1;2;3."
    parser.add_argument("--value", metavar="NAME=VALUE", action="append", help=typed)
    parser.add_argument("--no-forecast", action="store_true", help="Add no rows past the end of a series.")


def run(arguments: Namespace) -> None:
    if bool(arguments.data) == bool(arguments.value):
        raise UserError("Give either DATA, or a --value NAME=VALUE for each input.")
    if arguments.data and not (arguments.out or arguments.report):
        raise UserError("Give the file to write with --out OUT.csv.")
    if arguments.value and arguments.report:
        raise UserError("A report is of the rows of a table; give DATA in place of --value.")
    trained = run_of(arguments, arguments.out, arguments.report)
    if arguments.report:
        check_output(arguments.report, files_of(arguments))
    if arguments.out:
        check_table_output(arguments.out, [*files_of(arguments), arguments.session])
        check_table_place(arguments.out)
    if arguments.data:
        print(*of_files(trained, arguments), sep="\n", file=sys.stderr)
        return
    prediction = predict_typed(trained, values_of(arguments.value, typed_names(trained)))
    if arguments.out:
        write_table(prediction.table, arguments.out)
    print(*prediction.notes, sep="\n")


def values_of(flags: list[str], inputs: tuple[str, ...]) -> dict[str, str]:
    values = {}
    for flag in flags:
        if "=" not in flag:
            raise UserError(f'--value "{flag}" has no "="; write it like --value "{inputs[0]}=1.5".')
        # A name may hold "=" itself.
        name = max((name for name in inputs if flag.startswith(f"{name}=")), key=len, default=flag.partition("=")[0])
        if name in values:
            raise UserError(f'"{name}" is given twice; give it once.')
        values[name] = flag[len(name) + 1 :]
    return values


def of_files(trained: Run, arguments: Namespace) -> tuple[str, ...]:
    reading, forecast = reading_of(arguments), not arguments.no_forecast
    reference = None
    if arguments.join:
        reference = read_reference(replace(trained.dataset.table.recipe.settings, join=arguments.join), reading)
    with progress_bar() as show:

        def watch(share: float) -> None:
            show(Progress("Predicting", share))

        if not arguments.report:
            return predict_files(trained, arguments.data, arguments.out, reading, watch, forecast, reference)
        table = read_like(arguments.data, trained.dataset.table.reading, reading, watch)
    from wdgui.report.predictions import write_predictions_report

    prediction = predict_table(trained, table, forecast, reference)
    write_predictions_report(trained, prediction, arguments.report)
    if arguments.out:
        write_table(prediction.table, arguments.out, plain_wholes=True)
    return prediction.notes
