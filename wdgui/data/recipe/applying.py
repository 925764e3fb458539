"""Taking a table as read through a recipe's steps."""

from dataclasses import replace

import numpy as np

from wdgui.data.columns.codes import without_codes
from wdgui.data.recipe.averaging import averaged
from wdgui.data.recipe.curves import curves_in_columns, curves_in_files
from wdgui.data.recipe.derived import meeting, with_formulas
from wdgui.data.recipe.formulas import TOKEN
from wdgui.data.recipe.joining import Keys, check_matched, joined, joined_names, keys_for, without_copies
from wdgui.data.recipe.names import NamePattern, beside, file_records, header_columns, with_names
from wdgui.data.recipe.resampling import as_rows
from wdgui.errors import UserError
from wdgui.settings import ReadingSettings, RecipeSettings
from wdgui.tables.readers import read_like
from wdgui.tables.readers.values.units import unit_in_name
from wdgui.tables.table import Column, ProgressCallback, Recipe, Table, ignore_progress, step_progress
from wdgui.tables.waveforms import Waveform


def apply_recipe(
    raw: Table, settings: RecipeSettings, watch: ProgressCallback = ignore_progress, reference: Table | None = None
) -> Table:
    """Return the table to learn from, which keeps its recipe. `reference` is the table to join, if it is at hand."""
    if not settings and reference is None:
        return raw
    if raw.recipe.settings:
        raise UserError(f"{raw.source} has been through a recipe already; give all steps at once.")
    if (settings.on or settings.join_select) and not settings.join and reference is None:
        raise UserError("There is no table to join; name one to Join (--join FILE).", "join")
    table, label = with_rows(raw, settings, (), step_progress(watch, 0, 2))
    if settings.row_per != "column":
        table = _with_headers(table, raw, settings, label)
    if settings.name_pattern:
        names = set(table.names)
        table = with_names(table, settings.name_pattern, label, are_files=settings.row_per != "column")
        if len(set(table.names)) < len(table.names):
            twin = next(name for name in names if table.names.count(name) > 1)
            raise UserError(f'{raw.source} already has a column "{twin}"; give the field another name.', "name_pattern")
    recipe = Recipe(settings, label)
    if settings.join or reference is not None:
        table, recipe = _with_reference(table, recipe, reference or read_reference(settings, raw.reading))
    table = with_formulas(table, settings.derive, step_progress(watch, 1, 2))
    if settings.where:
        table = meeting(table, settings.where)
    if settings.average_by:
        table = averaged(without_codes(table), settings.average_by)
    return replace(table, recipe=recipe)


def with_rows(
    raw: Table, settings: RecipeSettings, trained: tuple[Waveform, ...], watch: ProgressCallback
) -> tuple[Table, str]:
    """Return the table with the rows that are asked for, and the column that names where each came from."""
    if settings.row_per == "line":
        return raw, raw.stacked_by
    curves = curves_in_files(raw, trained) if settings.row_per == "file" else curves_in_columns(raw)
    return as_rows(raw, curves, trained, watch), curves.labels[-1].name


def _with_headers(table: Table, raw: Table, settings: RecipeSettings, label: str) -> Table:
    """Add the settings that a step names and, unless the files are only stacked, those that differ between them."""
    made, _, formulas = zip(*(text.partition("=") for text in ("", *settings.derive)), strict=True)
    fields = NamePattern(settings.name_pattern).units if settings.name_pattern else ()
    taken = {_bare(name) for name in (*table.names, *fields, *made)}
    texts = (*formulas, settings.where, settings.average_by, *settings.on.split("=")[:1])
    words = (token["word"] or token["quoted"] or "" for text in texts for token in TOKEN.finditer(text))
    named = {_bare(name) for name in (*words, *texts)}
    columns = header_columns(file_records(raw), lambda name: _bare(name) in named)
    takes_all = settings.row_per == "file" or settings.name_pattern
    columns = [c for c in columns if _bare(c.name) not in taken and (takes_all or _bare(c.name) in named)]
    return with_header_columns(table, raw, label, columns)


def _bare(name: str) -> str:
    name = name.strip(" `")
    return Column(name, np.empty(0), unit_in_name(name)).bare_name.casefold()


def with_header_columns(table: Table, raw: Table, label: str, columns: list[Column]) -> Table:
    """`columns` have a row for each file of `raw`."""
    files = file_records(raw)
    if columns and len(table) != len(files):
        rows = np.repeat(np.arange(len(files)), [file.rows for file in files])
        columns = [column.on_rows(rows) for column in columns]
    return beside(table, label, columns, [])


def read_reference(settings: RecipeSettings, like: ReadingSettings) -> Table:
    """Read the table to join. The main table's decimal mark and order of dates settle only what it leaves open."""
    try:
        return read_like(settings.join, replace(like, select=()), ReadingSettings(select=settings.join_select))
    except UserError as error:
        if error.setting == "select":
            raise UserError(str(error).replace("--select", "--join-select"), "join_select") from error
        raise UserError(str(error), "join") from error


def _with_reference(table: Table, recipe: Recipe, reference: Table) -> tuple[Table, Recipe]:
    settings = recipe.settings
    keys = keys_for(table, reference, settings.on, recipe.label)
    notes = [note.within(file=reference.source) for note in reference.notes]
    reference = usable_reference(reference, keys.other.name, table.find(settings.average_by) is keys.own)
    keys = Keys(keys.own, reference.column(keys.other.name))
    check_matched(table, reference.source, keys)
    columns = joined_names(table, reference, keys)
    on = keys.own.name if keys.own.name == keys.other.name else f"{keys.own.name}={keys.other.name}"
    path, select = settings.join or "".join(reference.paths[:1]), settings.join_select or reference.reading.select
    settings = replace(settings, join=path, join_select=select, on=on)
    names = tuple(columns), tuple(column.name for column in columns.values())
    recipe = Recipe(settings, recipe.label, keys.own.name, keys.other.name, *names, reference.columns)
    return joined(table.extended(notes=notes), reference.source, keys, columns), recipe


def usable_reference(reference: Table, key: str, averages: bool) -> Table:
    """Where the table's repeats are averaged by the key, so are the reference's."""
    return averaged(without_codes(reference), key) if averages else without_copies(reference)
