"""A study as one HTML page, and its tables as files. Each study fills in a `StudyReport`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wdgui.errors import UserError
from wdgui.files import exists, is_a_folder, unwritten
from wdgui.report.figures import Picture
from wdgui.report.html import filled, write_html
from wdgui.tables.table import Column, Table
from wdgui.tables.writers import write_table
from wdgui.version import __version__
from wdgui.words import Cells, typeset


@dataclass(frozen=True)
class StudyTable:
    """`cells` are for reading. A file gets `records`, the same rows as plain numbers, where there are any."""

    name: str
    caption: str
    cells: Cells
    records: Sequence[Mapping[str, float | str | None]] = ()

    @property
    def file_name(self) -> str:
        return f"{'-'.join(self.name.lower().split())}.csv"

    def write(self, path: str | Path) -> None:
        headings, *lines = self.cells
        records = self.records or [dict(zip(headings, line, strict=True)) for line in lines]
        names = dict.fromkeys(name for record in records for name in record)
        columns = (_column(name, [record.get(name) for record in records]) for name in names)
        write_table(Table(self.name, tuple(columns)), path, plain_wholes=True)


@dataclass(frozen=True)
class StudyReport:
    title: str
    headline: str
    paragraphs: Sequence[str]
    tables: Sequence[StudyTable]
    pictures: Sequence[Picture]  # the first two stand with the result, before the tables


def _column(name: str, values: list[float | str | None]) -> Column:
    if any(isinstance(value, str) for value in values):
        return Column(name, np.array([value or "" for value in values], object))
    return Column(name, np.array(values, float))


def write_study_report(report: StudyReport, path: str | Path) -> None:
    write_html(path, lambda: filled("study.html.jinja", report=report, typeset=typeset, version=__version__))


def check_folder(folder: str | Path) -> None:
    if exists(folder) and not is_a_folder(folder):
        raise UserError(f"{folder} is a file. Each table gets a file of its own, so give a folder for them.")
    if not is_a_folder(Path(folder).absolute().parent):
        raise UserError(f"The folder {Path(folder).parent} does not exist. Make it, or choose another place.")


def write_study_tables(report: StudyReport, folder: str | Path) -> list[str]:
    """Write a CSV file for each table, and return their names."""
    check_folder(folder)
    try:
        Path(folder).mkdir(exist_ok=True)
    except OSError as error:
        raise unwritten(folder, error) from error
    for table in report.tables:
        table.write(Path(folder) / table.file_name)
    return [table.file_name for table in report.tables]
