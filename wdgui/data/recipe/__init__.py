"""The recipe: the steps from the files as read to the table to learn from.

    curves, resampling ─▶ names ─▶ joining ─▶ derived (formulas, the condition) ─▶ averaging

`applying` takes a training table through them, and `repeating` takes new rows through the same.
"""

from wdgui.data.recipe.applying import apply_recipe
from wdgui.data.recipe.derived import StepError
from wdgui.data.recipe.suggestions import suggest_recipe

__all__ = ["STEP_OF_NOTE", "StepError", "apply_recipe", "suggest_recipe"]

# The setting that each of a recipe's notes belongs beside.
STEP_OF_NOTE = {
    **dict.fromkeys(("curves_as_rows", "curves_resampled", "curves_unfit", "curves_with_words"), "row_per"),
    "names_unmatched": "name_pattern",
    **dict.fromkeys(("joined", "keys_unmatched", "keys_doubled", "keys_unused"), "join"),
    "formula_undefined": "derive",
    "rows_selected": "where",
    "rows_averaged": "average_by",
}
