"""Flags made from the declarations of settings, and reading the files that a command is given."""

import glob
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from wdgui import session
from wdgui.data.recipe import apply_recipe
from wdgui.files import check_output, exists
from wdgui.run.record import Run
from wdgui.settings import ALL_SETTINGS, ReadingSettings, RecipeSettings, Setting, declarations
from wdgui.tables.readers import read
from wdgui.tables.table import Table
from wdgui.tables.writers.sources import check_not_source


def add_section(parser: ArgumentParser, section: type, without: Collection[str] = ()) -> None:
    group = parser.add_argument_group(section.__name__.removesuffix("Settings").lower())
    for setting in (each for each in declarations(section) if each.name not in without):
        repeated = setting.many and setting.type is str
        group.add_argument(
            setting.flag,
            dest=setting.name,
            action="append" if repeated else "store",
            metavar=placeholder(setting),
            help=setting.help.replace("%", "%%") + (" Repeat it for several." if repeated else ""),
        )


def placeholder(setting: Setting) -> str:
    if setting.choices:
        return "|".join(setting.choices)
    named = {"column": "COL", "file": "FILE", "name": "NAME", "rows": "ROWS", "stages": "STAGES"}
    named |= {"pattern": "PATTERN", "formula": '"NAME = FORMULA"', "condition": "CONDITION"}
    return named.get(setting.refers_to, "N" if setting.type is int else "X")


def add_data(
    parser: ArgumentParser, sections: Sequence[type] = (), metavar: str = "DATA", without: Collection[str] = ()
) -> None:
    what = "A table of text or in another format. Several files, or a folder's, are stacked."
    parser.add_argument("data", metavar=metavar, nargs="+", help=what)
    for section in (ReadingSettings, RecipeSettings, *sections):
        add_section(parser, section, without)


def add_session(parser: ArgumentParser, verb: str) -> None:
    parser.add_argument("session", metavar="SESSION.h5")
    parser.add_argument("--run", metavar="NAME", help=f"The run to {verb}; by default the latest.")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")


def reading_of(arguments: Namespace) -> ReadingSettings:
    return ReadingSettings(**{each.name: getattr(arguments, each.name) for each in declarations(ReadingSettings)})


def table_of(arguments: Namespace, paths: str | Sequence[str]) -> Table:
    """Read the files, and take them through the recipe."""
    recipe = RecipeSettings(**{each.name: getattr(arguments, each.name) for each in declarations(RecipeSettings)})
    return apply_recipe(read(paths, reading_of(arguments)), recipe)


def expanded(paths: Sequence[str]) -> list[str]:
    """Replace a name with * or ? by the files that match it, which the shells of Windows leave to the program."""
    found = []
    for path in paths:
        matches = [] if exists(path) else sorted(glob.glob(path.replace("[", "[[]")))  # noqa: PTH207
        found += [each for each in matches if not Path(each).name.startswith("~$")] or [path]  # Excel's hidden locks
    return found


def files_of(arguments: Namespace) -> list[str]:
    """Return the paths that the command reads its data from."""
    given = vars(arguments)
    return [*(given.get("data") or ()), *filter(None, map(given.get, ("join", "test")))]


def given_settings(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in ALL_SETTINGS}


def check_session(arguments: Namespace) -> None:
    """Refuse, before any training, an --out that is one of the inputs or that no session can be saved to."""
    if arguments.out:
        check_output(arguments.out, files_of(arguments))
        session.check_target(arguments.out)


def run_of(arguments: Namespace, *outputs: str | None) -> Run:
    return session.pick(runs_of(arguments, *outputs), arguments.run)


def runs_of(arguments: Namespace, *outputs: str | None) -> list[Run]:
    """Return the session's runs, and refuse outputs that would replace it or the data of any of them."""
    runs = session.load(arguments.session)
    for path in filter(None, outputs):
        check_output(path, [arguments.session])
        check_not_source(path, (table for each in runs for table in each.dataset.tables))
    return runs
