"""Write a run as one HTML page, or its rows with their split."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wdgui import session
from wdgui.errors import UserError
from wdgui.files import check_output
from wdgui.run.split_rows import split_rows
from wdgui.tables.writers import check_table_place, write_table
from wdgui.tables.writers.sources import check_not_source


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="SESSION.h5")
    parser.add_argument("--out", metavar="REPORT.html", help="The page to write.")
    rows = "Write the table with a column that says train, test, the outer fold, excluded or unused."
    parser.add_argument("--rows", metavar="ROWS.csv", help=rows)
    parser.add_argument("--run", metavar="NAME", help="The run to report; by default the latest.")


def run(arguments: Namespace) -> None:
    outputs = [path for path in (arguments.out, arguments.rows) if path]
    if not outputs:
        raise UserError("Say what to write: --out REPORT.html, --rows ROWS.csv, or both.")
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise UserError("--out and --rows name the same file; give each its own.")
    runs = session.load(arguments.session)
    trained = session.pick(runs, arguments.run)
    for path in outputs:
        check_output(path, [arguments.session])
        check_not_source(path, (table for each in runs for table in each.dataset.tables))
    if arguments.rows:
        check_table_place(arguments.rows)
    if arguments.out:
        from wdgui.report import write_report

        write_report(trained, arguments.out)
        print(f"Wrote the report to {arguments.out}.", file=sys.stderr)
    if arguments.rows:
        table = split_rows(trained)
        write_table(table, arguments.rows)
        print(f"Wrote {len(table):,} rows to {arguments.rows}.", file=sys.stderr)
