"""The study in words, tables and JSON, the same in the window and the terminal."""

import math
from collections.abc import Sequence
from typing import Any

from wdgui.studies.lambda_ import published
from wdgui.studies.lambda_.published import TABLE_1, LogLambda, Quality
from wdgui.studies.lambda_.results import LambdaPreset, SetupResult
from wdgui.studies.lambda_.setups import SETUPS
from wdgui.studies.lambda_.statistics import agreement, public_rows, quality, speed_up, without_outliers
from wdgui.text.summary import without_nan
from wdgui.words import Cells, aligned

TITLE = "The λ study"
QUESTION = "Rögnvaldsson's 20 set-ups: estimating λ, or searching"
COLUMNS = {"trace": "Trace", "lambda1": "λ̂₁", "lambda2": "λ̂₂", "true": "True"}
ESTIMATORS = {"trace": "Trace", "lambda1": "λ̂₁", "lambda2": "λ̂₂", "constant": "Always 10^−2.7"}
FIGURE_SETUP = "B.2"  # the one in the paper's Figures 1 and 2, and in its timing
TABLE_1_CAPTION = (
    "Table 1: log₁₀ λ, ours beside the paper's. ± is the standard deviation of the estimates, and otherwise half the "
    "range that cannot be told from the best. The true λ has the lowest test error: this study alone chooses by "
    "test rows. D is on stand-in data, and is left out of every comparison."
)


def _number(value: float) -> str:
    return f"{value:.2f}".replace("-", "−") if math.isfinite(value) else "–"


def _with_spread(entry: LogLambda) -> str:
    return f"{_number(entry.value)} ± {_number(entry.spread)}"


def table_1(results: Sequence[SetupResult]) -> Cells:
    """Return a line for each of the 20 set-ups. Our cells are empty where it is not finished."""
    rows = {result.setup.name: result.row for result in results}
    cells = [["Set-up", *(text for label in COLUMNS.values() for text in (label, "paper"))]]
    for name, setup in SETUPS.items():
        cells.append([f"{name} {setup.title}"])
        for column in COLUMNS:
            cells[-1].append(_with_spread(getattr(rows[name], column)) if name in rows else "")
            cells[-1].append("–" if setup.stand_in else _with_spread(getattr(TABLE_1[name], column)))
    return cells


def table_2(results: Sequence[SetupResult]) -> Cells:
    def texts(entry: Quality) -> list[str]:
        logarithm = math.log10(entry.nmse) if entry.nmse > 0 else math.nan
        return [_number(value) for value in (entry.nmse, logarithm, entry.rho)]

    rows = public_rows(results)
    cells = [["Estimator", "From", "NMSE", "log NMSE", "ρ"]]
    for name, label in ESTIMATORS.items():
        printed = published.TABLE_2.get(name) or quality(TABLE_1, name)
        cells.append([label, "ours", *texts(quality(rows, name))])
        cells.append(["", "paper, same set-ups", *texts(quality({each: TABLE_1[each] for each in rows}, name))])
        cells.append(["", "paper, its 18", *texts(printed)])
    return cells


def table_2_caption(results: Sequence[SetupResult]) -> str:
    (low, high), rho = published.LOG_NMSE_LIMITS, published.RHO_LIMITS[1]
    return (
        f"Table 2: each estimator against the true λ, on {len(without_outliers(public_rows(results)))} public set-ups "
        f"(A.3 is left out, as in the paper). By the paper's 95% limits for 18 set-ups, chance gives a log NMSE from "
        f"{low:g} to {high:g} and a ρ within ±{rho}; for fewer set-ups the limits are wider."
    )


def agreement_sentence(results: Sequence[SetupResult]) -> str:
    found = agreement(public_rows(results))
    if math.isnan(found.correlation):
        return ""
    return (
        f"Over {found.setups} public set-ups, our log λ̂₁ is {found.rms:.2f} RMS from the paper's, "
        f"with a correlation of {_number(found.correlation)}."
    )


def speed_sentence(results: Sequence[SetupResult]) -> str:
    whole, timed = speed_up(results), speed_up(each for each in results if each.setup.name == FIGURE_SETUP)
    if math.isnan(whole):
        return ""
    beside = "" if math.isnan(timed) else f"; {timed:.0f} times on {FIGURE_SETUP} (paper: {published.SPEED_UP:.0f})"
    return f"Estimating λ was {whole:.0f} times as fast as tracing it, compiling aside{beside}."


def ending(results: Sequence[SetupResult], preset: LambdaPreset) -> str:
    networks, unconverged = sum(each.test.training.size for each in results), sum(each.unconverged for each in results)
    finished = f"{len(results)} of {len(preset.setups)} set-ups finished ({preset.name})."
    return f"{finished} {unconverged:,} of {networks:,} trace networks reached the ceiling." if results else finished


def remarks(results: Sequence[SetupResult], preset: LambdaPreset) -> list[str]:
    return [speed_sentence(results), ending(results, preset), preset.describe()]


def as_text(results: Sequence[SetupResult], preset: LambdaPreset) -> str:
    sentences = (agreement_sentence(results), *remarks(results, preset))
    tables = (TABLE_1_CAPTION, aligned(table_1(results)), table_2_caption(results), aligned(table_2(results)))
    return "\n\n".join([*tables, "\n".join(filter(None, sentences))])


def _setup_as_json(result: SetupResult) -> dict[str, Any]:
    setup, row = result.setup, vars(result.row)
    return {name: entry.value for name, entry in row.items()} | {
        "spread": {name: entry.spread for name, entry in row.items()},
        "title": setup.title,
        "stand_in": setup.stand_in,
        "published": None if setup.stand_in else {name: e.value for name, e in vars(TABLE_1[setup.name]).items()},
        "seconds": {"estimate": result.estimate_seconds, "trace": result.trace_seconds},
        "unconverged": result.unconverged,
    }


def as_json(results: Sequence[SetupResult], preset: LambdaPreset) -> dict[str, Any]:
    """Return what `wdgui study lambda --json` prints."""
    rows = public_rows(results)
    return without_nan(
        {
            "setups": {result.setup.name: _setup_as_json(result) for result in results},
            "nmse": {name: quality(rows, name).nmse for name in ESTIMATORS},
            "rho": {name: quality(rows, name).rho for name in ESTIMATORS},
            "compared": list(without_outliers(rows)),
            "limits": {"log_nmse": list(published.LOG_NMSE_LIMITS), "rho": list(published.RHO_LIMITS)},
            "agreement": vars(agreement(rows)),
            "speed_up": speed_up(results),
            "preset": preset.name,
            "complete": len(results) == len(preset.setups),
            "notes": [preset.describe(), ending(results, preset)],
        }
    )
