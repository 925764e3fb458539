"""Taking new rows through the training table's recipe, as far as the wanted columns need it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from wdgui.data.columns.codes import Readings
from wdgui.data.recipe.applying import usable_reference, with_header_columns, with_rows
from wdgui.data.recipe.averaging import averaged
from wdgui.data.recipe.derived import formulas_of, meeting, naming, with_sources
from wdgui.data.recipe.formulas import columns_in, evaluated, parsed
from wdgui.data.recipe.joining import Keys, joined
from wdgui.data.recipe.names import file_records, header_columns, with_names
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.readers.values.units import same_unit
from wdgui.tables.table import Column, ProgressCallback, Provenance, Table, ignore_progress
from wdgui.tables.waveforms import waveforms
from wdgui.words import listed


@dataclass(frozen=True, eq=False)
class Repetition:
    """Makes the `required` columns of the `trained` table, and those `optional` ones that it can.

    A column that the new rows have already is taken as it is. `reference` stands in for the joined table.
    `mended` gives the numbers in a column that has some bad cells.
    """

    trained: Table
    required: Collection[str]
    optional: Collection[str] = ()
    reference: Table | None = None
    mended: Callable[[Column, Table], Column] = lambda column, table: column

    @cached_property
    def needs_whole_files(self) -> bool:
        """Tell whether a row's columns depend on more than its own line and its file's name."""
        recipe = self.trained.recipe
        wanted = with_sources(self.trained, [*self.required, *self.optional, recipe.key])
        from_headers = any(c.provenance == Provenance.HEADER and c.name in wanted for c in self.trained.columns)
        return recipe.settings.row_per != "line" or bool(recipe.settings.average_by) or from_headers

    def of(self, raw: Table, watch: ProgressCallback = ignore_progress) -> Table:
        """Return the rows to predict: all of them, whatever the recipe's condition."""
        if not self.trained.recipe.settings or raw.recipe.settings:
            return raw
        return self._averaged(self._with_columns(raw, watch))

    def to_test_on(self, raw: Table) -> Table:
        """Return the rows that would have been learned from."""
        settings = self.trained.recipe.settings
        if not settings or raw.recipe.settings:
            return raw
        tested = columns_in(parsed(settings.where, self.trained)) if settings.where else ()
        table = replace(self, required=(*self.required, *tested))._with_columns(raw, ignore_progress)
        table = self._averaged(meeting(table, settings.where) if settings.where else table)
        return replace(table, recipe=replace(self.trained.recipe, reference=()))

    def _with_columns(self, raw: Table, watch: ProgressCallback) -> Table:
        recipe = self.trained.recipe
        table, label = self._with_rows(raw, watch)
        needed = self._lacking(table, self.required)
        if any(self._provenance(name) == Provenance.JOIN for name in needed):
            needed |= self._lacking(table, [recipe.key])
        table = self._with_headers(table, raw, label, needed)
        if recipe.settings.name_pattern and (label or recipe.settings.row_per == "line"):
            table = self._with_names(table, label, needed)
        if recipe.key:
            table = self._with_reference(table, label, needed)
        return self.with_formulas(table)

    def _provenance(self, name: str) -> Provenance:
        return self.trained.column(name).provenance

    def _lacking(self, table: Table, names: Collection[str]) -> set[str]:
        """Return those of the columns that the table lacks, with those that it lacks to compute them."""
        lacking = {name for name in names if name and not self._has(table, name)}
        for name, term in reversed(formulas_of(self.trained).items()):
            if name in lacking:
                lacking.update(source for source in columns_in(term) if not self._has(table, source))
        return lacking

    def _has(self, table: Table, name: str) -> bool:
        """A column that differs in letter case, and is one of the training table's, is another."""
        found = table.find(name)
        return found is not None and (found.name == name or found.name not in self.trained.names)

    def _with_rows(self, raw: Table, watch: ProgressCallback) -> tuple[Table, str]:
        recipe = self.trained.recipe
        made = tuple(each for each in waveforms(self.trained) if each.columns[0].point)
        samples = with_sources(self.trained, self.required)
        needed = [each for each in made if not samples.isdisjoint(each.names)]
        has_samples = all(raw.find(name) for each in needed for name in samples.intersection(each.names))
        is_done = has_samples if needed else not self._lacking(raw, self.required)
        if recipe.settings.row_per == "line" or (is_done and (needed or recipe.settings.row_per == "column")):
            return raw, recipe.label if recipe.label in raw.names else raw.stacked_by
        table, label = with_rows(raw, recipe.settings, made, watch)
        for each in needed:
            if not table.find(each.names[0]):
                channels = listed(other.name for other in waveforms(table))
                raise UserError(f'{raw.source} has no channel "{each.name}"; it has {channels}.', "inputs")
        return table, label

    def _with_headers(self, table: Table, raw: Table, label: str, needed: set[str]) -> Table:
        names = [c.name for c in self.trained.columns if c.provenance == Provenance.HEADER and not table.find(c.name)]
        wanted = with_sources(self.trained, [*needed, *self.optional, self.trained.recipe.settings.average_by])
        found = header_columns(file_records(raw), lambda name: name.strip() in wanted) if names else []
        table = with_header_columns(table, raw, label, [c for c in found if c.name in names and c.name in wanted])
        if lacking := [name for name in names if name in needed and not table.find(name)]:
            raise UserError(f"The headers of {raw.source} lack {listed(lacking)}, which the model needs.", "inputs")
        return table

    def _with_names(self, table: Table, label: str, needed: set[str]) -> Table:
        settings = self.trained.recipe.settings
        fields = sorted(name for name in needed if self._provenance(name) == Provenance.NAME)
        try:
            named = with_names(table, settings.name_pattern, label, settings.row_per != "column", strict=bool(fields))
        except UserError as error:
            raise UserError(f"{listed(fields)} must be a column, or a part of each name. {error}", "inputs") from error
        columns = []
        for column in named.columns:
            if column in table.columns:
                columns.append(column)
            elif not table.find(column.name) and (settings.row_per == "line" or not column.missing.all()):
                as_label = self.trained.column(column.name).kind == "text" and column.kind != "text"
                columns.append(replace(column, values=column.as_text(), unit="") if as_label else column)
        return replace(named, columns=tuple(columns))

    def _with_reference(self, table: Table, label: str, needed: set[str]) -> Table:
        """The training run's own reference gives only what is required: next week's sample 1 is another sample."""
        recipe = self.trained.recipe
        kept = Table(Path(recipe.settings.join).name or "the joined table", recipe.reference)
        pairs = {n: old for n, old in zip(recipe.joined, recipe.joined_from, strict=True) if not self._has(table, n)}
        if self.reference is None:
            pairs = {name: old for name, old in pairs.items() if name in needed}
        if not pairs:
            return table
        own = table.find(recipe.key) or (table.find(label) if recipe.key == recipe.label else None)
        if own is None:
            raise UserError(f'{table.source} has neither {listed(pairs)} nor "{recipe.key}" to look it up by.', "on")
        reference = kept
        if self.reference is not None:
            averages = self.trained.find(recipe.settings.average_by) is self.trained.find(recipe.key)
            reference = usable_reference(self.reference, self.reference.column(recipe.other_key).name, averages)
        found = {n: reference.column(old, "join") for n, old in pairs.items() if n in needed or reference.find(old)}
        table = joined(table, reference.source, Keys(own, reference.column(recipe.other_key)), found)
        if self.reference is not None:
            return table
        return table.extended(notes=[Note.info("reference_kept", source=kept.source, names=list(pairs))])

    def with_formulas(self, table: Table) -> Table:
        required = self._lacking(table, self.required)
        wanted = required | self._lacking(table, self.optional)
        for place, (name, term) in enumerate(formulas_of(self.trained).items()):
            if name in wanted:
                with (
                    suppress(*(() if name in required else (UserError,))),
                    naming(self.trained.recipe.settings.derive[place], "derive", place),
                ):
                    sources = [self._source(table, each) for each in columns_in(term)]
                    values = evaluated(term, Table(table.source, (*sources, Column("", np.zeros(len(table))))))
                    table = table.extended([replace(self.trained.column(name), values=values)])
        return table

    def _source(self, table: Table, name: str) -> Column:
        """Return a column of the new rows under its name in training, if it is in the same unit."""
        own = self.trained.column(name)
        column = table.find(name) or table.find(own.bare_name)
        if column is None or (column.name != name and column.name in self.trained.names):
            raise UserError(f'{table.source} has no column "{name}".')
        if own.unit and column.unit and not same_unit(own.unit, column.unit):
            raise UserError(f'"{column.name}" is in {column.unit}, but the training data is in {own.unit}; convert it.')
        return self._readings(replace(column, name=name), table)

    @cached_property
    def _ranges(self) -> Readings:
        return Readings.of(self.trained, self.trained.names, ())

    def _readings(self, column: Column, table: Table) -> Column:
        """Return a column of numbers without its bad cells and its codes for no reading."""
        own = self.trained.find(column.name)
        if own and own.kind != "text" and column.kind == "text":
            column = self.mended(column, table)
        if own and column.kind == "number" and len(rows := self._ranges.rows_of_codes(own.name, column.values)):
            column = replace(column, values=column.values.astype(float))
            column.values[rows] = np.nan
        return column

    def _averaged(self, table: Table) -> Table:
        if not (by := self.trained.recipe.settings.average_by):
            return table
        if not (key := table.find(self.trained.column(by).name)) or key.missing.all():
            return table.extended(notes=[Note.warning("not_averaged", source=table.source, column=by)])
        return averaged(replace(table, columns=tuple(self._readings(c, table) for c in table.columns)), key.name)
