"""The steps from the files as read to the table to learn from. They run in the order of the fields."""

from dataclasses import dataclass

from wdgui.settings.declaration import Section, declare

ROWS = {"line": "Line", "file": "File", "column": "Column"}


@dataclass(frozen=True)
class RecipeSettings(Section):
    """These belong to a table, not to a run."""

    row_per: str = declare(
        "line", "One row per", "What one row is: a line, or the curve in a whole file or column.", choices=ROWS
    )
    name_pattern: str = declare(
        "",
        "Name pattern",
        "Make columns from the name of each row's file (or column), as in C1_{energy}keV_{shot}.csv.",
        refers_to="pattern",
    )
    join: str = declare("", "Join", "Add the columns of this second table.", refers_to="file")
    join_select: tuple[str, ...] = declare(
        (), "Joined sheet", "The sheet or group of the joined file.", refers_to="name", advanced=True
    )
    on: str = declare(
        "",
        "Join on",
        "The column that both tables share, or COL=OTHER. Times are matched to the nearest. "
        "By default, the pair that matches best.",
        refers_to="column",
    )
    derive: tuple[str, ...] = declare(
        (),
        "Formula",
        "A new column, as in: power = U * I. Name a column without its unit, or in `backticks`.",
        refers_to="formula",
    )
    where: str = declare(
        "", "Condition", "Learn only from the rows that meet this, as in: T > 20 and lot != 'B'.", refers_to="condition"
    )
    average_by: str = declare(
        "", "Average by", "Make one row of those that have the same value in this column.", refers_to="column"
    )

    def __bool__(self) -> bool:
        """Tell whether there is any step."""
        return self != RecipeSettings()
