"""Continue a run that was stopped, was interrupted, or reached its epoch ceiling."""

from argparse import ArgumentParser, Namespace
from threading import Event

from wdgui.cli.flags import add_json, add_session, run_of
from wdgui.cli.train import follow_and_print
from wdgui.files import check_output
from wdgui.session import check_room
from wdgui.settings import ALL_SETTINGS
from wdgui.training.recording import resume_in_session


def add_arguments(parser: ArgumentParser) -> None:
    add_session(parser, "continue")
    parser.add_argument("--epochs", metavar="N", help="The new total of epochs; by default the run's own ceiling.")
    add_json(parser)


def run(arguments: Namespace) -> int:
    total, stop = ALL_SETTINGS["epochs"].parse(arguments.epochs), Event()
    earlier = run_of(arguments)
    check_output(arguments.session)
    check_room(arguments.session, earlier.dataset)
    job = resume_in_session(arguments.session, earlier, total, stop)
    return follow_and_print(job, stop, arguments.session, arguments.json)
