"""Many columns in one word: a range `first:last`, a pattern with * and ?, or the name of a waveform."""

import re
from collections.abc import Iterable
from fnmatch import translate

from wdgui.errors import UserError
from wdgui.tables.table import Table
from wdgui.tables.waveforms import waveforms

PLACE = re.compile(r"\s*[0-9]{1,12}\s*")


class ColumnFinder:
    """Turns words into the names of a table's columns. A column's own name comes before any other meaning."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._places = {name: place for place, name in enumerate(table.names)}

    def all_of(self, words: Iterable[str], setting: str = "", spared: Iterable[str] = ()) -> tuple[str, ...]:
        """Return each column once. Those in `spared` count only where they are named outright."""
        passed_over = set(spared)
        names = (
            name
            for word in words
            for name in self.matching(word, setting)
            if name not in passed_over or self._place(word) is not None
        )
        return tuple(dict.fromkeys(names))

    def matching(self, word: str, setting: str = "") -> tuple[str, ...]:
        if (place := self._place(word)) is not None:
            return (self._table.names[place],)
        named = (each for each in waveforms(self._table) if each.name.casefold() == word.strip().casefold())
        if samples := tuple(name for waveform in named for name in waveform.names):
            return samples
        if names := self._range(word, setting):
            return names
        if "*" in word or "?" in word:
            return self._like(word, setting)
        if ":" in word:
            raise UserError(
                f'{self._table.source} has no column or range "{word}"; a range takes two names, as in '
                f'"{self._table.names[0]}:{self._table.names[-1]}", or two numbers from 1.',
                setting,
            )
        return (self._table.column(word, setting).name,)

    def _place(self, name: str) -> int | None:
        column = self._table.find(name)
        return self._places[column.name] if column else None

    def _like(self, pattern: str, setting: str) -> tuple[str, ...]:
        expression = translate(pattern.strip().replace("[", "[[]"))  # brackets hold units and sample numbers
        for flags in (re.NOFLAG, re.IGNORECASE):
            if names := tuple(filter(re.compile(expression, flags).match, self._table.names)):
                return names
        raise UserError(
            f'No column of {self._table.source} matches "{pattern}", where * stands for any text and ? for one sign.',
            setting,
        )

    def _range(self, word: str, setting: str) -> tuple[str, ...]:
        names, source = self._table.names, self._table.source
        for colon in re.finditer(":", word):  # a name may hold colons too
            ends = word[: colon.start()], word[colon.end() :]
            first, last = map(self._place, ends)
            if first is None and last is None and all(map(PLACE.fullmatch, ends)):
                first, last = (int(end) - 1 for end in ends)
                if min(first, last) < 0 or max(first, last) >= len(names):
                    raise UserError(f'"{word}" is out of range: {source} has columns 1 to {len(names):,}.', setting)
            if first is None or last is None:
                continue
            if first > last:
                raise UserError(f'"{word}" runs backwards in {source}; write "{ends[1]}:{ends[0]}".', setting)
            return names[first : last + 1]
        return ()
