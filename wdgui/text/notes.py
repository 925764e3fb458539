"""Notes and warnings as sentences."""

from collections.abc import Collection, Iterable, Sequence

from wdgui.analysis.warnings import of_dataset, warnings_of
from wdgui.data.dataset import Dataset
from wdgui.errors import ResultWarning
from wdgui.notes import Note
from wdgui.run.record import Run
from wdgui.tables.table import Table
from wdgui.text.sentences import predicting, preparing, reading, recipe, suspects, warnings
from wdgui.words import listed

# By code, a function of the note's values. Sessions of formats 1 and 2 hold their notes as sentences.
SENTENCES = reading.SENTENCES | preparing.SENTENCES | suspects.SENTENCES | warnings.SENTENCES
SENTENCES |= recipe.SENTENCES | predicting.SENTENCES
SENTENCES["sentence"] = lambda text: text


def sentence(note: Note) -> str:
    values = dict(note.values)
    within = values.pop("within", None)
    text = SENTENCES[note.code](**values)
    return f"In {_files(**within)}: {text}" if within else text


def sentences(notes: Iterable[Note]) -> list[str]:
    """Put into words the notes that are no warnings."""
    return [sentence(note) for note in notes if not note.is_warning]


def table_notes(table: Table, labelled: Collection[str] = ()) -> list[str]:
    """Say what was skipped in reading, and why. The `labelled` columns have not lost their stray words."""
    kept = [column.name for name in labelled if (column := table.find(name))]
    return sentences(note for note in table.notes if note.code != "stray_words" or note.values["column"] not in kept)


def table_warnings(table: Table) -> list[ResultWarning]:
    return _in_words(table.warnings)


def table_remarks(table: Table, labelled: Collection[str] = ()) -> list[str]:
    """Return its notes and its warnings as lines of text."""
    return [*table_notes(table, labelled), *(f"Warning: {warning.text}" for warning in table_warnings(table))]


def dataset_notes(dataset: Dataset) -> list[str]:
    """Say which columns and rows were left out, and then what was skipped in reading."""
    labelled = dataset.features.labels
    return [*sentences(dataset.notes), *(note for table in dataset.tables for note in table_notes(table, labelled))]


def dataset_warnings(dataset: Dataset) -> list[ResultWarning]:
    """Return the warnings that are known before training."""
    return _in_words(of_dataset(dataset))


def run_warnings(run: Run) -> list[ResultWarning]:
    return _in_words(warning_notes(run))


def warning_notes(run: Run) -> tuple[Note, ...]:
    return warnings_of(run.dataset, run.evaluation, run.training.predictions)


def _in_words(notes: Iterable[Note]) -> list[ResultWarning]:
    return [ResultWarning(note.code, sentence(note)) for note in notes]


def _files(file: str = "", files: Sequence[str] = (), each: bool = False) -> str:
    return "each file" if each else file or listed(files)
