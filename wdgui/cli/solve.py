"""Find the inputs that give a wanted value, or the best one within limits."""

import json
import sys
from argparse import ArgumentParser, Namespace

from wdgui.cli.flags import add_json, add_session, run_of
from wdgui.prediction.solving import solve
from wdgui.text.solutions import in_words
from wdgui.words import aligned


def add_arguments(parser: ArgumentParser) -> None:
    add_session(parser, "ask")
    want = (
        'One of "COL=max", "COL=min", "COL=VALUE", "COL<VALUE" and "COL>VALUE", in quotes. Repeat it for each. '
        '"COL=3;4.5" reads several values back through a calibration.'
    )
    parser.add_argument("--want", metavar="GOAL", action="extend", nargs="+", required=True, help=want)
    fix = "Hold an input at a value. Repeat it for each; the others are free."
    parser.add_argument("--fix", metavar="COL=VALUE", action="extend", nargs="+", help=fix)
    parser.add_argument("--report", metavar="REPORT.html", help="Write the run's report, with the answer in it.")
    add_json(parser)


def run(arguments: Namespace) -> None:
    trained = run_of(arguments, arguments.report)
    answer = solve(trained, arguments.want, arguments.fix)
    words = in_words(trained, answer)
    if arguments.report:
        from wdgui.report import write_report

        write_report(trained, arguments.report, arguments.want, arguments.fix)
    if arguments.json:
        print(json.dumps(answer.as_json()))
        print(words.headline, *words.remarks, sep="\n", file=sys.stderr)
    else:
        print(words.headline, aligned(words.cells), *words.remarks, sep="\n")
