"""Predict each row of a table with a session's model."""

import sys
from argparse import ArgumentParser, Namespace

from wdgui.api import load
from wdgui.cli.flags import add_data, check_table_output, reading_of
from wdgui.data.readers import read_like
from wdgui.data.writer import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="SESSION.h5")
    add_data(parser, what="A table with the model's input columns, in any order.")
    added = "DATA, with COL_predicted for each target; for classes, with a COL_p_CLASS for each as well."
    parser.add_argument("--out", metavar="OUT.csv", required=True, help=added)
    parser.add_argument("--run", metavar="NAME", help="The run to use; by default the latest.")


def run(arguments: Namespace) -> None:
    check_table_output(arguments.out, arguments.data, [arguments.session])
    trained = load(arguments.session, arguments.run)
    rows = read_like(arguments.data, trained.dataset.table.reading, reading_of(arguments))
    table = trained.model.with_predictions(rows)
    write_csv(table, arguments.out)
    print(*table.notes, f"Wrote {len(table):,} rows to {arguments.out}.", sep="\n", file=sys.stderr)
