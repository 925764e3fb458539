"""What was left out or decided in preparing a dataset."""

from functools import partial

from wdgui.data.choosing.rows import CAUSES, SPARSE_TARGET
from wdgui.text.sentences import Sentences
from wdgui.words import counted, listed, listed_with_reasons, quoted, shortened

MOST_SPELLINGS = 3
DAYS = ("Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays")


def _codes(source: str, count: int, codes: list[str], columns: list[str]) -> str:
    return (
        f"Counted {counted(count, 'value')} of {source} as missing: {' and '.join(codes)} in {listed(columns)} "
        f"{'are codes' if len(codes) > 1 else 'is a code'} for no reading. "
        f"To keep a number, train with it under Measured values (--measured={codes[0]})."
    )


def _respelled(column: str, strays: list[tuple[str, str, int]]) -> str:
    each = [f'"{shortened(text)}" as "{shortened(label)}" ({counted(rows)})' for text, label, rows in strays]
    more = f" and {len(each) - MOST_SPELLINGS:,} more" if len(each) > MOST_SPELLINGS else ""
    return f'In "{column}", read {", ".join(each[:MOST_SPELLINGS])}{more}.'


def _left_out(cause: str, count: int, **values: str) -> str:
    return f"{counted(count)} {cause.format(**values)}."


SENTENCES: Sentences = {
    # The columns
    "inputs_unused": lambda reasons: f"Not used as inputs: {listed_with_reasons(reasons)}.",
    "inputs_constant": lambda names: f"Not used as inputs, being constant in the training rows: {quoted(names)}.",
    "dates_unread": lambda column: (
        f'The dates in "{column}" cannot be read, so the rows are taken to run from earliest to latest.'
    ),
    "numbers_as_labels": lambda column, labels: (
        f'"{column}" holds numbers and names, all taken as labels: {listed(labels)}.'
    ),
    "labels_differ_in_case": lambda column, labels: (
        f'In "{column}", letter case tells labels apart: {listed(labels)}. Respell any that are one.'
    ),
    "target_of_two_values": lambda target: (
        f'"{target}" takes only two values. If they are labels, tick Labels, or set Target holds to classes '
        "(--target-kind classes)."
    ),
    "target_of_few_values": lambda target: (
        f'"{target}" takes only a few values, so the error holds at those values only. '
        "To test between them, make it the group."
    ),
    "name_differs_in_case": lambda source, column, wanted: (
        f'"{column}" in {source} is taken for "{wanted}"; check that they are one quantity.'
    ),
    "uncertainty_offered": lambda column: (
        f'"{column}" seems to hold the target\'s uncertainty. To weigh the rows by it, choose it under Uncertainty '
        "(--uncertainty)."
    ),
    # A series
    "days_off": lambda days: f"The series skips {' and '.join(DAYS[day] for day in days)}, so they are no gaps.",
    "cycles_used": lambda names: f"Added as inputs, for helping on the training rows: the {' and the '.join(names)}.",
    "cycles_offered": lambda names: (
        f"The {' and the '.join(names)} would help. To add such inputs, set Hour and weekday (--calendar try)."
    ),
    "target_too_sparse": lambda target: SPARSE_TARGET.format(target=target),
    # The values
    "uncertainties_lacking": lambda column, count: (
        f'"{column}" is missing or zero in {counted(count)}, which get its median or its smallest value.'
    ),
    "codes_as_missing": _codes,
    "labels_respelled": _respelled,
    # The rows
    "gaps_filled": lambda source, count, gaps: (
        f"{gaps:,} missing inputs in {counted(count)} of {source} are filled from the training rows."
    ),
    "rows_excluded": lambda count, tested: f"{counted(count)} excluded, {tested:,} of them from the test.",
}
SENTENCES |= {code: partial(_left_out, cause) for code, cause in CAUSES.items()}
