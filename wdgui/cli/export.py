"""Write a session's model as ONNX, C, NumPy or Keras."""

import sys
from argparse import ArgumentParser, Namespace

from wdgui import session
from wdgui.export import FORMATS, export
from wdgui.files import check_output
from wdgui.tables.writers.sources import check_not_source


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="SESSION.h5")
    parser.add_argument("--format", choices=FORMATS, required=True, help="The kind of file.")
    parser.add_argument("--out", metavar="PATH", required=True, help="The file to write.")
    parser.add_argument("--run", metavar="NAME", help="The run to export; by default the latest.")
    parser.add_argument("--single", action="store_true", help="One network in place of the committee, with its error.")


def run(arguments: Namespace) -> None:
    check_output(arguments.out, [arguments.session])
    runs = session.load(arguments.session)
    trained = session.pick(runs, arguments.run)
    check_not_source(arguments.out, (table for each in runs for table in each.dataset.tables))
    print(export(trained, arguments.format, arguments.out, arguments.single), file=sys.stderr)
