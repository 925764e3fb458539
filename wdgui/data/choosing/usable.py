"""Why a column is no input by default."""

import re
from collections.abc import Collection, Mapping
from itertools import islice

import numpy as np

from wdgui.data.choosing.class_checks import class_targets
from wdgui.data.choosing.copies import copies_of
from wdgui.data.choosing.provenance import FROM_TARGET, leaks
from wdgui.data.choosing.sample_labels import counts_repeats, names_samples
from wdgui.data.choosing.uncertainties import uncertainties
from wdgui.data.columns.categories import FEW_LABELS, MOST_CATEGORIES, holds_labels, labels_by_spelling, spellings_in
from wdgui.data.columns.codes import without_codes
from wdgui.settings import DatasetSettings
from wdgui.tables.column_names import COUNTER, MAYBE_COUNTER, NUMBER, words_of
from wdgui.tables.table import Column, Table
from wdgui.tables.waveforms import samples_of

MOST_SPELLINGS = 10 * MOST_CATEGORIES  # enough to tell that a column is no category
EMPTY, CONSTANT, DATES, ROW_NUMBERS, IDENTIFIERS = "mostly empty", "constant", "dates", "row numbers", "identifiers"
COPY, FILE_NAMES, UNCERTAINTY = "copy of the target", "file names", "an uncertainty"
NO_LAGS = "text, which has no lags"
SAMPLE_LABELS, REPEAT_NUMBERS = "sample labels", "repeat numbers"

IDENTIFYING = {"id", "uid", "uuid", "guid", "barcode"}
SERIAL = re.compile(rf"sn|.*serial({NUMBER})?")
COMMENT = re.compile(r"(comment|note|remark|description|annotation|kommentar|bemerkung)s?")
HEXADECIMAL = re.compile(r"0x[0-9a-f]+", re.IGNORECASE)


def labels_of(column: Column) -> set[str]:
    """Return the labels in a column, or enough of them to tell that they are too many."""
    counts = dict(islice(spellings_in(column).items(), MOST_SPELLINGS))
    return set(labels_by_spelling(counts).values()) - {""}


def unusable(column: Column) -> str:
    """Return what a column shows by itself that makes it no input by default, or "".

    A faulty column counts as usable, so that its fault is seen.
    """
    missing = column.missing
    known = column.values[~missing] if missing.any() else column.values
    if 2 * len(known) < len(missing) or not len(known):
        return EMPTY
    if column.kind == "time" or (column.fault and not holds_labels(column)):
        return ""
    if names_samples(column):
        return SAMPLE_LABELS
    if counts_repeats(column):
        return REPEAT_NUMBERS
    words = [word.lower() for word in words_of(column.name)] or [""]
    if column.kind == "text":
        return _unusable_text(labels_of(column), len(known), words)
    if known.min() == known.max():
        return CONSTANT
    return "" if column.unit else _unusable_numbers(known, words)


def left_out(
    table: Table,
    settings: DatasetSettings,
    taken: Collection[str] = (),
    remarks: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """Return the reason for each column that is no input by default, apart from the targets and those `taken`.

    `settings` holds plain names. `remarks` are the answers of `unusable`, where they are known already.
    """
    targets, samples = set(settings.target), samples_of(table)
    table = without_codes(table, settings.measured)
    columns = [c for c in table.columns if c.name not in targets and c.name not in taken]
    reasons, uncertain, leaking = {}, uncertainties(table), leaks(table, settings.target)
    for column in columns:
        reason = remarks[column.name] if remarks else unusable(column)
        leak = leaking.get(column.name, "")
        if column.name in settings.categories:
            reason, leak = NO_LAGS if settings.lags else "", leak if leak == FROM_TARGET else ""
        elif column.name in samples:  # a flat sample is still a part of its curve
            reason = reason if reason == EMPTY else ""
        elif column.name == table.stacked_by:
            reason = FILE_NAMES
        elif column.name in uncertain:
            reason = reason or UNCERTAINTY
        elif column.kind == "time":
            reason = reason or DATES
        elif settings.lags and holds_labels(column):
            reason = reason or NO_LAGS
        reasons[column.name] = reason or leak
    suspects = [c for c in columns if not reasons[c.name] and c.name not in samples]
    classes = set(class_targets(table, settings))
    for target in (c for c in table.columns if c.name in targets and c.name not in samples):
        copies = copies_of(target, suspects, target.name in classes)
        reasons |= {name: COPY for name, is_evident in copies.items() if is_evident}
    if all(reasons.values()) and not settings.lags:
        # All that is left: a linear calibration, a curve against dates or a count, or constants to be refused by name.
        for last_resorts in ((COPY,), (DATES, ROW_NUMBERS), (SAMPLE_LABELS, REPEAT_NUMBERS), (CONSTANT,)):
            if kept := [name for name, reason in reasons.items() if reason in last_resorts and name not in leaking]:
                del reasons[kept[0]]
                break
    return {name: reason for name, reason in reasons.items() if reason}


def _unusable_text(labels: set[str], count: int, words: list[str]) -> str:
    name = "".join(words)
    if len(labels) < 2:
        return CONSTANT
    if all(map(HEXADECIMAL.fullmatch, labels)):
        return "hexadecimal flags"
    if COMMENT.fullmatch(name) or sum(label.count(" ") for label in labels) >= 4 * len(labels):
        return "comments"
    named = SERIAL.fullmatch(name) or (len(labels) > FEW_LABELS and _identifying(words))
    return IDENTIFIERS if named or len(labels) > min(MOST_CATEGORIES, count / 2) else ""


def _unusable_numbers(known: np.ndarray, words: list[str]) -> str:
    """A counter needs the name of one as well, because a swept channel or wavelength has the same values."""
    name = "".join(words)
    certain = _identifying(words) or SERIAL.fullmatch(name)
    if not (certain or MAYBE_COUNTER.fullmatch(name)) or (known != np.rint(known)).any():
        return ""
    steps = np.diff(known.astype(float))
    if not certain:
        return ROW_NUMBERS if (steps == 1).mean() >= 0.8 else ""
    if max((steps > 0).mean(), (steps < 0).mean()) >= 0.8:  # it starts again in each file of a stack
        return ROW_NUMBERS
    many = len(np.unique(known)) > min(FEW_LABELS, len(known) / 2)
    return IDENTIFIERS if many or SERIAL.fullmatch(name) else ""


def _identifying(words: list[str]) -> bool:
    return words[-1] in IDENTIFYING or bool(COUNTER.fullmatch("".join(words)))
