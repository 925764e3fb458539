"""Notes and warnings as sentences."""

from wdgui.analysis.warnings import of_dataset, warnings_of
from wdgui.data.dataset import Dataset
from wdgui.errors import ResultWarning
from wdgui.run.record import Run
from wdgui.tables.table import Table


def table_notes(table: Table) -> list[str]:
    """Say what was skipped in reading, and why."""
    return list(table.notes)


def table_warnings(table: Table) -> list[ResultWarning]:
    return list(table.warnings)


def table_remarks(table: Table) -> list[str]:
    """Return its notes and its warnings as lines of text."""
    return [*table_notes(table), *(f"Warning: {warning.text}" for warning in table_warnings(table))]


def dataset_notes(dataset: Dataset) -> list[str]:
    """Say which columns and rows were left out, and then what was skipped in reading."""
    return [*dataset.notes, *(note for table in dataset.tables for note in table_notes(table))]


def dataset_warnings(dataset: Dataset) -> list[ResultWarning]:
    """Return the warnings that are known before training."""
    return list(of_dataset(dataset))


def run_warnings(run: Run) -> list[ResultWarning]:
    return list(warnings_of(run.dataset, run.evaluation))
