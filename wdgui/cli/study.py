"""Repeat a published study, or ask whether more data would help your own table."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from threading import Event

from wdgui import session
from wdgui.cli.flags import add_data, add_json, check_session, files_of
from wdgui.cli.report import add_points, add_study_outputs, check_study_outputs, write_study_outputs
from wdgui.cli.sweep import add_scheduler, executor_of
from wdgui.cli.terminal import follow
from wdgui.cli.train import dataset_of, settings_of
from wdgui.jobs import Job
from wdgui.report.own_table import size_report
from wdgui.report.published import bragg_report, lambda_report
from wdgui.run.record import Run
from wdgui.settings import DatasetSettings, ModelSettings
from wdgui.studies import kept
from wdgui.studies.bragg import job as bragg_job
from wdgui.studies.bragg import summary as bragg_summary
from wdgui.studies.bragg.cases import PRESETS as BRAGG_PRESETS
from wdgui.studies.bragg.results import BraggStudy
from wdgui.studies.lambda_ import job as lambda_job
from wdgui.studies.lambda_ import summary as lambda_summary
from wdgui.studies.lambda_.results import PRESETS as LAMBDA_PRESETS
from wdgui.studies.lambda_.results import LambdaStudy
from wdgui.studies.size import job as size_job
from wdgui.studies.size import summary as size_summary
from wdgui.studies.size.results import SizePreset, SizeStudy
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
        "Keep the study in this session, or go on with the one that it holds; then add each set-up as an ordinary run.",
    )
    _add_preset_and_out(
        bragg := add("bragg", bragg_study),
        "published follows the slides to the letter, and takes days; quick, the default, takes minutes with Adam.",
        "Keep the study in this session, with the three cases as runs, or go on with the one that it holds.",
    )
    rows = "The training curves of cases 1 and 3; by default 45100. Case 2, and the map's end, have ten times as many."
    bragg.add_argument("--rows", type=int, metavar="N", help=rows)
    bragg.add_argument("--epochs", type=int, metavar="N", help="End each training at this epoch, at the latest.")
    add_points(bragg)
    size = add("size", size_study)
    size.add_argument("--out", metavar="SESSION.h5", help="Keep the study in this session, or go on from it.")
    add_study_outputs(size)
    add_data(size, (DatasetSettings, ModelSettings))


def _add_preset_and_out(parser: ArgumentParser, preset_help: str, out_help: str) -> None:
    parser.add_argument("--preset", choices=("quick", "published"), default="quick", help=preset_help)
    parser.add_argument("--out", metavar="SESSION.h5", help=out_help)
    add_study_outputs(parser)
    add_scheduler(parser)


def run(arguments: Namespace) -> int:
    check_session(arguments)
    return arguments.study(arguments)


def lambda_study(arguments: Namespace) -> int:
    """λ̂ from early stopping against a search for λ, beside the paper's tables."""
    preset, out, stop, stop_saving = LAMBDA_PRESETS[arguments.preset], arguments.out, Event(), Event()
    as_json, as_text = lambda_summary.as_json, lambda_summary.as_text
    check_study_outputs(arguments, out)
    study = kept.furthest(LambdaStudy(preset), out)
    known = {result.name for result in study.results} & {run.name.partition(" ")[0] for run in _runs_in(out)}
    with executor_of(arguments) as executor:
        study = replace(study, results=follow(lambda_job.study(study, stop, executor), stop))
        with _keeping(study, out):
            results = study.results
            print(json.dumps(as_json(results, preset)) if arguments.json else as_text(results, preset), flush=True)
            write_study_outputs(lambda: lambda_report(study), arguments)
        setups = [each.setup for each in results if out and each.name not in known]
        names = follow(_saving(lambda_job.ordinary_runs(setups, stop_saving, executor), out), stop_saving)
    if names and not arguments.json:
        print(f"Trained anew as ordinary runs, and saved in {arguments.out}: {', '.join(names)}.")
    return 130 if stop.is_set() or stop_saving.is_set() else 0


def _runs_in(out: str | None) -> list[Run]:
    return session.check_target(out) if out else []


@contextmanager
def _keeping(study: kept.Study, out: str | None) -> Iterator[None]:
    """Save a study after it is printed and written, and even if that fails: neither may cost the other."""
    try:
        yield
    finally:
        if out:
            kept.save(out, study)


def _saving(job: Job[Sequence[Run]], out: str) -> Job[list[str]]:
    """Save within the job, where a signal does not interrupt."""
    runs = yield from job
    return save_or_rescue(out, runs) if runs else []


def bragg_study(arguments: Namespace) -> int:
    """Early stopping, more data and weight decay on Bragg curves, by size and noise, beside the slides' tables."""
    preset = BRAGG_PRESETS[arguments.preset].resized(arguments.rows, arguments.epochs)
    out, stop = arguments.out, Event()
    for point in arguments.at:
        preset.check_point(point)
    check_study_outputs(arguments, out)
    study = kept.furthest(BraggStudy(preset), out)
    if preset.takes_days and not study.complete:
        print(preset.describe(), file=sys.stderr)
        if not arguments.scheduler:
            seconds = follow(bragg_job.epoch_seconds(preset, stop), stop)
            print(bragg_job.forecast(preset, seconds, out), file=sys.stderr)
    with executor_of(arguments) as executor:
        study = replace(study, results=follow(bragg_job.study(study, out, stop, executor), stop))
    with _keeping(study, out):
        print(json.dumps(bragg_summary.as_json(study)) if arguments.json else bragg_summary.as_text(study), flush=True)
        write_study_outputs(lambda: bragg_report(study, arguments.at), arguments)
    if out and stop.is_set():
        print(f"The same command goes on from {out}.", file=sys.stderr)
    return 130 if stop.is_set() else 0


def size_study(arguments: Namespace) -> int:
    """More data or more regularization? The error of both against the number of training rows, for any table."""
    settings, out, stop = settings_of(arguments), arguments.out, Event()
    check_study_outputs(arguments, out, *files_of(arguments))
    dataset = dataset_of(arguments, settings)
    study = kept.furthest(SizeStudy(SizePreset.of(dataset, settings)), out)
    if not study.complete:
        study = replace(study, results=follow(size_job.study(dataset, settings, stop, study.results), stop))
    with _keeping(study, out):
        found = study.results
        print(json.dumps(size_summary.as_json(found)) if arguments.json else size_summary.as_text(found), flush=True)
        if found:
            write_study_outputs(lambda: size_report(study), arguments)
    return 130 if stop.is_set() else 0
