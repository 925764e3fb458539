"""Write a run or a kept study as one HTML page, a run's rows with their split, or a study's tables."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from wdgui import session
from wdgui.cli.flags import add_session, runs_of
from wdgui.errors import UserError
from wdgui.files import check_output
from wdgui.report import write_report
from wdgui.report.html import check_page_place
from wdgui.report.own_table import size_report
from wdgui.report.published import bragg_report, lambda_report
from wdgui.report.study import StudyReport, check_folder, write_study_report, write_study_tables
from wdgui.run.split_rows import split_rows
from wdgui.studies import kept
from wdgui.studies.bragg.cases import MapPoint
from wdgui.studies.bragg.results import BraggStudy
from wdgui.studies.size.results import SizeStudy
from wdgui.tables.writers import check_table_place, write_table
from wdgui.words import listed

TABLES_HELP = "Write each of the study's tables as a CSV file in this folder."


def add_arguments(parser: ArgumentParser) -> None:
    add_session(parser, "report")
    parser.add_argument("--out", metavar="REPORT.html", help="The page to write.")
    rows = "Write the table with a column that says train, test, the outer fold, excluded or unused."
    parser.add_argument("--rows", metavar="ROWS.csv", help=rows)
    study = "Report a study that the session keeps, and not a run: bragg, lambda, size, or its full name among several."
    parser.add_argument("--study", metavar="NAME", help=study)
    parser.add_argument("--tables", metavar="FOLDER", help=TABLES_HELP)
    add_points(parser)


def add_study_outputs(parser: ArgumentParser) -> None:
    parser.add_argument("--report", metavar="REPORT.html", help="Write the study, with its figures, as one page.")
    parser.add_argument("--tables", metavar="FOLDER", help=TABLES_HELP)


def add_points(parser: ArgumentParser) -> None:
    at = "Draw the report's Figures 1 to 4 at this point of the Bragg study's map, such as 4510,0.1. Repeatable."
    parser.add_argument("--at", metavar="CURVES,NOISE", type=_point, action="append", default=[], help=at)


def _point(text: str) -> MapPoint:
    rows, _, noise = text.rpartition(",")
    try:
        return MapPoint(int(rows.replace(",", "")), float(noise))
    except ValueError:
        raise ArgumentTypeError(f'give the curves and the noise, such as 4510,0.1, not "{text}"') from None


def check_study_outputs(arguments: Namespace, *inputs: str | None) -> None:
    """Refuse, before a study runs, what could not be written after it."""
    if getattr(arguments, "at", None) and not arguments.report:
        raise UserError("--at chooses the figures of the report; say where to write that.")
    if arguments.report:
        check_output(arguments.report, filter(None, inputs))
        check_page_place(arguments.report)
    if arguments.tables:
        check_folder(arguments.tables)


def write_study_outputs(describe: Callable[[], StudyReport], arguments: Namespace) -> None:
    if not (arguments.report or arguments.tables):
        return
    report = describe()
    if arguments.report:
        write_study_report(report, arguments.report)
        print(f"Wrote the report to {arguments.report}.", file=sys.stderr)
    if arguments.tables:
        print(
            f"Wrote {', '.join(write_study_tables(report, arguments.tables))} to {arguments.tables}.", file=sys.stderr
        )


def run(arguments: Namespace) -> None:
    if arguments.study:
        _report_study(arguments)
    elif arguments.tables or arguments.at:
        raise UserError("--tables and --at are for a study; name it with --study, such as --study bragg.")
    else:
        _report_run(arguments)


def _report_study(arguments: Namespace) -> None:
    if arguments.run or arguments.rows:
        raise UserError("--run and --rows are for a run; leave them out, or leave out --study.")
    if not (arguments.out or arguments.tables):
        raise UserError("Say what to write: --out REPORT.html, --tables FOLDER, or both.")
    outputs = Namespace(report=arguments.out, tables=arguments.tables, at=arguments.at)
    check_study_outputs(outputs, arguments.session)
    studies = kept.load(arguments.session)
    named = [study for name, study in studies.items() if arguments.study in (name, name.partition(" ")[0])]
    if len(named) != 1:
        held = f"it keeps {listed(studies)}" if studies else "it keeps none"
        raise UserError(f'{arguments.session} has {"several" if named else "no"} studies "{arguments.study}"; {held}.')
    (study,) = named
    if isinstance(study, BraggStudy):
        write_study_outputs(lambda: bragg_report(study, arguments.at), outputs)
    elif arguments.at:
        raise UserError("--at is for the Bragg study; leave it out.")
    else:
        describe = size_report if isinstance(study, SizeStudy) else lambda_report
        write_study_outputs(lambda: describe(study), outputs)


def _report_run(arguments: Namespace) -> None:
    outputs = [path for path in (arguments.out, arguments.rows) if path]
    if not outputs:
        raise UserError("Say what to write: --out REPORT.html, --rows ROWS.csv, or both.")
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise UserError("--out and --rows name the same file; give each its own.")
    runs = runs_of(arguments, *outputs)
    trained = session.pick(runs, arguments.run)
    if arguments.rows:
        check_table_place(arguments.rows)
    if arguments.out:
        write_report(trained, arguments.out, others=runs)
        print(f"Wrote the report to {arguments.out}.", file=sys.stderr)
    if arguments.rows:
        table = split_rows(trained)
        write_table(table, arguments.rows)
        print(f"Wrote {len(table):,} rows to {arguments.rows}.", file=sys.stderr)
