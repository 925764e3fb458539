"""Write docs/commands.md and docs/settings.md from their declarations. A test checks that they are current."""

from argparse import Action, ArgumentParser, _SubParsersAction
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from wdgui.cli import COMMANDS, parser_for
from wdgui.settings import SECTIONS, ReadingSettings, RecipeSettings, Setting, declarations

DOCS = Path(__file__).parents[1] / "docs"
TITLES = {
    section: section.__name__.removesuffix("Settings") for section in (ReadingSettings, RecipeSettings, *SECTIONS)
}
TOPICS = {
    "wdgui": "window.md",
    "wdgui train": "tutorial.md",
    "wdgui resume": "sessions.md",
    "wdgui threshold": "classes.md",
    "wdgui predict": "predict.md",
    "wdgui solve": "solve.md",
    "wdgui export": "exports.md",
    "wdgui report": "exports.md",
    "wdgui inspect": "files.md",
    "wdgui convert": "files.md",
    "wdgui generate": "data.md",
    "wdgui compare": "studies.md",
    "wdgui sweep": "studies.md",
    "wdgui study lambda": "studies.md",
    "wdgui study bragg": "studies.md",
    "wdgui study size": "studies.md",
    "wdgui self-test": "install.md",
}
COMMANDS_INTRODUCTION = """\
# Commands

`wdgui COMMAND --help` gives the same in a terminal. In the source's folder, `python main.py` is the same as `wdgui`.
`--json` prints [these keys](programming.md#json).

`--out` may not name one of the command's inputs, and `convert` and `predict` do not write into a folder that they read.
A session never replaces another kind of file.

| Exit status | Means |
| --- | --- |
| 0 | Success |
| 1 | A fault in wdgui, which is logged, or a failed self-test |
| 2 | Something that you can mend; one line on standard error says what |
| 130 | Ctrl-C, SIGTERM or SIGHUP. Training stops, and prints and saves what has been learned |
| 141 | The output was closed early, as by `head` |
"""
SETTINGS_INTRODUCTION = """\
# Settings

Each setting is a control in the window, a flag of `wdgui train` and a keyword of `wdgui.fit`.
"""
READING_INTRODUCTION = """\
These override [what the reader finds](files.md), and are also keywords of `wdgui.read`. They apply to the table that
you train on. A test file, or a file to predict, is read afresh, with two exceptions. The training table's `--select` is
used if the file has that table too, and its `--decimal` and `--dates` settle what the file leaves open. Flags given to
`predict` come before both.
"""


def table(*rows: tuple[str, ...]) -> list[str]:
    """Return the lines of a table whose first row is its head."""
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return [lines[0], "| --- " * len(rows[0]) + "|", *lines[1:], ""]


def setting_row(setting: Setting) -> tuple[str, ...]:
    if setting.choices:
        values = ", ".join(f"`{choice}`" for choice in setting.choices)
    else:
        values = setting.refers_to or f"{setting.low:.10g} to {setting.high:.10g}"
    default = "" if setting.default in (None, (), "") else f"`{setting.default}`"
    only = f" Only for {', '.join(setting.methods)}." if setting.methods else ""
    return setting.label, f"`{setting.flag}`", f"`{setting.name}`", values, default, setting.help + only


def settings_page() -> str:
    lines = [SETTINGS_INTRODUCTION]
    for section, title in TITLES.items():
        lines += [f"## {title}", ""]
        if section is ReadingSettings:
            lines.append(READING_INTRODUCTION)
        head = ("Control", "Flag", "Keyword", "Values", "Default", "Meaning")
        lines += table(head, *map(setting_row, declarations(section)))
    return "\n".join(lines)


def leaves(parser: ArgumentParser) -> Iterator[ArgumentParser]:
    """Yield a parser, or those of its subcommands."""
    branches = [action for action in parser._actions if isinstance(action, _SubParsersAction)]
    yield from branches[0].choices.values() if branches else [parser]


def as_typed(action: Action) -> str:
    value = "|".join(action.choices) if action.choices else str(action.metavar or action.dest.upper())
    words = list(action.option_strings[-1:])
    if action.nargs != 0:
        words.append(f"{value}…" if action.nargs == "+" else value)
    return " ".join(words)


def own_actions(parser: ArgumentParser) -> list[Action]:
    """Return the arguments that are not settings."""
    groups = (group for group in parser._action_groups if str(group.title).capitalize() not in TITLES.values())
    return [action for group in groups for action in group._group_actions if action.dest not in ("help", "version")]


def argument_rows(parser: ArgumentParser) -> list[tuple[str, str]]:
    return [(f"`{as_typed(each)}`", each.help.replace("%%", "%")) for each in own_actions(parser) if each.help]


def command_lines(parser: ArgumentParser, common: list[tuple[str, str]]) -> list[str]:
    own = own_actions(parser)
    sections = [title for group in parser._action_groups if (title := str(group.title).capitalize()) in TITLES.values()]
    usage = [parser.prog, *(as_typed(each) if each.required else f"[{as_typed(each)}]" for each in own)]
    if sections:
        usage.append("[settings]")
    text = str(parser.description)
    if parser.prog in TOPICS:
        title = (DOCS / TOPICS[parser.prog]).read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        text += f" See [{title}]({TOPICS[parser.prog]})."
    lines = [f"## {parser.prog}", "", text, "", "```text", " ".join(usage), "```", ""]
    rows = [row for row in argument_rows(parser) if row not in common]
    if sections:
        rows.append(("settings", ", ".join(f"[{title}](settings.md#{title.lower()})" for title in sections)))
    return lines + table(("Argument", "Meaning"), *rows) if rows else lines


def commands_page() -> str:
    parsers = [leaf for word in ("", *COMMANDS) for leaf in leaves(parser_for(word))]
    counts = Counter(row for parser in parsers for row in argument_rows(parser))
    common = [row for row, count in counts.items() if count > 2]
    lines = [COMMANDS_INTRODUCTION, *table(("In several commands", "Meaning"), *common)]
    return "\n".join(lines + [line for parser in parsers for line in command_lines(parser, common)])


PAGES = {DOCS / "commands.md": commands_page, DOCS / "settings.md": settings_page}

if __name__ == "__main__":
    for path, page in PAGES.items():
        path.write_text(page(), encoding="utf-8")
