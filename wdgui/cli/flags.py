"""Flags made from the declarations of settings, and reading the files that a command is given."""

from argparse import ArgumentParser, Namespace

from wdgui.settings import ReadingSettings, Setting, declarations


def add_section(parser: ArgumentParser, section: type) -> None:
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


def placeholder(setting: Setting) -> str:
    if setting.choices:
        return "|".join(setting.choices)
    named = {"column": "COL", "file": "FILE", "name": "NAME", "rows": "ROWS", "stages": "STAGES"}
    return named.get(setting.refers_to, "N" if setting.type is int else "X")


def add_data(
    parser: ArgumentParser, metavar: str = "DATA", what: str = "A table of text or in another format."
) -> None:
    parser.add_argument("data", metavar=metavar, nargs="+", help=f"{what} Several files, or a folder's, are stacked.")
    add_section(parser, ReadingSettings)


def reading_of(arguments: Namespace) -> ReadingSettings:
    return ReadingSettings(**{each.name: getattr(arguments, each.name) for each in declarations(ReadingSettings)})
