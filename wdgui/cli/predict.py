"""Predict each row of a table with a session's model."""

import sys
from argparse import ArgumentParser, Namespace

from wdgui.api import load
from wdgui.data.readers import read
from wdgui.data.writer import write_csv
from wdgui.files import check_output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="SESSION.h5")
    parser.add_argument("data", metavar="DATA", help="A table with the model's input columns, in any order.")
    parser.add_argument("--out", metavar="OUT.csv", required=True, help="DATA, with COL_predicted for each target.")
    parser.add_argument("--run", metavar="NAME", help="The run to use; by default the latest.")


def run(arguments: Namespace) -> None:
    check_output(arguments.out, [arguments.session, arguments.data])
    model = load(arguments.session, arguments.run).model
    table = model.with_predictions(read(arguments.data))
    write_csv(table, arguments.out)
    print(*table.notes, f"Wrote {len(table):,} rows to {arguments.out}.", sep="\n", file=sys.stderr)
