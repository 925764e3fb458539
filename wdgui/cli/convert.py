"""Write the table as it is read: UTF-8, commas and one header row."""

import sys
from argparse import ArgumentParser, Namespace

from wdgui.cli.flags import add_data, files_of, table_of
from wdgui.cli.inspect import notes_of, warnings_of
from wdgui.files import check_table_output
from wdgui.tables.writers import check_table_place, write_table


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, metavar="FILE")
    parser.add_argument("--out", metavar="CLEAN.csv", required=True, help="The file to write: CSV, or .tsv or .xlsx.")


def run(arguments: Namespace) -> None:
    check_table_output(arguments.out, files_of(arguments))
    check_table_place(arguments.out)
    table = table_of(arguments, arguments.data)
    write_table(table, arguments.out)
    written = f"Wrote {len(table):,} rows to {arguments.out}."
    print(*notes_of(table), *warnings_of(table), written, sep="\n", file=sys.stderr)
