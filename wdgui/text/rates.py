"""Efficiency, leakage and the working point, in words and as JSON."""

import math
from typing import Any

from wdgui.model.classification import Classification, Rate
from wdgui.model.working_point import WorkingPoint
from wdgui.run.record import Run
from wdgui.words import Cells, counted, shortened

LONGEST_LABEL = 24
TINY = 1e-6  # a share below which zeros would be hard to count


def per_cent(share: float) -> str:
    """Write a share with two digits of its distance from none or all, so that 0.012% and 99.988% both show."""
    if math.isnan(share):
        return "unknown"
    if 0 < share < TINY:
        return f"{100 * share:.1e}%"
    nearest = 100 * min(share, 1 - share)
    return f"{100 * share:.{max(1, 1 - math.floor(math.log10(nearest))) if nearest > 0 else 0}f}%"


def in_full(rate: Rate) -> str:
    """Return, say, "16 of 28 (37.2% to 75.5%)"."""
    return f"{rate.count:,} of {rate.rows:,} ({_limits(rate)})"


def _limits(rate: Rate) -> str:
    return " to ".join(map(per_cent, rate.limits))


def headline(run: Run, result: Classification, place: int) -> str:
    efficiency, leakage = per_cent(result.efficiency(place).share), per_cent(result.leakage(place).share)
    return f"efficiency for {shortened(run.classes[place], LONGEST_LABEL)} {efficiency}, leakage {leakage}"


def found_and_leaked(run: Run, result: Classification, place: int) -> str:
    return (
        f"Of the {run.evaluation.basis} rows of {run.classes[place]}, {in_full(result.efficiency(place))} were found, "
        f"and of the others {in_full(result.leakage(place))} were taken for it, with binomial 95% limits."
    )


def in_short(run: Run, result: Classification, place: int) -> str:
    """Return what `found_and_leaked` and `working_point` say, for a line under the headline."""
    found, leaked = in_full(result.efficiency(place)), in_full(result.leakage(place))
    text = f"{shortened(run.classes[place], LONGEST_LABEL)}: found {found}, leaked {leaked}, with 95% limits."
    if not (point := result.working_point):
        return text
    return f"{text} Threshold {per_cent(point.threshold)}{_origin(run, point)}"


def working_point(run: Run) -> str:
    """Say how the model's threshold came about, or return ""."""
    if not (point := run.model.working_point):
        return ""
    rule = f"A row is labelled {run.classes[point.positive]} if its probability is over {per_cent(point.threshold)}"
    return rule + _origin(run, point)


def _origin(run: Run, point: WorkingPoint) -> str:
    if point.false_rate is None:
        return "."
    rows = counted(point.negatives, "held-out training row")
    caveat = "" if run.can_refit else " They include the rows scored here, so these are no independent check."
    return f", set for a false rate of {100 * point.false_rate:.3g}% on {rows}.{caveat}"


def table(run: Run, result: Classification) -> Cells:
    cells = [["Class", "Efficiency (sensitivity)", "Found (95% limits)", "Leakage", "Others taken for it (95% limits)"]]
    for place, label in enumerate(run.classes):
        found, leaked = result.efficiency(place), result.leakage(place)
        cells.append([label, per_cent(found.share), in_full(found), per_cent(leaked.share), in_full(leaked)])
    return cells


def as_json(run: Run, result: Classification) -> dict[str, Any]:
    rates = {
        label: {"efficiency": _rate(result.efficiency(place)), "leakage": _rate(result.leakage(place))}
        for place, label in enumerate(run.classes)
    }
    if not (point := result.working_point):
        return {"rates": rates}
    return {"rates": rates, "working_point": vars(point) | {"positive": run.classes[point.positive]}}


def _rate(rate: Rate) -> dict[str, Any]:
    return {"share": rate.share, **vars(rate), "interval": list(rate.limits)}
