"""Repeat a published study, or ask whether more data would help your own table."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from threading import Event

from wdgui import session
from wdgui.cli.flags import add_data, add_json
from wdgui.cli.sweep import add_scheduler, executor_of
from wdgui.cli.terminal import follow
from wdgui.cli.train import dataset_of, settings_of
from wdgui.jobs import Job
from wdgui.run.record import Run
from wdgui.settings import DatasetSettings, ModelSettings
from wdgui.studies.bragg import job as bragg_job
from wdgui.studies.bragg import summary as bragg_summary
from wdgui.studies.bragg.cases import PRESETS as BRAGG_PRESETS
from wdgui.studies.lambda_ import job as lambda_job
from wdgui.studies.lambda_ import summary as lambda_summary
from wdgui.studies.lambda_.results import PRESETS as LAMBDA_PRESETS
from wdgui.studies.size import job as size_job
from wdgui.studies.size import summary as size_summary
from wdgui.training.recording import save_or_rescue


def add_arguments(parser: ArgumentParser) -> None:
    studies = parser.add_subparsers(required=True)

    def add(name: str, study: Callable[[Namespace], int]) -> ArgumentParser:
        own = studies.add_parser(name, help=study.__doc__, description=study.__doc__, allow_abbrev=False)
        add_json(own)
        own.set_defaults(study=study)
        return own

    _add_preset_and_out(
        add("lambda", lambda_study),
        "published has the paper's epoch ceilings; quick, the default, shortens them and says how.",
        "Then train each set-up as an ordinary run, and add those to this session.",
    )
    _add_preset_and_out(
        add("bragg", bragg_study),
        "published follows the slides to the letter, and takes days; quick, the default, takes minutes with Adam.",
        "Keep the cases as runs in this session as they train, and go on with those that it already holds.",
    )
    add_data(add("size", size_study), (DatasetSettings, ModelSettings))


def _add_preset_and_out(parser: ArgumentParser, preset_help: str, out_help: str) -> None:
    parser.add_argument("--preset", choices=("quick", "published"), default="quick", help=preset_help)
    parser.add_argument("--out", metavar="SESSION.h5", help=out_help)
    add_scheduler(parser)


def run(arguments: Namespace) -> int:
    if getattr(arguments, "out", None):
        session.check_target(arguments.out)
    return arguments.study(arguments)


def lambda_study(arguments: Namespace) -> int:
    """λ̂ from early stopping against a search for λ, beside the paper's tables."""
    preset, stop, stop_saving = LAMBDA_PRESETS[arguments.preset], Event(), Event()
    as_json, as_text = lambda_summary.as_json, lambda_summary.as_text
    with executor_of(arguments) as executor:
        results = follow(lambda_job.study(preset, stop, executor), stop)
        print(json.dumps(as_json(results, preset)) if arguments.json else as_text(results, preset), flush=True)
        setups = [each.setup for each in results] if arguments.out else []
        names = follow(_saving(lambda_job.ordinary_runs(setups, stop_saving, executor), arguments.out), stop_saving)
    if names and not arguments.json:
        print(f"Trained anew as ordinary runs, and saved in {arguments.out}: {', '.join(names)}.")
    return 130 if stop.is_set() or stop_saving.is_set() else 0


def _saving(job: Job[Sequence[Run]], out: str) -> Job[list[str]]:
    """Save within the job, where a signal does not interrupt."""
    runs = yield from job
    return save_or_rescue(out, runs) if runs else []


def bragg_study(arguments: Namespace) -> int:
    """Early stopping, ten times the data and weight decay on Bragg curves, beside the slides' tables."""
    preset, out, stop = BRAGG_PRESETS[arguments.preset], arguments.out, Event()
    if preset.to_the_letter and not arguments.scheduler:
        print(bragg_job.forecast(preset, follow(bragg_job.epoch_seconds(preset, stop), stop), out), file=sys.stderr)
    with executor_of(arguments) as executor:
        results = follow(bragg_job.study(preset, out, stop, executor), stop)
    as_json, as_text = bragg_summary.as_json, bragg_summary.as_text
    print(json.dumps(as_json(results, preset)) if arguments.json else as_text(results, preset))
    if out and stop.is_set():
        print(f"The same command goes on from {out}.", file=sys.stderr)
    return 130 if stop.is_set() else 0


def size_study(arguments: Namespace) -> int:
    """More data or more regularization? The error of both against the number of training rows, for any table."""
    settings, stop = settings_of(arguments), Event()
    results = follow(size_job.study(dataset_of(arguments, settings), settings, stop), stop)
    print(json.dumps(size_summary.as_json(results)) if arguments.json else size_summary.as_text(results))
    return 130 if stop.is_set() else 0
