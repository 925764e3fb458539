"""The comparison in words, a table and JSON, the same in the window and the terminal."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from wdgui.studies.confidence import IntervalEstimate, ratio
from wdgui.studies.size.results import METHODS, SizeResult
from wdgui.text.summary import without_nan
from wdgui.words import Cells, aligned, figure, power_of_ten

TITLE = "More data or more regularization?"
CAPTION = "Validation RMSE, with 95% limits over the repeats. Test rows take no part."


def better_method(result: SizeResult) -> str:
    return min(METHODS, key=lambda method: getattr(result, method).mean())


def doubling(half: SizeResult, whole: SizeResult) -> IntervalEstimate:
    """Return the RMSE after the last doubling over that before it, for the method that ends better."""
    method = better_method(whole)
    return ratio(getattr(whole, method), getattr(half, method)).root()


def next_doubling(last: float) -> tuple[float, float]:
    """Return the least and most share of the RMSE that a doubling saves, after one that multiplied it by `last`.

    The least is for a squared error of noise + c / rows; the most, for a power of the rows.
    """
    with_noise = 1 - math.sqrt(max(1 - (last**-2 - 1) / 2, 0))
    return min(with_noise, 1 - last), 1 - last


def verdict(results: Sequence[SizeResult]) -> str:
    """Ask the slides' question at half the rows, where both answers can be measured."""
    if len(results) < 2:
        return ""
    half, whole = results[-2:]
    data, decay = (ratio(after, half.early_stopping).root() for after in (whole.early_stopping, half.weight_decay))
    answer = {
        -1: "More data helps more than regularization",
        0: "More data and regularization cannot be told apart",
        1: "Regularization helps more than more data",
    }[ratio(whole.early_stopping, half.weight_decay).side]
    return (
        f"{answer}: from early stopping on {half.rows:,} rows, going to {whole.rows:,} rows changes the error by "
        f"{data.as_change()}, and weight decay by {decay.as_change()}."
    )


def outlook(results: Sequence[SizeResult]) -> str:
    if len(results) < 2:
        return ""
    found = doubling(*results[-2:])
    measured = (
        f"With {METHODS[better_method(results[-1])]}, the better at {results[-1].rows:,} rows, "
        f"the last doubling changed the error by {found.as_change()}"
    )
    if found.side >= 0:
        return f"{measured}, which shows no sure gain from more data for a network of this size."
    gains = next_doubling(found.high)[0], next_doubling(found.low)[1]
    amount = " to ".join(dict.fromkeys(f"{gain:.0%}" for gain in gains))
    return f"{measured}; if the trend holds, twice the data would lower it by about {amount} more."


def table(results: Sequence[SizeResult]) -> Cells:
    def written(found: IntervalEstimate) -> str:
        return f"{figure(found.value)} ({figure(found.low, found.value)} to {figure(found.high, found.value)})"

    unit = f" ({results[0].error_unit})" if results and results[0].error_unit else ""
    cells = [["Rows", *(label.capitalize() + unit for label in METHODS.values()), "Median λ"]]
    for result in results:
        errors = (written(result.rmse(method)) for method in METHODS)
        cells.append([f"{result.rows:,}", *errors, power_of_ten(10 ** np.median(result.log_lambda))])
    return cells


def records(results: Sequence[SizeResult]) -> list[dict[str, float]]:
    """Return the table as plain numbers."""
    lines = []
    for result in results:
        line = {"rows": result.rows, "log10_lambda": float(np.median(result.log_lambda))}
        for method in METHODS:
            found = result.rmse(method)
            line |= {method: found.value, f"{method}_low": found.low, f"{method}_high": found.high}
        lines.append(line)
    return lines


def complete(results: Sequence[SizeResult]) -> bool:
    return any(result.largest for result in results)


def ending(results: Sequence[SizeResult]) -> str:
    if not results:
        return "No size is finished."
    return results[-1].protocol + ("" if complete(results) else " The largest size is not finished.")


def as_text(results: Sequence[SizeResult]) -> str:
    sentences = "\n".join(filter(None, (verdict(results), outlook(results), ending(results))))
    return "\n\n".join([CAPTION, aligned(table(results)), sentences])


def as_json(results: Sequence[SizeResult]) -> dict[str, Any]:
    """Return what `wdgui study size --json` prints."""
    sizes = [
        {"rows": result.rows, "log10_lambda": float(np.median(result.log_lambda))}
        | {method: vars(result.rmse(method)) for method in METHODS}
        for result in results
    ]
    return without_nan(
        {
            "sizes": sizes,
            "unit": results[0].error_unit if results else "",
            "last_doubling": vars(doubling(*results[-2:])) if len(results) > 1 else None,
            "verdict": verdict(results),
            "outlook": outlook(results),
            "complete": complete(results),
            "notes": [ending(results)],
        }
    )
