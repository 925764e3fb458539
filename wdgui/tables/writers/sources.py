"""Keeping an output from replacing the files that a run was trained or tested on."""

from collections.abc import Iterable
from pathlib import Path

from wdgui.errors import UserError
from wdgui.files import exists, start_of
from wdgui.tables.readers import read_like
from wdgui.tables.table import Table


def check_not_source(out: str | Path, tables: Iterable[Table]) -> None:
    if start_of(out) and any(_is_source(Path(out), table) for table in set(tables)):
        raise UserError(f"{out} holds the data of the run, so it cannot be the output. Choose another name.")


def _is_source(out: Path, table: Table) -> bool:
    """A table's paths are as they were typed, perhaps in another folder. So a namesake is judged by its columns.

    Those of a curve that became a row are not the table's, so its name has to do.
    """
    target, recipe = out.resolve(), table.recipe.settings
    if recipe.join and exists(recipe.join) and target.samefile(recipe.join):
        return True
    at_path = any(exists(path) and (target.samefile(path) or target.parent.samefile(path)) for path in table.paths)
    label = table.stacked_by or table.recipe.label
    stacked = set(table.column(label).as_text()) if label else ()
    names = {Path(path).name.casefold() for path in (*table.paths, *stacked, recipe.join)}
    if not (at_path or names & {out.name.casefold(), target.name.casefold()}):
        return False
    try:
        found = read_like(out, table.reading)
    except UserError:
        return True
    added = [name for name in found.names if not table.find(name)]
    if any("_predicted" in name or name.rstrip("_") == "split" for name in added):  # an earlier output
        return False
    return at_path or recipe.row_per != "line" or len(added) < len(found.names)
