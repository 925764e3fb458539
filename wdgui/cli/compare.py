"""Train by every method of choosing λ on one split, and say which differences are real."""

import json
from argparse import ArgumentParser, Namespace
from threading import Event

from wdgui.cli.flags import add_data, add_json, check_session, files_of, given_settings
from wdgui.cli.report import add_study_outputs, check_study_outputs, write_study_outputs
from wdgui.cli.sweep import add_scheduler, executor_of, say_stopped
from wdgui.cli.terminal import follow
from wdgui.cli.train import dataset_of
from wdgui.report.own_table import methods_report
from wdgui.settings import SECTIONS
from wdgui.studies.sweep import comparison_summary as summary
from wdgui.studies.sweep.methods import MethodSweep


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="SESSION.h5", help="Keep the runs here, and go on from those it holds.")
    add_study_outputs(parser)
    add_json(parser)
    add_scheduler(parser)
    add_data(parser, SECTIONS, without=("method",))


def run(arguments: Namespace) -> int:
    sweep, out, stop = MethodSweep(given_settings(arguments), arguments.out), arguments.out, Event()
    check_study_outputs(arguments, out, *files_of(arguments))
    check_session(arguments)
    dataset = dataset_of(arguments, sweep.common)
    with executor_of(arguments) as executor:
        try:
            follow(sweep.run(dataset, executor, stop), stop)
        finally:  # a lost scheduler or a full disk must not cost the finished runs as well
            if (found := sweep.comparison).runs:
                print(json.dumps(summary.as_json(found)) if arguments.json else summary.as_text(found))
    if found.runs:
        write_study_outputs(lambda: methods_report(found), arguments)
    if stop.is_set():
        return say_stopped(len(found.runs), sweep.planned, out)
    if out and not arguments.json:
        print(f"The runs are in {out}.")
    return 0
