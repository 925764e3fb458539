"""Finding the columns that hold the uncertainty of another.

A name such as `u_x`, `sigma`, `dp` or `error` is as often that of a real quantity. So the less a name proves, the more
the values must: they are never negative, have the dimension of their quantity, and are small beside it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from wdgui.data.choosing.quantities import conversion, unit_of
from wdgui.tables.column_names import words_of
from wdgui.tables.table import Column, Table
from wdgui.tables.waveforms import samples_of, spread_rows

MOST_ROWS = 2000
SMALL = 0.2  # of a quantity's size
TRACKING = 0.95  # the correlation with its quantity of an uncertainty that is a share of it, or its root


class Sign(Enum):
    """How much a word in a name proves."""

    UNCERTAINTY = auto()  # it means nothing else
    DEVIATION = auto()  # or else it is one statistic among several
    SYMBOL = auto()  # it needs the name of its quantity, or other evidence
    DIFFERENCE = auto()  # dp and ΔT are more often measured


# These match a name's words, joined by spaces. `yerr` and `dy` are one word.
SIGNS = {
    Sign.UNCERTAINTY: r"±|unc|uncert|uncertaint(?:y|ies)|(?:mess)?unsicherheit|incertitude|err(?:or)? ?bars?"
    r"|(?:std|standard) ?err(?:or)?(?: of(?: the)? mean)?|(?:ci|U) 95|95 ci",
    Sign.DEVIATION: r"(?:std?|standard) ?dev(?:iation)?|std|sdev|standardabweichung",
    Sign.SYMBOL: r"sigma|sig|σ|err(?:ors?)?|fehler|r?sd|sem?|[sS] [dD]|[uUes]",
    Sign.DIFFERENCE: r"delta|[dΔδ]",
}
NO_UNIT = re.compile(r"±|sd|sem|std|std\.? ?dev\.?|err(or)?|uncertainty", re.IGNORECASE)  # as in `Signal (SD)`
JOINED = re.compile(r"(d|sig|sigma|err)([xyz])|([a-z])(err|error|unc|std|sd)")
OF_THE_UNCERTAINTY = {"abs", "absolute", "combined", "expanded", "standard", "stat", "sys", "syst", "total", "of", "in"}
OF_THE_UNCERTAINTY |= {"plus", "minus", "low", "high", "lo", "hi", "lower", "upper"}
RELATIVE = {"rel", "relative", "rsd", "pct", "percent"}
OF_THE_QUANTITY = {"ref", "reference", "mean", "avg", "average", "meas", "measured", "obs", "true", "value"}
QUALIFIERS = OF_THE_UNCERTAINTY | RELATIVE | OF_THE_QUANTITY
STATISTIC = re.compile(r"skew.*|kurt.*|curtosis|rms|entropy|worst|min|max|iqr")
AXES = (["x"], ["y"], ["z"])


@dataclass(frozen=True)
class Claim:
    """What a name says: `word` makes it an uncertainty, of the quantity whose name has the words `of`."""

    sign: Sign
    word: str
    of: list[str]
    relative: bool


def uncertainties(table: Table) -> dict[str, str]:
    """Return the names of the columns of uncertainties, each with that of its quantity, or "" if that is unknown."""
    samples = samples_of(table)
    columns = [column for column in table.columns if column.kind == "number" and column.name not in samples]
    columns = [replace(column, unit="") if NO_UNIT.fullmatch(column.unit) else column for column in columns]
    words = {column: words_of(column.bare_name) for column in columns}
    claims = {column: claim for column in columns if (claim := _claim(words[column]))}
    by_short_name = _by_short_name(words)
    statistics = [each for each in words.values() if any(map(STATISTIC.fullmatch, each))]
    found: dict[str, str] = {}
    before: list[Column] = []
    for column in columns:
        if claim := claims.get(column):
            named = (other for other in by_short_name[tuple(claim.of)] if other is not column)
            quantity = min(named, key=claims.__contains__, default=None) if claim.of else next(reversed(before), None)
            is_feature = claim.sign != Sign.UNCERTAINTY and any(set(claim.of) <= set(each) for each in statistics)
            is_component = _is_component(column, claims, follows=quantity in before[-1:])
            if not (is_feature or is_component) and _holds(claim, column, quantity, alone=len(columns) < 3):
                found[column.name] = quantity.name if quantity else ""
                continue
        before.append(column)
    return found if before else {}


def _claim(words: list[str]) -> Claim | None:
    if len(words) == 1 and (joined := JOINED.fullmatch(words[0])):
        words = [part for part in joined.groups() if part]
    text = " ".join(words)
    for sign, pattern in SIGNS.items():
        if match := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", text):
            rest = (text[: match.start()] + text[match.end() :]).split()
            of = [word for word in rest if word not in QUALIFIERS]
            is_letter = len(match[0]) == 1 and match[0] not in "±σ"
            if is_letter and rest and (match.start() or not of):  # `u_p`, but neither `time_s` nor `u_ref`
                continue
            return Claim(sign, match[0], of, relative=not RELATIVE.isdisjoint(words))
    return None


def _by_short_name(words: dict[Column, list[str]]) -> dict[tuple[str, ...], list[Column]]:
    """List each column under the first words of its name, since `p` is short for `p_ref` or `p_mbar`."""
    found = defaultdict(list)
    for column, name in words.items():
        telling = tuple(word for word in name if word not in OF_THE_QUANTITY)
        for count in range(1, len(telling) + 1):
            found[telling[:count]].append(column)
    return found


def _is_component(column: Column, claims: dict[Column, Claim], follows: bool) -> bool:
    """Tell whether `u_x` and `u_y` are a vector. In the order x, u_x, y, u_y they are not."""
    own = claims[column]
    if own.of not in AXES:
        return False
    components = [other for other, claim in claims.items() if claim.word == own.word and claim.of in AXES]
    if len(components) < 2:
        return False
    return any((other.values < 0).any() for other in components) or (own.word in ("u", "U", "e") and not follows)


def _holds(claim: Claim, column: Column, quantity: Column | None, alone: bool) -> bool:
    """Tell whether the values bear the name out. `alone` says that there is no column but these two."""
    rows = spread_rows(len(column.values), MOST_ROWS)
    values = column.values[rows].astype(float)
    if (values < 0).any():
        return False
    if claim.sign == Sign.UNCERTAINTY or (claim.sign == Sign.DEVIATION and not claim.of):
        return True
    if quantity is None:
        return False
    measured = quantity.values[rows].astype(float)
    known = np.isfinite(values) & np.isfinite(measured)
    values, measured = values[known], measured[known]
    unit, wanted = unit_of(column), unit_of(quantity)
    is_share = claim.relative or bool(unit and unit.dimension == "fraction" and unit != wanted)
    if not (is_share or _is_small(values, measured, conversion(unit, wanted))):
        return False
    is_plain = words_of(quantity.bare_name) in AXES[:2] or _tracks(values, measured)
    if claim.sign == Sign.DIFFERENCE:
        return bool(claim.of) and is_plain and not alone
    is_in_its_unit = bool(unit and wanted) and not is_share
    if claim.word == "U":  # or a voltage
        return bool(claim.of) and is_in_its_unit
    if claim.of:
        return True
    if len(claim.word) == 1 and claim.word != "σ":
        return claim.word == "u" and is_in_its_unit and not alone
    return (is_in_its_unit or is_plain or claim.word in ("sd", "rsd", "sem")) and not alone


def _is_small(values: np.ndarray, measured: np.ndarray, factor: float | None) -> bool:
    if factor is None or not len(values):
        return False
    with np.errstate(all="ignore"):
        return bool(factor * np.median(values) <= max(measured.std(), SMALL * np.median(np.abs(measured))))


def _tracks(values: np.ndarray, measured: np.ndarray) -> bool:
    with np.errstate(all="ignore"):
        return len(values) > 2 and bool(np.corrcoef(values, np.abs(measured))[0, 1] >= TRACKING)
