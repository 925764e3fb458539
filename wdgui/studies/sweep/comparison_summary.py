"""The comparison of methods in words, a table and JSON, the same in the window, the terminal and the report."""

import math
from collections.abc import Sequence
from typing import Any

from wdgui.studies.confidence import IntervalEstimate
from wdgui.studies.sweep.comparison import Comparison, Ratios, method_label
from wdgui.text import summary
from wdgui.text.split import group_noun, how_drawn
from wdgui.words import Cells, aligned, counted, figure, joined, with_unit

TITLE = "Compare methods"
CAPTION = "Each method's λ and errors. Limits are at 95%, paired on the same rows."
FEWEST_BLOCKS = 2


def verdict(found: Comparison) -> str:
    """Say which differences are real. Methods that beat the same others share a clause."""
    if len(found.runs) < 2:
        return ""
    rows, labels = counted(found.rows, f"{found.basis} row"), found.labels
    if not found.rows:
        return "The methods held out no rows in common, so they cannot be compared. Keep some test rows."
    if found.blocks < FEWEST_BLOCKS:
        return f"The {rows} are all of one group, so no difference can be told from chance."
    winners: dict[tuple[int, ...], list[str]] = {}
    for place, label in enumerate(labels):
        if beaten := found.beaten_by(place):
            winners.setdefault(beaten, []).append(label)
    if not winners:
        return f"No difference between the methods is more than chance on these {rows}."
    clauses = []
    for beaten in sorted(winners, key=len, reverse=True):
        is_all = 1 < len(beaten) == len(labels) - len(winners[beaten])
        losers = "all the others" if is_all else joined([labels[place] for place in beaten])
        clauses.append(f"{joined(winners[beaten])} {'beat' if winners[beaten][1:] else 'beats'} {losers}")
    is_open = any(not each.side for each in found.ratios.values())
    return f"On the {rows}, {'; '.join(clauses)}." + " The other differences may be chance." * is_open


def table(found: Comparison) -> Cells:
    if not found.runs:
        return [["Method", "λ", "Hidden units", "Validation error", "Test error", "Seconds"]]
    history = found.runs[0].history
    name = history.error_name if history.error_name.isupper() else history.error_name.lower()
    validation = with_unit(f"Validation {name}", history.error_unit)
    tested = with_unit(f"{'Test' if found.basis == 'test' else 'Held-out'} {name}", history.unweighted_unit)
    accuracy = ["Accuracy"] if found.runs[0].classes else []
    references = sorted({0, len(found.runs) - 1}) if found.ratios else []  # the default, and no decay at all
    validated_against = [0] if found.validation_ratios else []

    def against(places: Sequence[int]) -> list[str]:
        return [f"Against {found.labels[each]}" for each in places]

    def changes(ratios: Ratios, place: int, places: Sequence[int]) -> list[str]:
        return ["" if each == place else ratios[place, each].as_change() for each in places]

    headings = [validation, *against(validated_against), tested, *against(references)]
    cells = [["Method", "λ", "Hidden units", *headings, *accuracy, "Seconds"]]
    for place, (run, label) in enumerate(zip(found.runs, found.labels, strict=True)):
        _, _, lambda_, hidden, _ = summary.listing(run)
        own_unit = "" if run.history.error_unit == history.error_unit else f" {run.history.error_unit}"
        errors = [figure(run.validation_rmse) + own_unit, *changes(found.validation_ratios, place, validated_against)]
        errors += [figure(found.errors[place]) if found.rows else "", *changes(found.ratios, place, references)]
        right = [f"{classes.model.accuracy:.1%}"] if (classes := run.evaluation.classification) else []
        cells.append([label, lambda_, hidden, *errors, *right, f"{run.seconds:.1f}"])
    return cells


def remarks(found: Comparison) -> list[str]:
    """Say how the table is to be read, and which methods it lacks."""
    lacking = [f"{method_label(name)} is left out: {reason}" for name, reason in found.left_out.items()]
    if not found.ratios:
        return lacking
    dataset = found.runs[0].dataset
    if found.basis == "test":
        rows = f"All methods have the same test rows ({how_drawn(dataset)})"
    else:
        rows = "There are no test rows, so the methods are compared on validation rows"
    sentences = [
        f"{rows}, and their errors are paired over {_pairing(found)}.",
        "The 95% limits hold for all pairs of methods at once, and leave out what another seed would change.",
        "A validation error flatters a method that chooses by it, most of all one that picks its best epoch.",
    ]
    if found.validation_ratios:
        common = counted(found.validation_rows, "training row")
        sentences.append(f"Validation errors are set against each other on the {common} that every method held out.")
    if found.wild:
        sentences.append(f"The errors are without {counted(found.wild, 'wild reading')}.")
    if len({summary.listing(run)[3] for run in found.runs}) > 1:
        sentences.append("Auto also chooses the network's size; give Hidden units to compare the choices of λ alone.")
    return [*sentences, *lacking]


def _pairing(found: Comparison) -> str:
    dataset = found.runs[0].dataset
    if dataset.in_blocks:
        return f"{counted(found.blocks, 'block')} of neighbouring rows"
    return f"whole {group_noun(dataset)}s" if dataset.grouping.count < len(dataset.rows) else "rows"


def as_text(found: Comparison) -> str:
    return "\n\n".join(filter(None, (aligned(table(found)), verdict(found), "\n".join(remarks(found)))))


def records(found: Comparison) -> list[dict[str, Any]]:
    """Return the table as plain numbers. A ratio is of a method's error to the first one's."""
    lines = []
    for place, run in enumerate(found.runs):
        lines.append(
            {
                "method": run.settings.regularization.method,
                "lambda": run.training.lambda_,
                "validation_error": run.validation_rmse,
                "validation_unit": run.history.error_unit,
                **_ratio_record("validation_ratio", found.validation_ratios, place),
                "error": found.errors[place],
                **_ratio_record("ratio", found.ratios, place),
                "seconds": run.seconds,
            }
        )
    return lines


def _ratio_record(key: str, ratios: Ratios, place: int) -> dict[str, float]:
    found = ratios.get((place, 0), IntervalEstimate(math.nan if place else 1, math.nan, math.nan))
    return {key: found.value, f"{key}_low": found.low, f"{key}_high": found.high}


def as_json(found: Comparison) -> dict[str, Any]:
    """Return what `wdgui compare --json` prints."""
    lines = records(found)
    methods = [
        {**line, "beats": [lines[other]["method"] for other in found.beaten_by(place)], **summary.as_json(run)}
        for place, (line, run) in enumerate(zip(lines, found.runs, strict=True))
    ]
    return summary.without_nan(
        {
            "methods": methods,
            "basis": found.basis,
            "unit": found.runs[0].history.unweighted_unit if found.runs else "",
            "rows": found.rows,
            "blocks": found.blocks,
            "verdict": verdict(found),
            "left_out": dict(found.left_out),
            "notes": remarks(found),
        }
    )
