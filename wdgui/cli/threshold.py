"""Give a run of classes another working point, without training, and print how it does."""

import json
from argparse import ArgumentParser, Namespace

from wdgui import session
from wdgui.cli.flags import add_json, add_session, placeholder, run_of
from wdgui.errors import UserError
from wdgui.run.working_point import with_working_point
from wdgui.settings import ALL_SETTINGS
from wdgui.text.summary import as_json, as_text

NAMES = ("positive", "false_rate", "threshold")


def add_arguments(parser: ArgumentParser) -> None:
    add_session(parser, "change")
    for setting in (ALL_SETTINGS[name] for name in NAMES):
        parser.add_argument(setting.flag, metavar=placeholder(setting), help=setting.help)
    parser.add_argument("--clear", action="store_true", help="Label each row with its likeliest class again.")
    add_json(parser)


def run(arguments: Namespace) -> None:
    asked = {name: getattr(arguments, name) for name in NAMES}
    if arguments.clear == any(asked.values()):
        raise UserError("Give either --positive CLASS, with --false-rate or --threshold if you like, or --clear.")
    changed = with_working_point(run_of(arguments), **asked)
    session.save(arguments.session, [changed])
    if arguments.json:
        print(json.dumps(as_json(changed)))
    else:
        print(f'{as_text(changed)}\nSaved in the run "{changed.name}" of {arguments.session}.')
