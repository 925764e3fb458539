"""Train a model on a table, and print its error."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from threading import Event

from wdgui import session
from wdgui.cli.terminal import follow
from wdgui.data.dataset import Dataset, prepare
from wdgui.data.readers import read
from wdgui.files import check_output
from wdgui.methods.job import train, train_and_refit
from wdgui.run.summary import as_json, as_text
from wdgui.settings import ALL_SETTINGS, SECTIONS, Setting, Settings, declarations


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="A table of delimited text.")
    for section in SECTIONS:
        group = parser.add_argument_group(section.__name__.removesuffix("Settings").lower())
        for setting in declarations(section):
            repeated = setting.many and setting.type is str
            group.add_argument(
                setting.flag,
                dest=setting.name,
                action="append" if repeated else "store",
                metavar=placeholder(setting),
                help=setting.help.replace("%", "%%") + (" Repeat it for several." if repeated else ""),
            )
    parser.add_argument(
        "--refit", action="store_true", help="After the test, repeat the method on the training and test rows together."
    )
    parser.add_argument("--out", metavar="SESSION.h5", help="Add the run to this session, making it if need be.")
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")


def placeholder(setting: Setting) -> str:
    if setting.choices:
        return "|".join(setting.choices)
    named = {"column": "COL", "file": "FILE", "stages": "STAGES"}
    return named.get(setting.refers_to, "N" if setting.type is int else "X")


def run(arguments: Namespace) -> int:
    settings = Settings.of(**{name: getattr(arguments, name) for name in ALL_SETTINGS})
    test = settings.dataset.test
    if arguments.out:
        check_output(arguments.out, [arguments.data, test] if test else [arguments.data])
        session.check_target(arguments.out)
    dataset = prepare(read(arguments.data), settings.dataset, read(test) if test else None)
    return train_and_print(dataset, settings, arguments.out, arguments.json, arguments.refit)


def train_and_print(
    dataset: Dataset, settings: Settings, out: str | None = None, in_json: bool = False, refit: bool = False
) -> int:
    stop = Event()
    if refit:
        runs = follow(train_and_refit(dataset, settings, stop), stop)
    else:
        runs = [follow(train(dataset, settings, stop), stop)]
    result = runs[-1]
    try:
        if out:
            result = replace(result, name=session.save(out, runs)[-1])
    finally:  # a failed save must not cost the result as well
        print(json.dumps(as_json(result)) if in_json else as_text(result))
    if out and not in_json:
        print(f'Saved as the run "{result.name}" in {out}.')
    return 130 if stop.is_set() else 0
