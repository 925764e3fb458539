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
    parser.add_argument(
        "--within", type=float, metavar="PERCENT", help="The smallest model whose error is at most so much higher."
    )
    parser.add_argument("--float32", action="store_true", help="C that computes in float, with what that costs.")


def run(arguments: Namespace) -> None:
    trained = run_of(arguments, arguments.out)
    written = export(trained, arguments.format, arguments.out, arguments.single, arguments.within, arguments.float32)
    print(written, file=sys.stderr)
