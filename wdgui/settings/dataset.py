"""Which columns and rows to use."""

from dataclasses import dataclass

from wdgui.settings import conditions
from wdgui.settings.declaration import Section, declare
from wdgui.settings.rows import tidy_rows

SPLITS = {
    "auto": "Automatic",
    "random": "Rows at random",
    "last": "The last rows",
    "between": "Between points",
    "each-group": "Each group in turn",
    "named": "Named groups",
}
TARGET_KINDS = {"auto": "Automatic", "numbers": "Numbers", "classes": "Classes"}
CALENDARS = {"auto": "Automatic", "try": "Where it helps", "none": "Never"}


@dataclass(frozen=True)
class DatasetSettings(Section):
    target: tuple[str, ...] = declare((), "Target", "A column to predict.", refers_to="column")
    inputs: tuple[str, ...] = declare(
        (),
        "Inputs",
        "A column to predict from. By default, every other usable column.",
        refers_to="column",
        flag="--input",
    )
    ignore: tuple[str, ...] = declare((), "Ignore", "A column to leave out of the inputs.", refers_to="column")
    categories: tuple[str, ...] = declare(
        (),
        "Categories",
        "A column whose values are labels, even if they are numbers such as lots 1, 2 and 3.",
        refers_to="column",
        flag="--category",
    )
    target_kind: str = declare(
        "auto",
        "Target holds",
        "Automatic takes text for classes. Choose classes where numbers, such as 0 and 1, are labels.",
        choices=TARGET_KINDS,
        advanced=True,
    )
    uncertainty: str = declare(
        "",
        "Uncertainty",
        "The column that holds each row's standard uncertainty of the target. Surer rows then count for more.",
        refers_to="column",
        applies=conditions.for_one_number,
        advanced=True,
    )
    lags: int = declare(
        0,
        "Lags",
        "For a series: predict from this many past values of the target and of each input.",
        low=0,
        high=1000,
        applies=conditions.unless_unordered_curves,
        advanced=True,
        usual=conditions.for_a_series,
    )
    horizon: int = declare(
        1,
        "Horizon",
        "With lags: how many steps ahead the target lies.",
        low=1,
        high=10_000,
        applies=conditions.with_lags,
    )
    target_lags: int | None = declare(
        None,
        "Target lags",
        "With lags: how many past values of the target to use. By default as many as Lags; 0 keeps its past out, "
        "as for a lab value that few rows have.",
        low=0,
        high=1000,
        applies=conditions.with_lags,
        advanced=True,
    )
    ahead: tuple[str, ...] = declare(
        (),
        "Known ahead",
        "With lags: an input whose value at the forecast's time is known beforehand, such as a plan or the weather.",
        refers_to="column",
        applies=conditions.with_lagged_inputs,
        unset="none",
    )
    calendar: str = declare(
        "auto",
        "Hour and weekday",
        "With lags and dates: add the hour and the weekday as inputs, where they help on the training rows. "
        "Automatic tries them once Known ahead or Target lags is given.",
        choices=CALENDARS,
        advanced=True,
        applies=conditions.with_lags,
    )
    split: str = declare(
        "auto",
        "Test rows",
        "Which rows are held out for the test. Automatic keeps repeats together, and tests a series on its last rows "
        "and a sweep between its points.",
        choices=SPLITS,
    )
    test_groups: tuple[str, ...] = declare(
        (),
        "Test groups",
        "A group or sample to test on, by its label.",
        refers_to="label",
        flag="--test-group",
        applies=conditions.with_named_groups,
        unset="labels, with commas between",
    )
    test_share: float | None = declare(
        None,
        "Test share",
        "The share of the rows held out for the test; 0 for no test. "
        "By default 0.2, or five outer folds where that would leave under 30 test rows.",
        low=0,
        high=0.9,
        applies=conditions.with_a_share_tested,
    )
    test_last: int | None = declare(
        None,
        "Test on last",
        "Hold out exactly this many rows at the end.",
        low=1,
        high=1e9,
        advanced=True,
        unset="none",
    )
    test: str = declare(
        "",
        "Test file",
        "Test on this second file, and train on all of the first.",
        refers_to="file",
        advanced=True,
        unset="none",
    )
    group: str = declare(
        "",
        "Group",
        "Rows with the same value in this column (a specimen, a day) stay on one side of every split. "
        "By default, a column of sample labels.",
        refers_to="column",
    )
    exclude: str = declare(
        "",
        "Exclude rows",
        "Rows to leave out, counted from 1 in the table as read, as in 7,120-135.",
        refers_to="rows",
        checked=tidy_rows,
        advanced=True,
        unset="none",
    )
    missing: tuple[float, ...] = declare(
        (),
        "Missing values",
        "Numbers that stand for no reading. Evident codes, such as -9999, need not be given.",
        low=-1e308,
        high=1e308,
        advanced=True,
        unset="none",
    )
    measured: tuple[float, ...] = declare(
        (),
        "Measured values",
        "Numbers that look like codes for no reading, such as 9999, but were measured.",
        low=-1e308,
        high=1e308,
        advanced=True,
        unset="none",
    )
