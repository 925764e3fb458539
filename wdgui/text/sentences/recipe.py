"""What the steps of a recipe did."""

from wdgui.text.sentences import Sentences
from wdgui.words import MOST_LISTED, counted, listed, shortened


def _some(names: list[str], count: int, most: int = MOST_LISTED) -> str:
    """`names` are the first of `count`."""
    return listed(names[:most]) + (f" and {count - most:,} more" if count > most else "")


def _axis(low: float, high: float, unit: str, samples: int) -> str:
    return f"{samples:,} points from {low:.6g} to {high:.6g} {unit}".rstrip()


def _joined(source: str, own: str, other: str, by_time: bool, count: int, total: int) -> str:
    key = f'"{own}"' + ("" if own == other else f' and its "{other}"')
    return f"Joined {source} by {'the nearest ' * by_time}{key}: {count:,} of {counted(total)} matched."


SENTENCES: Sentences = {
    "curves_as_rows": lambda count, each: f"Made a row of each of {counted(count, each)}.",
    "may_be_curves": lambda count: (
        f"The {count:,} files look like curves on one axis. "
        "To make a row of each, add the step One row per file (--row-per file)."
    ),
    "curves_resampled": lambda count, axis: (
        f"Resampled {counted(count, 'curve')} from a slightly different axis, by linear interpolation; "
        f"all now have {_axis(*axis)}."
    ),
    "curves_unfit": lambda names, count, axis: (
        f"Left {counted(count, 'curve')} empty, for not covering the axis of {_axis(*axis)}: {_some(names, count)}."
    ),
    "curves_with_words": lambda column, names, count: (
        f'"{column}" has cells that are no numbers, and count as missing, in {counted(count, "file")}: '
        f"{_some(names, count)}."
    ),
    "names_unmatched": lambda names, count: (
        f"The pattern does not fit {counted(count, 'name')}, whose fields stay empty: {_some(names, count)}."
    ),
    "joined": _joined,
    "keys_unmatched": lambda source, keys, count: (
        f"{source} has no row for {counted(count, 'key')}, whose values stay empty: {_some(keys, count)}."
    ),
    "keys_doubled": lambda source, keys, count: (
        f"{source} has several different rows for {counted(count, 'key')}, whose values stay empty: "
        f"{_some(keys, count)}. Keep one row for each, or average by the key."
    ),
    "keys_unused": lambda source, keys, count: (
        f"Nothing matches {counted(count, 'key')} of {source}: {_some(keys, count, 3)}."
    ),
    "reference_kept": lambda source, names: (
        f"Looked up {listed(names)} in {source} as it was at training. "
        "For newer values, join a newer table (--join FILE)."
    ),
    "formula_undefined": lambda name, first, count: (
        f'The formula of "{name}" has no finite value in {counted(count)}, first in row {first[0]:,}.'
    ),
    "rows_selected": lambda condition, count, total: (
        f'Kept the {count:,} of {counted(total)} that meet "{shortened(condition, 80)}".'
    ),
    "rows_averaged": lambda column, count, groups: f'Averaged {counted(count)} into {groups:,}, by "{column}".',
    "not_averaged": lambda source, column: (
        f'The model learned from averages by "{column}", which {source} lacks. So each row is predicted by itself, '
        "and is less sure than its interval says."
    ),
    "missing_after_recipe": lambda: (
        "Missing values (--missing) are marked after the recipe, so its formulas and averages took them for numbers. "
        "Leave such rows out with a condition (--where)."
    ),
}
