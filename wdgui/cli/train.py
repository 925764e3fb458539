"""Train a model on a table, and print its error."""

import json
from argparse import ArgumentParser, Namespace
from threading import Event

from wdgui import session
from wdgui.cli.flags import add_data, add_json, check_session, given_settings, table_of
from wdgui.cli.terminal import follow
from wdgui.data.dataset import Dataset, prepare
from wdgui.run.continuing import unfinished
from wdgui.run.record import Run
from wdgui.settings import SECTIONS, Settings
from wdgui.tables.readers import read_like
from wdgui.text.shells import one_line
from wdgui.text.summary import as_json, as_text
from wdgui.training.job import Job, train, train_and_refit
from wdgui.training.recording import NotSaved, Recorder, train_in_session


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, SECTIONS)
    parser.add_argument(
        "--refit", action="store_true", help="After the test, repeat the method on the training and test rows together."
    )
    parser.add_argument("--out", metavar="SESSION.h5", help="Add the run to this session, making it if need be.")
    add_json(parser)


def settings_of(arguments: Namespace) -> Settings:
    return Settings.of(**given_settings(arguments))


def dataset_of(arguments: Namespace, settings: Settings) -> Dataset:
    table, test = table_of(arguments, arguments.data), settings.dataset.test
    return prepare(table, settings.dataset, read_like(test, table.reading) if test else None)


def run(arguments: Namespace) -> int:
    settings = settings_of(arguments)
    check_session(arguments)
    return train_and_print(dataset_of(arguments, settings), settings, arguments.out, arguments.json, arguments.refit)


def train_and_print(
    dataset: Dataset, settings: Settings, out: str | None = None, in_json: bool = False, refit: bool = False
) -> int:
    stop = Event()
    if out:
        session.check_room(out, dataset)

    def with_refit() -> Job[Run]:
        recorder = Recorder(out) if out else None
        runs = yield from train_and_refit(dataset, settings, stop, recorder)
        return recorder.save(runs) if recorder else runs[-1]

    if refit:
        return follow_and_print(with_refit(), stop, out, in_json)
    job = train_in_session(out, dataset, settings, stop) if out else train(dataset, settings, stop)
    return follow_and_print(job, stop, out, in_json)


def follow_and_print(job: Job[Run], stop: Event, out: str | None, in_json: bool) -> int:
    """Run a job, which saves its run in `out` if that is given, and print the result."""

    def show(result: Run) -> None:
        print(json.dumps(as_json(result)) if in_json else as_text(result))

    try:
        result = follow(job, stop)
    except NotSaved as error:  # a failed save must not cost the result as well
        show(error.run)
        raise
    show(result)
    if out and not in_json:
        print(f'Saved as the run "{result.name}" in {out}.')
        if unfinished(result):
            print(f"To continue it: {one_line(['wdgui', 'resume', out, '--run', result.name])}")
    return 130 if stop.is_set() else 0
