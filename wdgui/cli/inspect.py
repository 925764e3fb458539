"""Show what is read from a file, and what is skipped and why."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, fields

import numpy as np

from wdgui.cli.flags import add_data, table_of
from wdgui.data.quality.suspects import Suspect, digits, suspects
from wdgui.data.recipe.suggestions import hints
from wdgui.tables.readers import Entry, contents
from wdgui.tables.table import Column, Table
from wdgui.tables.waveforms import waveforms
from wdgui.tables.writers.csv_file import with_coarsest_times
from wdgui.text.notes import sentence, table_notes, table_warnings
from wdgui.words import aligned_lines

MOST_ENTRIES = 200  # shown as text


@dataclass(frozen=True)
class Summary:
    """A column, or all of a waveform's. Times are ISO text, and a column of text has no range."""

    name: str
    kind: str
    unit: str
    missing: int
    min: float | str | None
    max: float | str | None


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")


def run(arguments: Namespace) -> None:
    table = table_of(arguments, arguments.data)
    entries = () if table.stacked_by or table.recipe.settings else contents(arguments.data[0])
    doubts = suspects(table)
    if arguments.json:
        found = {
            "rows": len(table),
            "columns": [asdict(summary_of([column])) for column in table.columns],
            "notes": notes_of(table),
            "warnings": [asdict(warning) for warning in table_warnings(table)],
            "contents": [asdict(entry) for entry in entries],
            "suspects": [
                {"sentence": sentence(each.note), "flag": each.flag, "evident": each.code is not None}
                for each in doubts
            ],
        }
        print(json.dumps(found))
        return
    lines = [f"{table.source}: {len(table):,} rows, {len(table.columns):,} columns", *column_lines(table)]
    lines += notes_of(table) + warnings_of(table)
    lines += [f"{sentence(doubt.note)} {advice_on(doubt)}" for doubt in doubts]
    # A file's text must not steer the terminal.
    for line in (*lines, *tree_lines(entries)):
        print("".join(character if character.isprintable() else " " for character in line))


def advice_on(suspect: Suspect) -> str:
    if suspect.code is None:
        return f"To leave this out, train with {suspect.flag}"
    return f"It counts as missing; to keep it, train with --measured={digits(suspect.code)}"


def notes_of(table: Table) -> list[str]:
    return [
        *table_notes(table),
        *map(sentence, hints(table)),
        *(column.fault for column in table.columns if column.fault),
    ]


def warnings_of(table: Table) -> list[str]:
    return [f"Warning: {warning.text}" for warning in table_warnings(table)]


def summary_of(columns: Sequence[Column]) -> Summary:
    first, missing, ends = columns[0], 0, []
    for column in columns:
        gaps = column.missing
        missing += int(gaps.sum())
        if column.kind != "text" and not gaps.all():
            present = column.values[~gaps]
            ends += [present.min(), present.max()]
    low = high = None
    if ends:
        both = with_coarsest_times(np.array([min(ends), max(ends)]))
        low, high = (both.astype(str) if first.kind == "time" else both).tolist()
    name = f"{first.name} … {columns[-1].name}" if columns[1:] else first.name
    return Summary(name, first.kind, first.unit, missing, low, high)


def column_lines(table: Table) -> list[str]:
    """Return a line for each column, but one for all the samples of a waveform."""
    blocks = {column: waveform.columns for waveform in waveforms(table) for column in waveform.columns}
    shown = [blocks.get(column, (column,)) for column in table.columns if blocks.get(column, (column,))[0] is column]
    cells = [[field.name for field in fields(Summary)]]
    cells += [[_spelled(value) for value in astuple(summary_of(columns))] for columns in shown]
    return aligned_lines(cells)


def tree_lines(entries: Sequence[Entry]) -> list[str]:
    """Return nothing unless there is a choice of tables."""
    if sum(entry.is_table for entry in entries) < 2 and len({entry.shape[0] for entry in entries}) < 2:
        return []
    cells = [
        [f"{'  ' if entry.is_table else '    '}{entry.name}", " × ".join(f"{length:,}" for length in entry.shape)]
        for entry in entries[:MOST_ENTRIES]
    ]
    more = [f"  and {len(entries) - MOST_ENTRIES:,} more, which --json lists"] if entries[MOST_ENTRIES:] else []
    return ["Choose with --select:", *aligned_lines(cells), *more]


def _spelled(value: object) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
