"""The commands. Each has a module with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NoReturn

from wdgui import crash_log as faults
from wdgui.cli import (
    compare,
    convert,
    export,
    generate,
    inspect,
    predict,
    report,
    resume,
    self_test,
    solve,
    study,
    sweep,
    threshold,
    train,
    window,
)
from wdgui.cli.flags import expanded
from wdgui.cli.streams import discard_output, flush_output, is_closed_pipe, prepare_streams
from wdgui.cli.terminal import on_stop_signals
from wdgui.errors import Cancelled, UserError
from wdgui.version import __version__

COMMANDS = {
    "train": train,
    "resume": resume,
    "threshold": threshold,
    "predict": predict,
    "solve": solve,
    "export": export,
    "report": report,
    "inspect": inspect,
    "convert": convert,
    "generate": generate,
    "compare": compare,
    "sweep": sweep,
    "study": study,
    "self-test": self_test,
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see {self.prog} --help.")


def parser_for(first_word: str) -> Parser:
    """Return the parser of a command or, where the first word is none, of the window."""
    if command := COMMANDS.get(first_word):
        parser = Parser(prog=f"wdgui {first_word}", description=command.__doc__, allow_abbrev=False)
    else:
        command = window
        listing = "\n".join(f"  {name:<11}{module.__doc__}" for name, module in COMMANDS.items())
        parser = Parser(
            prog="wdgui",
            usage="wdgui [FILE]\n       wdgui COMMAND ...",
            description=window.__doc__,
            epilog=f"commands (each has --help):\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="version", version=f"wdgui {__version__}")
    command.add_arguments(parser)
    parser.set_defaults(command=command.run)
    return parser


def main(words: Sequence[str] | None = None) -> int:
    """Run a command line. The exit status is 1 for our fault, 2 for what the user can mend, and 130 after a signal."""
    words = list(sys.argv[1:] if words is None else words)
    prepare_streams()
    first = words[0] if words else ""
    try:
        arguments = parser_for(first).parse_args(words[1:] if first in COMMANDS else words)
        if getattr(arguments, "data", None):
            arguments.data = expanded(arguments.data)
        # The window is left to the system's default, after which it offers to recover its runs.
        with on_stop_signals(signal.default_int_handler) if first in COMMANDS else nullcontext():
            status = arguments.command(arguments) or 0
        flush_output()
        return status
    except UserError as error:
        print("wdgui:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except (Cancelled, KeyboardInterrupt):
        return 130
    except Exception as error:
        if is_closed_pipe(error):
            discard_output()
            return 141
        log = faults.log(error)
        where = f"Please report it, with the details in {log}" if log else "The log file could not be written."
        print(f"wdgui: something went wrong inside wdgui ({faults.summary(error)}). {where}", file=sys.stderr)
        return 1
