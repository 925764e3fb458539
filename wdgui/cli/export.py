"""Write a session's model as ONNX, C, NumPy or Keras."""

import sys
from argparse import ArgumentParser, Namespace

from wdgui.cli.flags import add_session, run_of
from wdgui.export import FORMATS, export


def add_arguments(parser: ArgumentParser) -> None:
    add_session(parser, "export")
    parser.add_argument("--format", choices=FORMATS, required=True, help="The kind of file.")
    parser.add_argument("--out", metavar="PATH", required=True, help="The file to write.")
    parser.add_argument("--single", action="store_true", help="One network in place of the committee, with its error.")


def run(arguments: Namespace) -> None:
    trained = run_of(arguments, arguments.out)
    print(export(trained, arguments.format, arguments.out, arguments.single), file=sys.stderr)
