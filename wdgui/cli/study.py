"""Repeat a published study, and print its tables beside the paper's."""

import json
from argparse import ArgumentParser, Namespace
from threading import Event

from wdgui import session
from wdgui.cli.terminal import follow
from wdgui.studies.lambda_.job import ordinary_runs, study
from wdgui.studies.lambda_.results import PRESETS
from wdgui.studies.lambda_.summary import as_json, as_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", choices=STUDIES, help="lambda: λ̂ from early stopping against a search for λ.")
    parser.add_argument(
        "--preset",
        choices=PRESETS,
        default="quick",
        help="published has the paper's epoch ceilings; quick, the default, shortens them and says how.",
    )
    parser.add_argument(
        "--out", metavar="SESSION.h5", help="Then train each set-up as an ordinary run, and add those to this session."
    )
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")


def run(arguments: Namespace) -> int:
    if arguments.out:
        session.check_target(arguments.out)
    return STUDIES[arguments.study](arguments)


def lambda_study(arguments: Namespace) -> int:
    preset, stop, stop_saving = PRESETS[arguments.preset], Event(), Event()
    results = follow(study(preset, stop), stop)
    print(json.dumps(as_json(results, preset)) if arguments.json else as_text(results, preset), flush=True)
    if arguments.out and (runs := follow(ordinary_runs([each.setup for each in results], stop_saving), stop_saving)):
        names = session.save(arguments.out, runs)
        if not arguments.json:
            print(f"Trained anew as ordinary runs, and saved in {arguments.out}: {', '.join(names)}.")
    return 130 if stop.is_set() or stop_saving.is_set() else 0


STUDIES = {"lambda": lambda_study}
