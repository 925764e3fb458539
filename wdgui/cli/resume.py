"""Continue a run that was stopped, was interrupted, or reached its epoch ceiling."""

from argparse import ArgumentParser, Namespace
from threading import Event

from wdgui.api import load
from wdgui.cli.train import follow_and_print
from wdgui.files import check_output
from wdgui.session import check_room
from wdgui.settings import ALL_SETTINGS
from wdgui.training.recording import resume_in_session


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="SESSION.h5")
    parser.add_argument("--epochs", metavar="N", help="The new total of epochs; by default the run's own ceiling.")
    parser.add_argument("--run", metavar="NAME", help="The run to continue; by default the latest.")
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")


def run(arguments: Namespace) -> int:
    total, stop = ALL_SETTINGS["epochs"].parse(arguments.epochs), Event()
    earlier = load(arguments.session, arguments.run)
    check_output(arguments.session)
    check_room(arguments.session, earlier.dataset)
    job = resume_in_session(arguments.session, earlier, total, stop)
    return follow_and_print(job, stop, arguments.session, arguments.json)
