"""Counting the values that a model takes for something else: codes for no reading, and stray spellings."""

from collections import Counter, defaultdict

import numpy as np

from wdgui.data.columns.categories import UNKNOWN, label_numbers, spellings_in, stray_notes
from wdgui.data.features import Features
from wdgui.data.quality.suspects import digits
from wdgui.notes import Note
from wdgui.tables.table import Table


class Corrections:
    """Takes a table whole or in pieces."""

    def __init__(self, features: Features) -> None:
        self._features = features
        self._labels = features.labels
        self._codes: Counter[str] = Counter()
        self._holders: dict[str, None] = {}
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, table: Table) -> None:
        for name, column in self._features.columns_of_numbers(table):
            if len(rows := self._features.readings.rows_of_codes(name, column.values)):
                codes, counts = np.unique(column.values[rows], return_counts=True)
                self._codes.update(dict(zip(map(digits, codes.tolist()), counts.tolist(), strict=True)))
                self._holders[name] = None
        for name, labels in self._labels.items():
            if (labelled := table.find(name)) and labelled.kind == "text":
                spellings = spellings_in(labelled)
                numbers = zip(spellings, label_numbers(labels, list(spellings)), strict=True)
                self._spellings[name].update({text: spellings[text] for text, number in numbers if number != UNKNOWN})

    def notes(self, source: str) -> list[Note]:
        notes = []
        if total := self._codes.total():
            codes, columns = list(self._codes), list(self._holders)
            notes.append(Note.info("codes_as_missing", source=source, count=total, codes=codes, columns=columns))
        for name, spellings in self._spellings.items():
            notes += stray_notes(name, self._labels[name], spellings)
        return notes
