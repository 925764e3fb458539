"""Open the window, on a data file or a session if one is given."""

import os
import sys
from argparse import ArgumentParser, Namespace

from wdgui.cli.train import train_and_print
from wdgui.data.dataset import prepare
from wdgui.data.examples import EXAMPLES
from wdgui.errors import UserError
from wdgui.files import exists
from wdgui.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", metavar="FILE", nargs="?", help="A table, or a session.")
    source.add_argument("--example", choices=EXAMPLES, help="Open an example; with no display, train it here.")


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def run(arguments: Namespace) -> int:
    if arguments.file and not exists(arguments.file):
        raise UserError(f"{arguments.file} is neither a file nor a command; see wdgui --help.")
    if has_display():
        from wdgui.gui.application import run_window

        return run_window(arguments.file, arguments.example)
    if not arguments.example:
        raise UserError("There is no display to open the window on; use wdgui train in the terminal.")
    example = EXAMPLES[arguments.example]
    print(f"There is no display, so the example is trained here. {example.title}: {example.line}", flush=True)
    return train_and_print(prepare(example.load(), example.settings), Settings(example.settings))
