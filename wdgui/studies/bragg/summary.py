"""The study in words, tables and JSON, the same in the window and the terminal."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from wdgui.studies.bragg.cases import CASES, BraggPreset, Case
from wdgui.studies.bragg.results import FEWEST_ENTRIES, CaseResult
from wdgui.studies.confidence import IntervalEstimate, ratio
from wdgui.text.summary import without_nan
from wdgui.words import Cells, aligned, figure, plural

SLIDES_ORDER = sorted(CASES, key=lambda case: case.published.error)
TABLE_1_CAPTION = (
    "Table 1: the validation error around its minimum (mean squared, over each target's variance). It is the mean "
    f"± standard deviation of the curve's recorded entries in the window, which holds at least {FEWEST_ENTRIES}. "
    "The slides' errors are in other units, so only ratios compare. No method can beat the Bayes error."
)
TABLE_2_CAPTION = (
    "Table 2: the epoch of the minimum, and ‖w‖ there. With several seeds, both tables use the mean curve."
)


def title(case: Case, preset: BraggPreset) -> str:
    return f"{case.number}: {case.name}, {preset.rows_of(case):,} curves"


def table_1(results: Sequence[CaseResult], preset: BraggPreset) -> Cells:
    """Return a line for each case. Our cells are empty where it is not finished."""
    cells = [["Case", "Window (entries)", "Error", "Bayes error", "Over Bayes", "Over case 1", "slides"]]
    for case in CASES:
        ours = [""] * 5
        for result in results[case.number - 1 : case.number]:
            at = result.minimum
            ours = [
                f"{at.first:,} to {at.last:,} ({at.entries})",
                f"{figure(at.mean, at.mean / 10)} ± {figure(at.spread, at.mean / 10)}",
                figure(result.bayes_error, at.mean / 10),
                f"{at.mean / result.bayes_error:.3f}",
                f"{at.mean / results[0].minimum.mean:.3f}",
            ]
        published = (value / CASES[0].published.error for value in (case.published.error, case.published.spread))
        cells.append([title(case, preset), *ours, "{:.3f} ± {:.3f}".format(*published)])
    return cells


def table_2(results: Sequence[CaseResult], preset: BraggPreset) -> Cells:
    cells = [["Case", "Epoch", "slides", "‖w‖", "slides", "‖w‖ over case 1", "slides"]]
    for case in CASES:
        epoch = norm = share = ""
        for at in (result.minimum for result in results[case.number - 1 : case.number]):
            epoch, norm = f"{at.epoch:,}", f"{at.weight_norm:.1f}"
            share = f"{at.weight_norm / results[0].minimum.weight_norm:.2f}"
        theirs = case.published
        their_share = f"{theirs.weight_norm / CASES[0].published.weight_norm:.2f}"
        line = [epoch, f"{theirs.epoch:,}", norm, f"{theirs.weight_norm:.1f}", share, their_share]
        cells.append([title(case, preset), *line])
    return cells


def ranked(results: Sequence[CaseResult]) -> list[CaseResult]:
    return sorted(results, key=lambda result: result.lowest.mean())


def _over(above: CaseResult, below: CaseResult) -> IntervalEstimate:
    seeds = min(len(above.lowest), len(below.lowest))  # one that diverged is left out of its run
    return ratio(above.lowest[:seeds], below.lowest[:seeds])


def order_sentence(results: Sequence[CaseResult]) -> str:
    if len(results) < len(CASES):
        return ""
    order = ranked(results)
    several = all(len(result.lowest) > 1 for result in results)
    signs = [" ≈ " if several and not _over(*pair).side else " < " for pair in pairwise(order)]
    ours = "".join(result.case.name + sign for result, sign in zip(order, [*signs, ""], strict=True))
    theirs = " < ".join(case.name for case in SLIDES_ORDER)
    return f"Validation error: {ours}. " + (
        "That is the slides' order." if ours == theirs else f"The slides: {theirs}."
    )


def limits_sentence(results: Sequence[CaseResult]) -> str:
    pairs = [
        (results[above], results[below])
        for above, below in ((1, 0), (2, 0), (1, 2))
        if len(results) > max(above, below)
    ]
    if not pairs:
        return ""
    ratios = "; ".join(f"{a.case.name} over {b.case.name} {_over(a, b).written(3)}" for a, b in pairs)
    seeds = min(len(result.lowest) for result in results)
    if seeds == 1:
        return f"Ratios of the lowest errors, from one seed and so without limits: {ratios}."
    return f"Ratios of the lowest errors, with 95% limits over {seeds} seeds (≈ where they include 1): {ratios}."


def ending(results: Sequence[CaseResult], preset: BraggPreset) -> str:
    text = f"{len(results)} of {len(CASES)} cases finished ({preset.name})."
    if late := [str(result.case.number) for result in results if result.at_the_end]:
        cases = f"{plural('case', len(late))} {', '.join(late)}"
        text += f" The minimum lies at the end of training in {cases}: no overtraining was seen there."
    return text


def notes(results: Sequence[CaseResult], preset: BraggPreset) -> list[str]:
    decay = (f"Case 3: {result.choice}" for result in results[2:])
    found = (order_sentence(results), limits_sentence(results), ending(results, preset), *decay, preset.describe())
    return list(filter(None, found))


def as_text(results: Sequence[CaseResult], preset: BraggPreset) -> str:
    first, second = (aligned(table(results, preset)) for table in (table_1, table_2))
    return "\n\n".join([TABLE_1_CAPTION, first, TABLE_2_CAPTION, second, "\n".join(notes(results, preset))])


def _case_as_json(result: CaseResult, first: CaseResult) -> dict[str, Any]:
    at, case = result.minimum, result.case
    return {
        "name": case.name,
        "rows": result.rows,
        "validation_error": at.mean,
        "weight_norm": at.weight_norm,
        "best_epoch": at.epoch,
        "spread": at.spread,
        "window": [at.first, at.last],
        "lowest": result.lowest.tolist(),
        "lowest_over_case_1": vars(_over(result, first)),
        "bayes_error": result.bayes_error,
        "overlap": result.classes.overlap(),
        "published": vars(case.published) | {"over_case_1": case.published.error / CASES[0].published.error},
        "seconds": result.seconds,
    }


def as_json(results: Sequence[CaseResult], preset: BraggPreset) -> dict[str, Any]:
    """Return what `wdgui study bragg --json` prints. The Bayes error at the top is that of the largest sample."""
    return without_nan(
        {
            "cases": [_case_as_json(result, results[0]) for result in results],
            "bayes_error": max(results, key=lambda result: result.rows).bayes_error if results else None,
            "order": [result.case.name for result in ranked(results)],
            "preset": preset.name,
            "complete": len(results) == len(CASES),
            "notes": notes(results, preset),
        }
    )
