"""The study in words, tables and JSON, the same in the window and the terminal."""

from itertools import pairwise
from typing import Any

from wdgui.studies.bragg import sizes
from wdgui.studies.bragg.cases import CASES, SLIDES_ORDER, BraggPreset, Case
from wdgui.studies.bragg.results import FEWEST_ENTRIES, BraggStudy, ExperimentResult
from wdgui.studies.bragg.sizes import error_ratio
from wdgui.text.summary import without_nan
from wdgui.words import Cells, aligned, figure, plural

TITLE = "The Bragg study"
QUESTION = "Early stopping, ten times the curves, or weight decay: which gives the lowest error?"
TABLE_1_CAPTION = (
    "Table 1: the validation error around its minimum (mean squared, over each target's variance). It is the mean "
    f"± standard deviation of the curve's recorded entries in the window, which holds at least {FEWEST_ENTRIES}. "
    "The slides' errors are in other units, so only ratios compare. No method can beat the Bayes error."
)
TABLE_2_CAPTION = (
    "Table 2: the epoch of the minimum, and ‖w‖ there. With several seeds, both tables use the mean curve."
)


def title(case: Case, preset: BraggPreset) -> str:
    return f"{case.number}: {case.name}, {preset.rows * case.multiple:,} curves"


def table_1(study: BraggStudy) -> Cells:
    """Return a line for each case. Our cells are empty where it is not finished."""
    cells = [["Case", "Window (entries)", "Error", "Bayes error", "Over Bayes", "Over case 1", "slides"]]
    found = study.cases()
    for case in CASES:
        ours = [""] * 5
        if result := found.get(case):
            at = result.minimum
            ours = [
                f"{at.first:,} to {at.last:,} ({at.entries})",
                f"{figure(at.mean, at.mean / 10)} ± {figure(at.spread, at.mean / 10)}",
                figure(result.bayes_error, at.mean / 10),
                f"{at.mean / result.bayes_error:.3f}",
                f"{at.mean / found[CASES[0]].minimum.mean:.3f}" if CASES[0] in found else "",
            ]
        published = (value / CASES[0].published.error for value in (case.published.error, case.published.spread))
        cells.append([title(case, study.preset), *ours, "{:.3f} ± {:.3f}".format(*published)])
    return cells


def table_2(study: BraggStudy) -> Cells:
    cells = [["Case", "Epoch", "slides", "‖w‖", "slides", "‖w‖ over case 1", "slides"]]
    found = study.cases()
    for case in CASES:
        epoch = norm = share = ""
        if case in found:
            at = found[case].minimum
            epoch, norm = f"{at.epoch:,}", f"{at.weight_norm:.1f}"
            share = f"{at.weight_norm / found[CASES[0]].minimum.weight_norm:.2f}" if CASES[0] in found else ""
        theirs = case.published
        their_share = f"{theirs.weight_norm / CASES[0].published.weight_norm:.2f}"
        line = [epoch, f"{theirs.epoch:,}", norm, f"{theirs.weight_norm:.1f}", share, their_share]
        cells.append([title(case, study.preset), *line])
    return cells


def ranked(study: BraggStudy) -> list[Case]:
    found = study.cases()
    return sorted(found, key=lambda case: found[case].lowest.mean())


def order_sentence(study: BraggStudy) -> str:
    found, order = study.cases(), ranked(study)
    if len(found) < len(CASES):
        return ""
    several = all(len(result.lowest) > 1 for result in found.values())
    signs = [" ≈ " if several and not error_ratio(found[a], found[b]).side else " < " for a, b in pairwise(order)]
    ours = "".join(case.name + sign for case, sign in zip(order, [*signs, ""], strict=True))
    theirs = " < ".join(case.name for case in SLIDES_ORDER)
    comparison = "That is the slides' order." if ours == theirs else f"The slides: {theirs}."
    return f"Validation error at {study.preset.home.label}: {ours}. {comparison}"


def limits_sentence(study: BraggStudy) -> str:
    found, (first, second, third) = study.cases(), CASES
    pairs = [pair for pair in ((second, first), (third, first), (second, third)) if set(pair) <= set(found)]
    if not pairs:
        return ""
    ratios = "; ".join(f"{a.name} over {b.name} {error_ratio(found[a], found[b]).written(3)}" for a, b in pairs)
    seeds = min(len(result.lowest) for result in found.values())
    if seeds == 1:
        return f"Ratios of the lowest errors, from one seed and so without limits: {ratios}."
    return f"Ratios of the lowest errors, with 95% limits over {seeds} seeds (≈ where they include 1): {ratios}."


def ending(study: BraggStudy) -> str:
    preset = study.preset
    text = f"{len(study.results)} of {len(preset.experiments)} trainings finished ({preset.name})."
    if late := [str(case.number) for case, result in study.cases().items() if result.at_the_end]:
        text += f" The minimum lies at the end of training in {plural('case', len(late))} {', '.join(late)}."
    return text


def headline(study: BraggStudy) -> str:
    return sizes.headline(study) or order_sentence(study) or QUESTION


def notes(study: BraggStudy) -> list[str]:
    decay = (f"Case 3: {result.choice}" for case, result in study.cases().items() if case == CASES[2])
    cases = (order_sentence(study), limits_sentence(study), ending(study), *decay)
    return list(filter(None, (sizes.headline(study), *sizes.sentences(study), *cases, study.preset.describe())))


def as_text(study: BraggStudy) -> str:
    tables = ((sizes.CAPTION, sizes.table), (TABLE_1_CAPTION, table_1), (TABLE_2_CAPTION, table_2))
    parts = [part for caption, table in tables for part in (caption, aligned(table(study)))]
    return "\n\n".join([*parts, "\n".join(notes(study))])


def _case_as_json(case: Case, result: ExperimentResult, first: ExperimentResult | None) -> dict[str, Any]:
    at = result.minimum
    return {
        "name": case.name,
        "rows": result.experiment.point.rows,
        "validation_error": at.mean,
        "weight_norm": at.weight_norm,
        "best_epoch": at.epoch,
        "spread": at.spread,
        "window": [at.first, at.last],
        "lowest": result.lowest.tolist(),
        "lowest_over_case_1": first and vars(error_ratio(result, first)),
        "bayes_error": result.bayes_error,
        "overlap": result.classes.overlap(),
        "published": vars(case.published) | {"over_case_1": case.published.error / CASES[0].published.error},
        "seconds": result.seconds,
    }


def as_json(study: BraggStudy) -> dict[str, Any]:
    """Return what `wdgui study bragg --json` prints. The Bayes error at the top is that of the largest case."""
    found = study.cases()
    return without_nan(
        {
            "cases": [_case_as_json(case, result, found.get(CASES[0])) for case, result in found.items()],
            "sizes": sizes.records(study),
            "bayes_error": found[max(found, key=lambda case: case.multiple)].bayes_error if found else None,
            "order": [case.name for case in ranked(study)],
            "preset": study.preset.name,
            "complete": study.complete,
            "notes": notes(study),
        }
    )
