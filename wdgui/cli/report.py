"""Write a run as one HTML page, or its rows with their split."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wdgui.cli.flags import add_session, run_of
from wdgui.errors import UserError
from wdgui.run.split_rows import split_rows
from wdgui.tables.writers import check_table_place, write_table


def add_arguments(parser: ArgumentParser) -> None:
    add_session(parser, "report")
    parser.add_argument("--out", metavar="REPORT.html", help="The page to write.")
    rows = "Write the table with a column that says train, test, the outer fold, excluded or unused."
    parser.add_argument("--rows", metavar="ROWS.csv", help=rows)


def run(arguments: Namespace) -> None:
    outputs = [path for path in (arguments.out, arguments.rows) if path]
    if not outputs:
        raise UserError("Say what to write: --out REPORT.html, --rows ROWS.csv, or both.")
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise UserError("--out and --rows name the same file; give each its own.")
    trained = run_of(arguments, *outputs)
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
